// The steps that an order's page offers. Each but Confirm has a form, so it asks before it sends.

/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
/** @import { Texts } from "./values.js" */
import { orderPath } from "./api.js";
import { button, card, el } from "./dom.js";
import { amendForm, editForm } from "./editor.js";
import { submit } from "./notice.js";
import { lockedHint } from "./parts.js";
import { orderRoute } from "./router.js";
import { caller, hasScope } from "./session.js";
import { leftToShip, returnForm, shipForm } from "./shipping.js";
import { fieldMembers } from "./values.js";

/** @param {Texts} [fields] */
const onlyFields = (fields = {}) => ({ fields, items: [], metadata: [] });

/** @type {Form} */
const fulfillForm = {
  name: "fulfill", verb: "Fulfill", scope: "ship", buttonLabel: "Fulfill this order", isFinal: true,
  isAllowed: (order) => order.status === "confirmed",
  initial: () => onlyFields(),
  sections: () => [],
  summary: (_, order) => [
    el("p", {}, `All that is left will count as shipped: ${leftToShip(order).reduce((a, b) => a + b, 0)} in all. The order can then no longer be cancelled.`),
    el("p", {}, "To record a part of it, or a tracking number, use ", el("a", { href: orderRoute(order.id, "ship") }, "Ship"), "."),
  ],
  members: () => ({}),
};

/** @type {Form} */
const cancelForm = {
  name: "cancel", verb: "Cancel", scope: "write", buttonLabel: "Cancel this order", isFinal: true,
  isAllowed: (order) => order.status === "draft" || order.status === "confirmed",
  initial: () => onlyFields({ "/reason": "" }),
  sections: (fields) => [card("Why", fields.field("/reason"))],
  summary: (_, order) => [el("p", {}, order.shipments ? "What has not been shipped is cancelled. The shipments stay." : "The whole order is cancelled.")],
  members: ({ values }) => fieldMembers(values.fields),
};

/** @type {Form} */
const eraseForm = {
  name: "erase", verb: "Erase", scope: "erase", buttonLabel: "Erase the personal data", isFinal: true,
  isAllowed: () => true,
  initial: () => onlyFields(),
  sections: () => [el("div", { class: "halves" },
    card("What goes", bullets("The customer", "Both addresses, but for their countries", "The note and the metadata", "Reasons for cancelling and returning", "Tracking numbers")),
    card("What stays", bullets("The order's ID, status and dates", "Its lines and amounts", "What was shipped, returned and refunded", "Who took each step, and when")))],
  summary: () => [el("p", {}, "It goes from this order and from all its earlier revisions. The customer's other orders, older backups and copies in other systems are not touched.")],
  members: () => ({}),
};

/** @param {string[]} texts */
function bullets(...texts) {
  return el("ul", {}, ...texts.map((text) => el("li", {}, text)));
}

export const stepForms = [editForm, shipForm, fulfillForm, returnForm, amendForm, cancelForm, eraseForm];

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
      controls.append(el("a", { class: "button", href: orderRoute(order.id, form.name) }, form.isFinal ? `${form.verb}…` : form.verb));
    }
  }
  return el("div", { id: "steps", class: "stack", role: "group", "aria-label": "Next steps" },
    controls.hasChildNodes() ? controls : el("p", { class: "muted" }, `Your token has no step to take here. Its scopes are: ${caller?.scopes.join(", ")}.`),
    lockedHint());
}

/** @param {Order} order */
function confirmButton({ id, revision }) {
  const request = { method: "POST", path: `${orderPath(id)}/confirm`, body: JSON.stringify({ expectedRevision: revision }) };
  return button("Confirm", () => submit({ request, orderId: id, label: `Confirm order ${id}`, route: orderRoute(id) }), { class: "button primary", "data-writes": true });
}
