// The steps that an order's page offers. Each but Confirm has a form, so it asks before it sends.

/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
import { adjustForm } from "./adjust.js";
import { amendForm } from "./amend.js";
import { correctionForm } from "./corrections.js";
import { button, el } from "./dom.js";
import { editForm } from "./editor.js";
import { eraseForm } from "./erase.js";
import { lackingScope } from "./form.js";
import { isPositive, isZero } from "./money.js";
import { submit } from "./notice.js";
import { lockedHint } from "./parts.js";
import { payForm, repayForm } from "./payments.js";
import { refundForm } from "./refund.js";
import { versionOf } from "./review.js";
import { orderRoute } from "./router.js";
import { caller } from "./session.js";
import { returnForm, shipForm } from "./shipping.js";
import { cancelForm, confirmForm, fulfillForm, reopenForm, unsavedEdit } from "./status.js";

/** In the order of the menu. */
const stepForms = [confirmForm, editForm, shipForm, fulfillForm, payForm, refundForm, returnForm, repayForm, adjustForm, amendForm, cancelForm, reopenForm, eraseForm];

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
 * Returns the steps that the order's state calls for, the most pressing first.
 * @param {Order} order
 */
function calledFor({ status, balance }) {
  if (status === "draft") return [confirmForm, editForm];
  const settling = isPositive(balance) ? payForm : repayForm;
  return [...status === "confirmed" ? [shipForm] : [], ...isZero(balance) ? [] : [settling], refundForm];
}

/**
 * Offers the steps that the order's status and the token's scopes allow: one main button, one beside it, and a menu.
 * @param {Order} order
 */
export async function stepControls(order) {
  /** @type {Form[]} */
  const allowed = [];
  for (const form of stepForms) {
    const coveredByEdit = order.status === "draft" && form === amendForm;
    if (!lackingScope(form, order) && !coveredByEdit && await form.isAllowed(order)) allowed.push(form);
  }
  const shown = calledFor(order).filter((form) => allowed.includes(form)).slice(0, 2);
  /** @type {(form: Form, className?: string) => HTMLElement} */
  const link = (form, className) => el("a", { class: className, href: orderRoute(order.id, form.step) }, form.link);
  // No order calls for a refund, so that is never the main button.
  const buttons = shown.map((form, i) => form === confirmForm ? confirmButton(order) : link(form, i === 0 && form !== refundForm ? "button primary" : "button"));
  const rarer = allowed.filter((form) => form === confirmForm || !shown.includes(form)).map((form) => link(form));

  return el("div", { id: "steps", class: "stack", role: "group", "aria-label": "Next steps" },
    allowed.length > 0
      ? el("div", { class: "actions" }, ...buttons, rarer.length > 0 && menu("More", rarer))
      : el("p", { class: "muted" }, `Your token has no step to take here. Its scopes are: ${caller?.scopes.join(", ")}.`),
    lockedHint());
}

/**
 * The browser closes a popover on Escape, and on a press elsewhere.
 * @param {string} label
 * @param {HTMLElement[]} links
 */
function menu(label, links) {
  const opener = el("button", { type: "button", class: "button opener", popovertarget: "menu" }, label);
  const list = el("nav", { id: "menu", class: "card", popover: true, "aria-label": "More steps" }, ...links);
  list.addEventListener("beforetoggle", () => {
    const { left, bottom } = opener.getBoundingClientRect();
    Object.assign(list.style, { left: `min(${left + scrollX}px, 100% - 16.5rem)`, top: `${bottom + scrollY + 4}px` });
  });
  return el("div", {}, opener, list);
}

/**
 * It confirms at once, unless the person should first hear of an edit that they have not saved.
 * @param {Order} order
 */
function confirmButton(order) {
  const { id, erasedAt } = order;
  if (unsavedEdit(order)) return el("a", { class: "button primary", href: orderRoute(id, "confirm") }, "Confirm");
  const purpose = { label: `Confirm order ${id}`, route: orderRoute(id), scope: "write", orderId: id, erasedAt };
  return button("Confirm", () => submit(purpose, { step: "confirm", reviewed: { id, ...versionOf(order) }, members: {} }), { class: "button primary", "data-writes": true });
}
