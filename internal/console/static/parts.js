// Pieces that several of the console's pages show.

/** @import { Order } from "./types.js" */
import { badge, el, facts, table } from "./dom.js";
import { grouped, isZero, money, negated, sum } from "./money.js";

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
      el("p", { class: "muted" }, [customerOf(order), money(order.total, order.currency)].filter(Boolean).join(" · "))),
    el("p", { id: "state" }, badge(order.status), ` revision ${order.revision}`));
}

/**
 * @param {[string, string | undefined][]} pairs Those with no amount are left out.
 * @param {string} [className]
 */
export function amounts(pairs, className) {
  return facts(pairs.map(([name, amount]) => [name, amount && grouped(amount)]), className);
}

/** @param {Order} order */
export function totalsList({ currency, subtotal, shipping, shippingTaxRate, tax, discount, total, includedTax }) {
  return el("div", { class: "totals" },
    amounts([
      ["Subtotal", subtotal], [shippingTaxRate ? `Shipping, taxed at ${shippingTaxRate}%` : "Shipping", shipping], ["Tax", tax],
      ["Discount", discount && `−${discount}`], ["Total", `${total} ${currency}`],
    ]),
    includedTax && el("p", { class: "muted" }, `The prices include ${grouped(includedTax)} of tax.`));
}

/** @param {Order} order */
export function refunded({ returns = [] }) {
  return sum(returns.flatMap(({ refund }) => refund ?? []));
}

/** @param {Order} order */
function taxOf({ tax, includedTax }) {
  return (tax ?? includedTax) && sum([tax, includedTax]);
}

/** @param {Order} order */
function refundedTax({ returns = [] }) {
  return sum(returns.flatMap(({ byRate = [] }) => byRate.map(({ tax }) => tax)));
}

/**
 * @param {Order} order
 * @returns {[label: string, amount: string | undefined][]}
 */
function keyAmounts(order) {
  const hasRefunds = !isZero(refunded(order));
  return [
    ["Total", order.total], ["Tax in it", taxOf(order)], ["Refunded", hasRefunds ? refunded(order) : undefined],
    ["Tax refunded", hasRefunds && taxOf(order) ? refundedTax(order) : undefined], ["Paid", order.paid], ["Balance", order.balance],
  ];
}

/**
 * Gives an order's amounts in one line.
 * @param {Order} order
 */
export function amountsInBrief(order) {
  return keyAmounts(order).flatMap(([label, amount]) => amount && label !== "Paid" ? `${label} ${grouped(amount)}` : []).join(" · ");
}

/**
 * Says who owes whom.
 * @param {Order} order
 */
export function balanceInWords({ balance, currency }) {
  if (balance === undefined) return "Nothing is owed for a draft.";
  if (isZero(balance)) return "Nothing is owed.";
  return balance.startsWith("-") ? `The customer is owed ${money(negated(balance), currency)}.` : `The customer owes ${money(balance, currency)}.`;
}

/**
 * Shows the total, the tax and the balance that a step will leave.
 * @param {Order} after
 * @param {Order} now
 */
export function moneyAfter(after, now) {
  const will = new Map(keyAmounts(after));
  const rows = keyAmounts(now).flatMap(([label, was]) => was || will.get(label) ? [[label, was ?? "–", will.get(label) ?? "–"]] : []);
  return [
    table([`In ${after.currency}`, "#Now", "#Afterwards"], rows),
    el("p", {}, el("strong", {}, balanceInWords(after)), after.status !== now.status && ` The order will be ${after.status === "draft" ? "a draft" : after.status}.`),
  ];
}

/** Says why a button is disabled. It shows only while an intention is pending. */
export function lockedHint() {
  return el("p", { class: "muted when-locked" }, "Nothing more can be sent until the request at the top of the page is settled.");
}
