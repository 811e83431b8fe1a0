// What the forms that record a shipment, a return or a payment have in common.

/** @import { Question } from "./questions.js" */
/** @import { Order } from "./types.js" */
/** @import { Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { describeMovement } from "./changes.js";
import { el } from "./dom.js";
import { answerByLeaving, answerByTyping } from "./questions.js";
import { orderRoute } from "./router.js";
import { fieldMembers } from "./values.js";

/** @typedef {"shipment" | "return" | "payment"} Kind */

/**
 * The server records a reversed fact again only if it is asked to. The person is told first, by reversedNote.
 * @param {string} reference
 * @param {Order} order
 * @param {Kind} kind
 */
export function referenceMembers(reference, { reversals = [] }, kind) {
  const wasReversed = reversals.some((reversal) => reversal[kind]?.reference === reference.trim());
  return { reference: reference.trim(), ...wasReversed && { again: true } };
}

/**
 * @param {Values} values
 * @param {Order} order
 * @param {Kind} kind
 */
export function factMembers({ fields }, order, kind) {
  return { ...fieldMembers(fields), ...referenceMembers(fields["/reference"], order, kind) };
}

/**
 * @param {Values} values
 * @param {Order} order
 * @param {Kind} kind
 * @param {string} [name] The reference's field.
 */
export function reversedNote({ fields }, order, kind, name = "/reference") {
  return referenceMembers(fields[name], order, kind).again &&
    el("p", { class: "callout doubt" }, `A ${kind} with this reference was reversed as a mistake. This records it again.`);
}

/** @param {string} [code] */
const plain = (code = "") => code.toLowerCase().replace(/\s/g, "");

/**
 * To the server, a reference in other capitals is another one.
 * @param {Work} work
 * @param {Order} order
 * @param {Kind} kind
 * @param {string} [name] The reference's field.
 * @returns {Question | undefined}
 */
export function askAboutReference({ values, accepted }, order, kind, name = "/reference") {
  const typed = values.fields[name];
  const alike = order[`${kind}s`]?.filter(({ reference }) => reference && plain(reference) === plain(typed)) ?? [];
  if (alike.length === 0 || alike.some(({ reference }) => reference === typed.trim()) || accepted[name] === typed) return undefined;
  return {
    title: "Is this recorded already?",
    text: `The order has nearly the same reference. ${describeMovement(order, { [kind]: { ...alike[0], lines: [] } }).join(": ")}.`,
    answers: [answerByLeaving("Yes, go back to the order", orderRoute(order.id)), answerByTyping(`No, it is another ${kind}`, name, typed)],
  };
}

/**
 * @param {Work} work
 * @param {Order} order
 * @returns {Question | undefined}
 */
export function askAboutTrackingNumber({ base, values, accepted }, { id, shipments = [] }) {
  const name = "/trackingNumber";
  const typed = values.fields[name];
  const earlier = shipments.find(({ trackingNumber }) => trackingNumber && plain(trackingNumber) === plain(typed));
  if (!earlier || plain(typed) === plain(base.fields[name]) || accepted[name] === typed) return undefined;
  return {
    title: "Is this parcel recorded already?",
    text: `Shipment ${earlier.number} has the tracking number ${earlier.trackingNumber}.`,
    answers: [answerByLeaving("Yes, go back to the order", orderRoute(id)), { ...answerByTyping("No, more goods have the same number", name, typed), hasNoAmounts: true }],
  };
}
