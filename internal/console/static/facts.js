// What the forms that record a shipment, a return or a payment have in common.

/** @import { Order } from "./types.js" */
/** @import { Values } from "./values.js" */
import { el } from "./dom.js";
import { fieldMembers } from "./values.js";

/** @typedef {"shipment" | "return" | "payment"} Kind */

/**
 * @param {Values} values
 * @param {Order} order
 * @param {Kind} kind
 */
function wasReversed({ fields }, { reversals = [] }, kind) {
  return reversals.some((reversal) => reversal[kind]?.reference === fields["/reference"].trim());
}

/**
 * The server records a reversed fact again only if it is asked to. The person is told first, by reversedNote.
 * @param {Values} values
 * @param {Order} order
 * @param {Kind} kind
 */
export function factMembers(values, order, kind) {
  return { ...fieldMembers(values.fields), again: wasReversed(values, order, kind) || undefined };
}

/**
 * @param {Values} values
 * @param {Order} order
 * @param {Kind} kind
 */
export function reversedNote(values, order, kind) {
  return wasReversed(values, order, kind) && el("p", { class: "callout doubt" }, `A ${kind} with this reference was reversed as a mistake. This records it again.`);
}
