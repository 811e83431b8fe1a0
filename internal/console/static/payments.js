// The two forms that record money which has moved.

/** @import { Form } from "./form.js" */
import { button, card, el } from "./dom.js";
import { askAboutReference, factMembers, reversedNote } from "./facts.js";
import { faultIf } from "./faults.js";
import { grouped, isPositive, isZero, negated } from "./money.js";
import { moneyAfter } from "./parts.js";
import { blankFields, onlyFields } from "./values.js";

export const payForm = moneyForm("pay", "payment", "Money that came from the customer");
export const repayForm = moneyForm("repay", "repayment", "Money that went back to the customer");

/**
 * @param {"pay" | "repay"} step
 * @param {string} noun
 * @param {string} title
 * @returns {Form}
 */
function moneyForm(step, noun, title) {
  return {
    step, link: `Record ${noun}…`, verb: `Record a ${noun} for`, scope: "pay", buttonLabel: `Record the ${noun}`,
    isAllowed: () => true,
    initial: () => onlyFields(blankFields("/amount", "/method", "/reference", "/at")),
    sections(fields, { balance, total }) {
      const owed = balance ?? total; // A draft has no balance until its first payment.
      const settling = step === "pay" ? owed : negated(owed);
      return [card(title,
        el("p", { class: "muted" }, "This records it, and moves no money. Enter the bank's or the card provider's reference, and it cannot be recorded twice."),
        fields.grid("/amount", "/method", "/reference", "/at"),
        isPositive(settling) && button(`Fill in ${grouped(settling)}`, () => fields.fill({ "/amount": settling })))];
    },
    check: ({ values }) => faultIf(isZero(values.fields["/amount"]), "/amount", "Enter an amount above zero."),
    ask: (work, order) => askAboutReference(work, order, "payment"),
    summary: ({ values }, order) => [reversedNote(values, order, "payment")],
    preview: moneyAfter,
    members: ({ values }, order) => factMembers(values, order, "payment"),
  };
}
