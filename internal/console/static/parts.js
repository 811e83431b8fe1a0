// Pieces that several of the console's pages show.

/** @import { Order, Summary } from "./types.js" */
import { badge, el, facts } from "./dom.js";

/** @param {Summary} order */
export function customerOf({ customer = {} }) {
  return customer.name ?? customer.company ?? customer.email ?? customer.id;
}

/**
 * @param {string} title
 * @param {Order} order
 */
export function orderHeading(title, order) {
  return el("div", { class: "heading" },
    el("div", {},
      el("h1", { tabindex: "-1" }, title),
      el("p", { class: "muted" }, [customerOf(order), `${order.total} ${order.currency}`].filter(Boolean).join(" · "))),
    el("p", { id: "state" }, badge(order.status), ` revision ${order.revision}`));
}

/** @param {Partial<Pick<Order, "currency" | "subtotal" | "shipping" | "tax" | "discount" | "total" | "includedTax">>} amounts */
export function totalsList({ currency, subtotal, shipping, tax, discount, total, includedTax }) {
  return el("div", { class: "totals" },
    facts([["Subtotal", subtotal], ["Shipping", shipping], ["Tax", tax], ["Discount", discount && `−${discount}`], ["Total", `${total} ${currency}`]]),
    includedTax && el("p", { class: "muted" }, `The prices include ${includedTax} of tax.`));
}

/** Says why a button is disabled. It shows only while an intention is pending. */
export function lockedHint() {
  return el("p", { class: "muted when-locked" }, "Nothing more can be sent until the request at the top of the page is settled.");
}
