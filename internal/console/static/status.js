// The forms that only change an order's status.

/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
import { callout, card, el } from "./dom.js";
import { typedChanges } from "./editor.js";
import { moneyAfter } from "./parts.js";
import { isOpen, leftToShip, unitsIn } from "./progress.js";
import { askAboutRefunds } from "./questions.js";
import { orderRoute } from "./router.js";
import { blankFields, fieldMembers, onlyFields } from "./values.js";
import { hasChanges, workSlot } from "./work.js";

/** @param {Order} order */
export function unsavedEdit({ id }) {
  const work = workSlot(orderRoute(id, "edit")).get();
  return work && hasChanges(work) ? work : undefined;
}

/** @type {Form} */
export const confirmForm = {
  step: "confirm", link: "Confirm with a date…", verb: "Confirm", scope: "write", buttonLabel: "Confirm this order",
  isAllowed: (order) => order.status === "draft",
  initial: () => onlyFields(blankFields("/at")),
  sections(fields, order) {
    const edit = unsavedEdit(order);
    return [
      edit && callout("doubt", "You have an edit that is not saved", el("p", {}, "The order would be confirmed without these changes."), typedChanges(edit),
        el("div", { class: "actions" }, el("a", { class: "button", href: orderRoute(order.id, "edit") }, "Go to the edit"))),
      card("When it was agreed", fields.grid("/at")),
    ];
  },
  summary: () => [],
  preview: moneyAfter,
  members: ({ values }) => fieldMembers(values.fields),
};

/** @type {Form} */
export const fulfillForm = {
  step: "fulfill", link: "Fulfill…", verb: "Fulfill", scope: "ship", buttonLabel: "Fulfill this order",
  isAllowed: (order) => order.status === "confirmed",
  initial: () => onlyFields(blankFields("/at")),
  sections: (fields) => [card("When", fields.grid("/at"))],
  summary: (_, order) => [
    el("p", {}, `All that is left will count as shipped: ${leftToShip(order).reduce((a, b) => a + b, 0)} in all.`),
    el("p", {}, "To record a part of it, or a tracking number, use ", el("a", { href: orderRoute(order.id, "ship") }, "Ship"), "."),
  ],
  members: ({ values }) => fieldMembers(values.fields),
};

/** @type {Form} */
export const cancelForm = {
  step: "cancel", link: "Cancel…", verb: "Cancel", scope: "write", buttonLabel: "Cancel this order",
  isAllowed: isOpen,
  initial: () => onlyFields(blankFields("/reason", "/at")),
  sections: (fields) => [card("Why", fields.field("/reason"), fields.grid("/at"))],
  summary: (_, order) => [el("p", {}, order.shipments ? "What has not been shipped is cancelled. The shipments stay." : "The whole order is cancelled.")],
  questions: { refund_may_overlap: askAboutRefunds },
  preview: moneyAfter,
  members: ({ values, answer }) => ({ ...fieldMembers(values.fields), ...answer?.members }),
};

/** @type {Form} */
export const reopenForm = {
  step: "reopen", link: "Reopen…", verb: "Reopen", scope: "write", buttonLabel: "Reopen this order",
  isAllowed: (order) =>
    order.status === "cancelled" || order.status === "fulfilled" && unitsIn(order, order.shipments).some((units, i) => units < order.items[i].quantity),
  initial: () => onlyFields(blankFields("/at")),
  sections: (fields) => [card("When", fields.grid("/at"))],
  summary: (_, { status }) => [el("p", {}, status === "cancelled" ? "The cancellation is undone." : "What is in no shipment counts as not shipped again.")],
  preview: moneyAfter,
  members: ({ values }) => fieldMembers(values.fields),
};
