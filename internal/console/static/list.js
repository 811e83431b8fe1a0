// The list of orders, with a view for each of a shop's daily jobs.

/** @import { Summary } from "./types.js" */
/** @import { Texts } from "./values.js" */
import { call, findOrder } from "./api.js";
import { day, zone } from "./dates.js";
import { badge, callout, el, table } from "./dom.js";
import { exportControls } from "./export.js";
import { Refused } from "./js/onceward.js";
import { isZero } from "./money.js";
import { customerOf } from "./parts.js";
import { currentRoute, draw, moveTo, orderRoute } from "./router.js";
import { emailIn, findSearch, keepSearch, typedFilter } from "./search.js";
import { hasScope } from "./session.js";
import { Slot } from "./storage.js";
import { pick } from "./values.js";

/** @type {Record<string, {label: string, query: Texts, ifEmpty: string}>} */
const views = {
  "to-ship": { label: "To ship", query: { status: "confirmed", sort: "oldest" }, ifEmpty: "Nothing is left to ship" },
  unpaid: { label: "Unpaid", query: { balance: "positive" }, ifEmpty: "No customer owes anything" },
  "to-refund": { label: "To refund", query: { balance: "negative" }, ifEmpty: "No customer is owed anything" },
  drafts: { label: "Drafts", query: { status: "draft" }, ifEmpty: "There are no drafts" },
  "": { label: "All", query: {}, ifEmpty: "No orders yet" },
};

const statuses = ["draft", "confirmed", "fulfilled", "cancelled"];

/** @type {Texts} */
const filterLabels = { q: "Search", status: "Status", from: "From", to: "To", customerId: "Customer ID" };

const datesReversed = "From is after To. Put the earlier date first.";

/**
 * @typedef {object} Place What a route of the list says.
 * @property {string} view
 * @property {Texts} filter
 * @property {string} sort Empty for the view's own.
 * @property {string} cursor
 */

/** @returns {Slot<Texts>} By a page's cursor, that of the page before it. */
const earlierCursors = () => new Slot("cursors");

/** @param {Texts} texts */
const withoutBlanks = (texts) => pick(texts, (name) => texts[name] !== "");

/** @param {Place} place */
function listRoute({ view, filter: { q, customerId, ...others }, sort, cursor }) {
  const search = q || customerId ? keepSearch({ q, customerId }) : "";
  return `#/?${new URLSearchParams(withoutBlanks({ view, search, ...others, sort, cursor }))}`.replace(/\?$/, "");
}

/**
 * @param {URLSearchParams} query
 * @returns {Place}
 */
function placeOf(query) {
  const [view, status, from, to, sort, cursor] = ["view", "status", "from", "to", "sort", "cursor"].map((name) => query.get(name) ?? "");
  const search = findSearch(query.get("search"));
  const isForgotten = query.has("search") && !search;
  return { view: Object.hasOwn(views, view) ? view : "", filter: { q: "", customerId: "", ...search, status, from, to }, sort, cursor: isForgotten ? "" : cursor };
}

/**
 * An e-mail address is asked for as one. As words, it would also find other people who have the same words.
 * @param {Place} place
 * @returns {Texts}
 */
function queryOf({ view, filter: { q, ...others }, sort }) {
  const email = emailIn(q);
  return { sort: "newest", ...withoutBlanks({ ...others, ...email ? { email } : { q } }), ...views[view].query, ...withoutBlanks({ sort }) };
}

/** @param {Texts} filter */
const areDatesReversed = ({ from, to }) => to !== "" && from > to;

/**
 * @param {Place} place
 * @returns {Promise<{orders?: Summary[], nextCursor?: string, faults?: string[]}>}
 */
async function readPage(place) {
  if (areDatesReversed(place.filter)) return { faults: [datesReversed] };
  try {
    // A summary lacks the addresses, which may be all that names the customer.
    const page = await call((shop) => shop.page({ ...queryOf(place), cursor: place.cursor, limit: 25, expand: "order", tz: zone }));
    if (page.nextCursor) earlierCursors().set({ ...earlierCursors().get(), [page.nextCursor]: place.cursor });
    return page;
  } catch (error) {
    if (!(error instanceof Refused) || error.status !== 422) throw error;
    return { faults: error.errors.map(({ parameter = "", detail }) => `${filterLabels[parameter === "email" ? "q" : parameter] ?? "Page"}: ${detail}`) };
  }
}

/** @param {URLSearchParams} query */
export async function listView(query) {
  const [place, route] = [placeOf(query), currentRoute()];
  const [{ orders = [], nextCursor, faults }, exactMatch] = await Promise.all([readPage(place), place.cursor === "" && orderWithNumber(place.filter.q)]);
  const pageBefore = listRoute({ ...place, cursor: earlierCursors().get()?.[place.cursor] ?? "" });
  const page = el("div", { class: "stack" }, el("div", { class: "heading" },
    el("h1", { tabindex: "-1" }, "Orders"),
    hasScope("write") ? el("a", { class: "button primary", href: "#/new" }, "New order") : el("p", { class: "muted" }, "Your token cannot create orders.")));

  const isEmpty = !faults && orders.length === 0;
  if (isEmpty && place.cursor && route === currentRoute()) moveTo(pageBefore); // The last of its orders has left the view.
  if (isEmpty && listRoute(place) === "#/") {
    page.append(el("div", { class: "card empty" }, el("h2", {}, views[""].ifEmpty), hasScope("write") &&
      el("p", {}, el("a", { href: "#/new" }, "Create the first one"), " here, or send one through ", el("a", { href: "docs" }, "the API"), ".")));
    return page;
  }
  const form = filterForm(place, route);
  page.append(el("div", { class: "stack" },
    viewLinks(place),
    form,
    exactMatch && el("p", { class: "callout plain" }, "One order has exactly this number: ", el("a", { href: orderRoute(exactMatch.id) }, `Order ${exactMatch.id}`)),
    faults ? callout("bad", "This filter cannot be used", ...faults.map((fault) => el("p", {}, fault))) : isEmpty ? nothingFound(place) : results(orders),
    el("div", { class: "heading" },
      el("nav", { class: "actions", "aria-label": "Pages of orders" },
        place.cursor !== "" && el("a", { class: "button", href: pageBefore }, "Previous"),
        nextCursor && el("a", { class: "button", href: listRoute({ ...place, cursor: nextCursor }) }, "Next")),
      exportControls([{ name: "orders", route: "orders" }, { name: "lines", route: "orders", rows: "lines" }], () => queryToExport(place, form)))));
  return page;
}

/** @param {Place} place */
function viewLinks(place) {
  const isOldestFirst = queryOf(place).sort === "oldest";
  return el("div", { class: "heading" },
    el("nav", { class: "views", "aria-label": "Views" }, ...Object.entries(views).map(([view, { label }]) =>
      el("a", { href: listRoute({ view, filter: { ...place.filter, status: "" }, sort: "", cursor: "" }), "aria-current": view === place.view && "page" }, label))),
    el("p", { class: "muted" }, isOldestFirst ? "Oldest first. " : "Newest first. ",
      el("a", { href: listRoute({ ...place, sort: isOldestFirst ? "newest" : "oldest", cursor: "" }) }, "Turn round")));
}

/**
 * A short order number is also a word in many addresses, so the search alone could bury its order.
 * Other text is not tried as an ID, because paths are logged and it may be a customer's name.
 * @param {string} text
 */
function orderWithNumber(text) {
  return /^#?\d{1,6}$/.test(text) ? findOrder(text) : undefined;
}

/** @param {Place} place */
function nothingFound(place) {
  if (Object.values(place.filter).every((text) => text === "")) return el("div", { class: "card empty" }, el("h2", {}, views[place.view].ifEmpty));
  return el("div", { class: "card empty" }, el("h2", {}, "No order matches"), place.view
    ? el("p", {}, `This looks only in ${views[place.view].label}. `, el("a", { href: listRoute({ ...place, view: "" }) }, "Look in all orders"))
    : el("p", {}, "A search matches whole words only. ", el("a", { href: "#/" }, "Show all orders")));
}

/** @param {Summary[]} orders */
function results(orders) {
  return el("div", { class: "card flush" }, table(["Order", "Status", "Customer", "Date", "#Lines", "#Total", "#Balance", "Currency"], orders.map((order) => [
    el("a", { href: orderRoute(order.id), class: "id" }, order.id),
    badge(order.status),
    customerOf(order.order ?? order),
    day(order.placedAt ?? order.createdAt),
    String(order.itemCount),
    order.total,
    order.balance && isZero(order.balance) ? el("span", { class: "muted" }, order.balance) : order.balance,
    order.currency,
  ])));
}

/**
 * @param {Place} place
 * @param {string} route
 */
function filterForm(place, route) {
  // The list may be drawn again while the person types.
  const typed = typedFilter().get();
  const filter = typed?.route === route ? typed.filter : place.filter;
  const inputs = [
    el("input", { name: "q", type: "search", value: filter.q, placeholder: "Number, name, email, postcode, SKU", autocomplete: "off" }),
    el("select", { name: "status", disabled: "status" in views[place.view].query },
      el("option", { value: "" }, views[place.view].query.status ?? "Any"), ...statuses.map((name) => el("option", { selected: name === filter.status }, name))),
    el("input", { name: "from", type: "date", value: filter.from }),
    el("input", { name: "to", type: "date", value: filter.to }),
    el("input", { name: "customerId", value: filter.customerId, autocomplete: "off" }),
  ];
  const form = el("form", { class: "filters", role: "search", autocomplete: "off" },
    ...inputs.map((input) => el("label", { class: "field" }, filterLabels[input.name], input)),
    el("button", { class: "button" }, "Filter"));
  form.addEventListener("input", () => typedFilter().set({ route, filter: filterIn(form) }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    typedFilter().clear();
    const filtered = listRoute({ ...place, filter: filterIn(form), cursor: "" });
    if (filtered === currentRoute()) void draw();
    else location.hash = filtered;
  });
  return form;
}

/** @param {HTMLFormElement} form */
function filterIn(form) {
  const typed = new FormData(form);
  return Object.fromEntries(Object.keys(filterLabels).map((name) => [name, String(typed.get(name) ?? "").trim()]));
}

/**
 * An export has the view and what the fields show, whether or not Filter was pressed.
 * @param {Place} place
 * @param {HTMLFormElement} form
 */
function queryToExport(place, form) {
  // A date that is half typed has no value, and would export everything.
  if (!form.reportValidity()) throw new Error("A date is not complete.");
  const filter = filterIn(form);
  if (areDatesReversed(filter)) throw new Error(datesReversed);
  return queryOf({ ...place, filter });
}
