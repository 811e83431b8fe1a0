/** @import { Summary } from "./types.js" */
/** @import { Texts } from "./values.js" */
import { call, findOrder } from "./api.js";
import { day, zone } from "./dates.js";
import { badge, callout, el, table } from "./dom.js";
import { exportControls } from "./export.js";
import { Refused } from "./js/onceward.js";
import { customerOf } from "./parts.js";
import { currentRoute, draw, orderRoute } from "./router.js";
import { hasScope } from "./session.js";
import { pick } from "./values.js";

const statuses = ["draft", "confirmed", "fulfilled", "cancelled"];

/** @type {Texts} */
const filterLabels = { q: "Search", status: "Status", from: "From", to: "To", customerId: "Customer ID" };

const datesReversed = "From is after To. Put the earlier date first.";

/** @param {Texts} texts */
const withoutBlanks = (texts) => pick(texts, (name) => texts[name] !== "");

/** @param {Texts} query */
function listRoute(query) {
  return `#/?${new URLSearchParams(withoutBlanks(query))}`.replace(/\?$/, "");
}

/**
 * An e-mail address is asked for as one. As words, it would also find other people who have the same words.
 * @param {Texts} filter
 */
function queryOf({ q, ...others }) {
  return withoutBlanks({ ...others, [/^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(q) ? "email" : "q"]: q });
}

/** @param {Texts} filter */
const areDatesReversed = ({ from, to }) => to !== "" && from > to;

/**
 * @param {Texts} filter
 * @param {string} cursor
 * @returns {Promise<{orders?: Summary[], nextCursor?: string, faults?: string[]}>}
 */
async function readPage(filter, cursor) {
  if (areDatesReversed(filter)) return { faults: [datesReversed] };
  try {
    // A summary lacks the addresses, which may be all that names the customer.
    return await call((shop) => shop.page({ ...queryOf(filter), cursor, limit: 25, expand: "order", tz: zone }));
  } catch (error) {
    if (!(error instanceof Refused) || error.status !== 422) throw error;
    return { faults: error.errors.map(({ parameter = "", detail }) => `${filterLabels[parameter === "email" ? "q" : parameter] ?? "Page"}: ${detail}`) };
  }
}

/** @param {URLSearchParams} query */
export async function listView(query) {
  const filter = Object.fromEntries(Object.keys(filterLabels).map((name) => [name, query.get(name) ?? ""]));
  const cursor = query.get("cursor") ?? "";
  const [{ orders = [], nextCursor, faults }, exactMatch] = await Promise.all([readPage(filter, cursor), cursor === "" && orderWithNumber(filter.q)]);
  const page = el("div", { class: "stack" }, el("div", { class: "heading" },
    el("h1", { tabindex: "-1" }, "Orders"),
    hasScope("write") ? el("a", { class: "button primary", href: "#/new" }, "New order") : el("p", { class: "muted" }, "Your token cannot create orders.")));

  if (!faults && orders.length === 0 && listRoute({ ...filter, cursor }) === "#/") {
    page.append(el("div", { class: "card empty" }, el("h2", {}, "No orders yet"), hasScope("write") &&
      el("p", {}, el("a", { href: "#/new" }, "Create the first one"), " here, or send one through ", el("a", { href: "docs" }, "the API"), ".")));
    return page;
  }
  const form = filterForm(filter);
  page.append(el("div", { class: "stack" },
    form,
    exactMatch && el("p", { class: "callout plain" }, "One order has exactly this number: ", el("a", { href: orderRoute(exactMatch.id) }, `Order ${exactMatch.id}`)),
    faults ? callout("bad", "This filter cannot be used", ...faults.map((fault) => el("p", {}, fault))) : results(orders),
    el("div", { class: "heading" },
      el("nav", { class: "actions", "aria-label": "Pages of orders" },
        cursor !== "" && el("a", { class: "button", href: listRoute(filter) }, "Newest"),
        nextCursor && el("a", { class: "button", href: listRoute({ ...filter, cursor: nextCursor }) }, "Older")),
      exportControls([{ name: "orders", route: "orders" }, { name: "lines", route: "orders", rows: "lines" }], () => queryToExport(form)))));
  return page;
}

/**
 * A short order number is also a word in many addresses, so the search alone could bury its order.
 * Other text is not tried as an ID, because paths are logged and it may be a customer's name.
 * @param {string} text
 */
function orderWithNumber(text) {
  return /^#?\d{1,6}$/.test(text) ? findOrder(text) : undefined;
}

/** @param {Summary[]} orders */
function results(orders) {
  if (orders.length === 0) {
    return el("div", { class: "card empty" }, el("h2", {}, "No order matches"),
      el("p", {}, "A search matches whole words only. ", el("a", { href: "#/" }, "Show all orders")));
  }
  return el("div", { class: "card flush" }, table(["Order", "Status", "Customer", "Date", "#Lines", "#Total"], orders.map((order) => [
    el("a", { href: orderRoute(order.id), class: "id" }, order.id),
    badge(order.status),
    customerOf(order.order ?? order),
    day(order.placedAt ?? order.createdAt),
    String(order.itemCount),
    `${order.total} ${order.currency}`,
  ])));
}

/** @param {Texts} filter */
function filterForm(filter) {
  const inputs = [
    el("input", { name: "q", type: "search", value: filter.q, placeholder: "Number, name, email, postcode, SKU" }),
    el("select", { name: "status" }, el("option", { value: "" }, "Any"), ...statuses.map((name) => el("option", { selected: name === filter.status }, name))),
    el("input", { name: "from", type: "date", value: filter.from }),
    el("input", { name: "to", type: "date", value: filter.to }),
    el("input", { name: "customerId", value: filter.customerId }),
  ];
  const form = el("form", { class: "filters", role: "search" },
    ...inputs.map((input) => el("label", { class: "field" }, filterLabels[input.name], input)),
    el("button", { class: "button" }, "Filter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const route = listRoute(typedFilter(form));
    if (route === currentRoute()) void draw();
    else location.hash = route;
  });
  return form;
}

/** @param {HTMLFormElement} form */
function typedFilter(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
}

/**
 * An export has what the fields show, whether or not Filter was pressed.
 * @param {HTMLFormElement} form
 */
function queryToExport(form) {
  // A date that is half typed has no value, and would export everything.
  if (!form.reportValidity()) throw new Error("A date is not complete.");
  const filter = typedFilter(form);
  if (areDatesReversed(filter)) throw new Error(datesReversed);
  return queryOf(filter);
}
