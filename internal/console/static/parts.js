// Pieces that several of the console's pages show.

/** @import { Order } from "./types.js" */
import { badge, el, facts, table } from "./dom.js";
import { isZero, negated, sum } from "./money.js";

/** @param {Partial<Order>} order */
export function customerOf({ customer = {}, billingAddress = {}, shippingAddress = {} }) {
  const names = [customer, billingAddress, shippingAddress].map(({ name, company }) => name ?? company);
  return names.find(Boolean) ?? customer.email ?? customer.id;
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

/** @param {Order} order */
export function totalsList({ currency, subtotal, shipping, shippingTaxRate, tax, discount, total, includedTax }) {
  return el("div", { class: "totals" },
    facts([
      ["Subtotal", subtotal], [shippingTaxRate ? `Shipping, taxed at ${shippingTaxRate}%` : "Shipping", shipping], ["Tax", tax],
      ["Discount", discount && `−${discount}`], ["Total", `${total} ${currency}`],
    ]),
    includedTax && el("p", { class: "muted" }, `The prices include ${includedTax} of tax.`));
}

/** @param {Order} order */
export function refunded({ returns = [] }) {
  return sum(returns.flatMap(({ refund }) => refund ?? []));
}

/**
 * Says who owes whom. An order has a balance once it has had a payment.
 * @param {Order} order
 */
export function balanceInWords({ balance, currency }) {
  if (balance === undefined) return "No payment is recorded, so there is no balance.";
  if (isZero(balance)) return "Nothing is owed.";
  return balance.startsWith("-") ? `The customer is owed ${negated(balance)} ${currency}.` : `The customer owes ${balance} ${currency}.`;
}

/**
 * Shows the total and the balance that a step will leave.
 * @param {Order} after
 * @param {Order} now
 */
export function moneyAfter(after, now) {
  /** @param {Order} order */
  const amountsOf = (order) => [order.total, order.returns && refunded(order), order.paid, order.balance];
  const [was, will] = [amountsOf(now), amountsOf(after)];
  const rows = ["Total", "Refunded", "Paid", "Balance"].flatMap((label, i) => was[i] || will[i] ? [[label, was[i] ?? "–", will[i] ?? "–"]] : []);
  return [
    table([`In ${after.currency}`, "#Now", "#Afterwards"], rows),
    el("p", {}, el("strong", {}, balanceInWords(after)), after.status !== now.status && ` The order will be ${after.status === "draft" ? "a draft" : after.status}.`),
  ];
}

/** Says why a button is disabled. It shows only while an intention is pending. */
export function lockedHint() {
  return el("p", { class: "muted when-locked" }, "Nothing more can be sent until the request at the top of the page is settled.");
}
