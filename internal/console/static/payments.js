// The two forms that record money which has moved.

/** @import { Form } from "./form.js" */
import { button, card, el } from "./dom.js";
import { factMembers, reversedNote } from "./facts.js";
import { faultIf } from "./faults.js";
import { isZero, negated } from "./money.js";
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
    sections(fields, { balance, total, returns, status }) {
      // Before its first payment an order has no balance. Its total is what is owed, unless a refund or a cancellation took some of it.
      const owed = balance ?? (returns || status === "cancelled" ? "0" : total);
      const settling = step === "pay" ? owed : negated(owed);
      return [card(title,
        el("p", { class: "muted" }, "This records it, and moves no money. Enter the bank's or the card provider's reference, and it cannot be recorded twice."),
        fields.grid("/amount", "/method", "/reference", "/at"),
        !isZero(settling) && !settling.startsWith("-") && button(`Fill in ${settling}`, () => fields.fill({ "/amount": settling })))];
    },
    check: ({ values }) => faultIf(isZero(values.fields["/amount"]), "/amount", "Enter an amount above zero."),
    summary: ({ values }, order) => [reversedNote(values, order, "payment")],
    preview: moneyAfter,
    members: ({ values }, order) => factMembers(values, order, "payment"),
  };
}
