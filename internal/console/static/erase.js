// The form that erases an order's personal data.

/** @import { Form } from "./form.js" */
/** @import { Order, Summary } from "./types.js" */
import { call } from "./api.js";
import { day } from "./dates.js";
import { badge, callout, card, el, replace, scrolling, table } from "./dom.js";
import { isZero } from "./money.js";
import { balanceInWords, customerOf } from "./parts.js";
import { isOpen } from "./progress.js";
import { orderRoute } from "./router.js";
import { blankFields, onlyFields } from "./values.js";
import { messageOf } from "./wording.js";

const maxListed = 200;

/** @type {Form} */
export const eraseForm = {
  step: "erase", link: "Erase…", verb: "Erase", scope: "erase", buttonLabel: "Erase the personal data", isFinal: true,
  isAllowed: () => true,
  initial: () => onlyFields(blankFields("/keepBillingAddress")),
  sections: (fields, order) => [
    isOpen(order) && callout("doubt", "This order is still open", el("p", {}, "Once it is erased, it will not say who it is for or where to ship it.")),
    !isZero(order.balance) && callout("doubt", "This order is not settled", el("p", {}, balanceInWords(order))),
    el("div", { class: "halves" },
      card("What goes", bullets("The customer", "Both addresses, but for their countries", "The note and the metadata", "Reasons for cancelling, returning and reversing", "Tracking numbers, and the references of shipments")),
      card("What stays", bullets("The order's ID, status and dates", "Its lines and amounts", "What was shipped, returned and paid, with the references of returns and payments", "Who took each step, and when"))),
    Object.keys(order.billingAddress ?? {}).some((name) => name !== "country") && card("Invoice", fields.tick("/keepBillingAddress")),
    otherOrdersCard(order),
  ],
  summary: ({ values }) => [
    el("p", {}, "It goes from this order and from all its earlier revisions. The customer's other orders, older backups and copies in other systems are not touched."),
    values.fields["/keepBillingAddress"] && el("p", {}, el("strong", {}, "The billing address stays, until the order is erased again.")),
  ],
  members: ({ values }) => values.fields["/keepBillingAddress"] ? { keep: ["billingAddress"] } : {},
};

/** @param {string[]} texts */
function bullets(...texts) {
  return el("ul", {}, ...texts.map((text) => el("li", {}, text)));
}

/** @param {Order} order */
function otherOrdersCard(order) {
  const content = el("div", { id: "other-orders", class: "stack", "aria-busy": "true" }, el("p", { class: "muted" }, "Loading…"));
  void otherOrders(order).catch((error) => [el("p", { class: "fault" }, `They could not be read. ${messageOf(error)}`)]).then((children) => {
    replace(content, ...children);
    content.ariaBusy = null;
  });
  return card("The customer's other orders", content);
}

/** @param {Order} order */
async function otherOrders({ id, customer = {} }) {
  const filters = [{ email: customer.email }, { customerId: customer.id }].filter((filter) => Object.values(filter)[0]?.trim());
  if (filters.length === 0) return [el("p", { class: "muted" }, "This order has no e-mail address or customer ID to find them by. Search for the customer's name.")];

  const pages = await Promise.all(filters.map((filter) => call((shop) => shop.page({ ...filter, former: true, limit: maxListed }))));
  const others = new Map(pages.flatMap(({ orders }) => orders).filter((other) => other.id !== id).map((other) => [other.id, other]));
  if (others.size === 0) return [el("p", { class: "muted" }, "No other order has, or once had, this e-mail address or customer ID.")];

  /** @param {Summary} other */
  const isStillTheirs = ({ customer: now = {} }) =>
    now.id && now.id.trim() === customer.id?.trim() || now.email && now.email.trim().toLowerCase() === customer.email?.trim().toLowerCase();
  return [
    el("p", {}, "Each is erased on its own page. Erase this one last, since afterwards it no longer leads to the others."),
    scrolling("Other orders", table(["Order", "Status", "Date", "Customer"], [...others.values()].map((other) => [
      el("a", { href: orderRoute(other.id), class: "id" }, other.id),
      badge(other.status),
      day(other.placedAt ?? other.createdAt),
      isStillTheirs(other) ? customerOf({ customer: other.customer }) : `Formerly theirs. Now: ${customerOf({ customer: other.customer }) ?? "nobody"}`,
    ]))),
    pages.some(({ nextCursor }) => nextCursor) && el("p", { class: "muted" }, "There are more. They are listed once these are erased."),
  ];
}
