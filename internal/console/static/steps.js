// The steps that an order's page offers. Each but Confirm has a form, so it asks before it sends.

/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
import { adjustForm } from "./adjust.js";
import { correctionForm } from "./corrections.js";
import { button, card, el } from "./dom.js";
import { amendForm, editForm, isOpen } from "./editor.js";
import { eraseForm } from "./erase.js";
import { submit } from "./notice.js";
import { lockedHint, moneyAfter } from "./parts.js";
import { payForm, repayForm } from "./payments.js";
import { versionOf } from "./review.js";
import { orderRoute } from "./router.js";
import { caller, hasScope } from "./session.js";
import { leftToShip, returnForm, shipForm, unitsIn } from "./shipping.js";
import { blankFields, fieldMembers, onlyFields } from "./values.js";

/** @type {Form} */
const fulfillForm = {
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
const cancelForm = {
  step: "cancel", link: "Cancel…", verb: "Cancel", scope: "write", buttonLabel: "Cancel this order",
  isAllowed: isOpen,
  initial: () => onlyFields(blankFields("/reason", "/at")),
  sections: (fields) => [card("Why", fields.field("/reason"), fields.grid("/at"))],
  summary: (_, order) => [el("p", {}, order.shipments ? "What has not been shipped is cancelled. The shipments stay." : "The whole order is cancelled.")],
  preview: (after, order) => after.balance ? moneyAfter(after, order) : [],
  members: ({ values }) => fieldMembers(values.fields),
};

/** @type {Form} */
const reopenForm = {
  step: "reopen", link: "Reopen…", verb: "Reopen", scope: "write", buttonLabel: "Reopen this order",
  isAllowed: (order) =>
    order.status === "cancelled" || order.status === "fulfilled" && unitsIn(order, order.shipments).some((units, i) => units < order.items[i].quantity),
  initial: () => onlyFields(blankFields("/at")),
  sections: (fields) => [card("When", fields.grid("/at"))],
  summary: (_, { status }) => [el("p", {}, status === "cancelled" ? "The cancellation is undone." : "What is in no shipment counts as not shipped again.")],
  preview: moneyAfter,
  members: ({ values }) => fieldMembers(values.fields),
};

const stepForms = [editForm, shipForm, fulfillForm, returnForm, payForm, repayForm, adjustForm, amendForm, cancelForm, reopenForm, eraseForm];

/**
 * @param {string} step
 * @param {Order} order
 */
export function formFor(step, order) {
  // If the draft was confirmed while it was being edited, an amendment can still save most of what was typed.
  if (step === "edit" && order.status !== "draft") return amendForm;
  return stepForms.find((form) => form.step === step) ?? correctionForm(step);
}

/**
 * Offers the steps that the order's status and the token's scopes allow.
 * @param {Order} order
 */
export async function stepControls(order) {
  const isDraft = order.status === "draft";
  const controls = el("div", { class: "actions" }, isDraft && hasScope("write") && confirmButton(order));
  for (const form of stepForms) {
    const coveredByEdit = isDraft && form === amendForm;
    if (hasScope(form.scope) && !coveredByEdit && await form.isAllowed(order)) {
      controls.append(el("a", { class: "button", href: orderRoute(order.id, form.step) }, form.link));
    }
  }
  return el("div", { id: "steps", class: "stack", role: "group", "aria-label": "Next steps" },
    controls.hasChildNodes() ? controls : el("p", { class: "muted" }, `Your token has no step to take here. Its scopes are: ${caller?.scopes.join(", ")}.`),
    lockedHint());
}

/** @param {Order} order */
function confirmButton(order) {
  const { id, erasedAt } = order;
  const purpose = { label: `Confirm order ${id}`, route: orderRoute(id), scope: "write", orderId: id, erasedAt };
  return button("Confirm", () => submit(purpose, { step: "confirm", reviewed: { id, ...versionOf(order) }, members: {} }), { class: "button primary", "data-writes": true });
}
