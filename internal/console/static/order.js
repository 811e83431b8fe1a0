/** @import { Outcome } from "./intention.js" */
/** @import { Order, OrderEvent } from "./types.js" */
import { followFeed, orderPath, read } from "./api.js";
import { badge, button, card, el, facts, table, time } from "./dom.js";
import { field } from "./fields.js";
import { submit } from "./notice.js";
import { reviewPanel } from "./review.js";
import { keepTyped, recallTyped } from "./typed.js";
import { labels, pointersUnder, valuesOf } from "./values.js";

/**
 * @param {string} route
 * @param {string} id
 * @param {Outcome} [refusal]
 */
export async function orderView(route, id, refusal) {
  /** @type {OrderEvent[]} */
  const events = [];
  const order = /** @type {Order} */ ((await read(orderPath(id))).order);
  await followFeed({ orderId: id }, (event) => events.push(event));

  const steps = stepControls(route, order, refusal);
  // Whatever the refusal was, no step is offered on a version that the person has not seen.
  const reviewed = refusal?.intention.reviewed;
  const review = reviewed && reviewed.revision !== order.revision && reviewPanel(reviewed, order, () => {
    if (review) review.replaceWith(steps);
    steps.querySelector("button")?.focus();
  });

  return el("div", { class: "stack" },
    el("a", { href: "#/", class: "back" }, "← All orders"),
    el("div", { class: "heading" },
      el("h1", { tabindex: "-1" }, `Order ${order.id}`),
      el("p", { id: "state" }, badge(order.status), ` revision ${order.revision}`)),
    review || steps,
    el("div", { class: "columns" }, itemsCard(order), el("div", { class: "stack" }, ...detailCards(order))),
    historyCard(events.filter((event) => event.revision <= order.revision)));
}

/**
 * @param {string} route
 * @param {Order} order
 * @param {Outcome} [refusal]
 */
function stepControls(route, order, refusal) {
  /**
   * @param {string} verb
   * @param {{reason?: string}} [members]
   */
  const take = (verb, members) => submit({
    request: {
      method: "POST",
      path: `${orderPath(order.id)}/${verb.toLowerCase()}`,
      body: JSON.stringify({ expectedRevision: order.revision, ...members }),
    },
    label: `${verb} order ${order.id}`, route, reviewed: order,
  });
  const fault = refusal?.body.errors?.find(({ pointer }) => pointer === "/reason")?.detail;
  const cancelling = el("div", { class: "card stack", hidden: !recallTyped(route) },
    field({ name: "/reason", label: "Reason (optional)", value: recallTyped(route), fault, multiline: true }, (text) => keepTyped(route, text)),
    el("div", { class: "actions" }, button("Cancel this order", () => take("Cancel", { reason: recallTyped(route) }), { class: "button danger" })));
  const isDraft = order.status === "draft";

  return el("fieldset", { class: "writes stack", "aria-label": "Next steps", hidden: !isDraft && order.status !== "confirmed" },
    el("div", { class: "actions" },
      button(isDraft ? "Confirm" : "Fulfill", () => take(isDraft ? "Confirm" : "Fulfill"), { class: "button primary" }),
      isDraft && el("a", { class: "button", href: `${route}/edit` }, "Edit"),
      button("Cancel…", () => {
        cancelling.hidden = !cancelling.hidden;
        cancelling.querySelector("textarea")?.focus();
      })),
    cancelling);
}

/** @param {Order} order */
function itemsCard(order) {
  const rows = order.items.map((item) => [item.sku, item.name, String(item.quantity), item.unitPrice, item.total]);
  const totals = facts([
    ["Subtotal", order.subtotal], ["Shipping", order.shipping], ["Tax", order.tax],
    ["Discount", order.discount && `−${order.discount}`], ["Total", `${order.total} ${order.currency}`],
  ]);
  totals.classList.add("totals");
  return card(`Items (${rows.length})`,
    rows.length === 0
      ? el("p", { class: "muted" }, "No items. A draft needs at least one to be confirmed.")
      : el("div", { class: "scroll", role: "region", "aria-label": "Items", tabindex: "0" }, table(["SKU", "Name", "#Quantity", "#Unit price", "#Total"], rows)),
    totals);
}

/** @param {Order} order */
function detailCards(order) {
  const { fields, metadata } = valuesOf(order);
  /** @param {string} member */
  const factsUnder = (member) => facts(pointersUnder(member).map((pointer) => [labels[pointer], fields[pointer]]));
  return [
    order.customer && card("Customer", factsUnder("customer")),
    order.shippingAddress && card("Ship to", factsUnder("shippingAddress")),
    card("Details", facts([
      ["Created", time(order.createdAt)], ["Updated", time(order.updatedAt)], ["Note", order.note], ["Cancel reason", order.cancelReason],
    ])),
    metadata.length > 0 && card("Metadata", facts(metadata.map(({ name, value }) => [name, value]))),
  ];
}

/** @param {OrderEvent[]} events */
function historyCard(events) {
  /** @param {string} [text] */
  const code = (text) => text && el("code", {}, text);
  return card("History", table(["Revision", "Event", "When", "Idempotency key", "Correlation ID"], events.map((event) =>
    [String(event.revision), event.type.replace("order.", ""), time(event.at), code(event.idempotencyKey), code(event.correlationId)])));
}
