// The forms that mend one shipment, return or payment.

/** @import { Kind } from "./facts.js" */
/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
import { describeMovement } from "./changes.js";
import { timeText, toField } from "./dates.js";
import { button, card, el, scrolling } from "./dom.js";
import { typedChanges } from "./editor.js";
import { askAboutTrackingNumber } from "./facts.js";
import { moneyAfter } from "./parts.js";
import { blankFields, changed, fieldMembers, onlyFields, unlessEmpty } from "./values.js";

/** @type {Record<Kind, string>} */
const effects = {
  shipment: "Its units count as not shipped again.",
  return: "Its units count as not returned, and its refund as not given.",
  payment: "It no longer counts towards what was paid. If money really went back, record a repayment instead.",
};

/**
 * Returns the form for a step such as "payments/2/reverse", if there is one.
 * @param {string} step
 */
export function correctionForm(step) {
  const [, kind, number, action] = /^(shipment|return|payment)s\/(\d+)\/(reverse|amend)$/.exec(step) ?? [];
  if (action === "reverse") return reverseForm(/** @type {Kind} */ (kind), Number(number));
  return kind === "shipment" ? trackingForm(Number(number)) : undefined;
}

/**
 * @param {Order} order
 * @param {Kind} kind
 * @param {number} number
 */
function movementOf(order, kind, number) {
  return order[`${kind}s`]?.find((movement) => movement.number === number);
}

/**
 * @param {Order} order
 * @param {Kind} kind
 * @param {number} number
 */
function movementCard(order, kind, number) {
  const movement = movementOf(order, kind, number);
  if (!movement) return undefined;
  const [name, description] = describeMovement(order, { [kind]: movement });
  return card(name, scrolling(name, el("p", { class: "described" }, description)));
}

/**
 * @param {Kind} kind
 * @param {number} number
 * @returns {Form}
 */
export function reverseForm(kind, number) {
  return {
    step: `${kind}s/${number}/reverse`, link: "Reverse…", verb: `Reverse ${kind} ${number} of`, scope: kind === "payment" ? "pay" : "ship",
    buttonLabel: `Reverse this ${kind}`, waitsForPreview: true,
    alsoNeeds: (order) => "refund" in (movementOf(order, kind, number) ?? {}) ? ["write", "pay"] : [],
    isAllowed: (order) => movementOf(order, kind, number) !== undefined,
    initial: () => onlyFields(blankFields("/reason", "/at")),
    sections(fields, order) {
      const at = movementOf(order, kind, number)?.at;
      return [movementCard(order, kind, number), card("Why and when", fields.field("/reason"), el("div", { class: "actions bottom" },
        fields.field("/at"), at && button(`Use its date, ${timeText(at)}`, () => fields.fill({ "/at": toField(new Date(at)) }))))];
    },
    summary: () => [el("p", {}, `The ${kind} is marked as a mistake, and stays in view under Reversals. ${effects[kind]}`)],
    preview: moneyAfter,
    members({ values }, order) {
      const at = movementOf(order, kind, number)?.at;
      // The field has no seconds, and without them the reversal would come before what it reverses.
      return { ...fieldMembers(values.fields), ...at && values.fields["/at"] === toField(new Date(at)) && { at } };
    },
  };
}

/**
 * @param {number} number
 * @returns {Form}
 */
export function trackingForm(number) {
  return {
    step: `shipments/${number}/amend`, link: "Correct…", verb: `Correct shipment ${number} of`, scope: "ship", buttonLabel: "Save",
    isAllowed: (order) => movementOf(order, "shipment", number) !== undefined,
    initial({ shipments }) {
      const { carrier = "", trackingNumber = "" } = shipments?.find((shipment) => shipment.number === number) ?? {};
      return onlyFields({ "/carrier": carrier, "/trackingNumber": trackingNumber });
    },
    sections: (fields, order) => [movementCard(order, "shipment", number), card("Parcel", fields.grid("/carrier", "/trackingNumber"))],
    ask: askAboutTrackingNumber,
    summary: (work) => [typedChanges(work)],
    members: ({ base, values }) => unlessEmpty(changed(fieldMembers(base.fields), fieldMembers(values.fields))),
  };
}
