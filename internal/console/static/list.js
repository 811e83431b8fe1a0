/** @import { Fault, Summary } from "./types.js" */
/** @import { Texts } from "./values.js" */
import { bodyOf, call, orderPath } from "./api.js";
import { badge, button, callout, day, el, messageOf, replace, table } from "./dom.js";
import { customerOf } from "./parts.js";
import { currentRoute, draw, orderRoute } from "./router.js";
import { hasScope } from "./session.js";

const statuses = ["draft", "confirmed", "fulfilled", "cancelled"];

/** @type {Texts} */
const filterLabels = { q: "Search", status: "Status", from: "From (UTC)", to: "To (UTC)", customerId: "Customer ID" };

/** @param {Texts} query */
function queryText(query) {
  return String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
}

/** @param {Texts} query */
function listRoute(query) {
  return `#/?${queryText(query)}`.replace(/\?$/, "");
}

/** @param {URLSearchParams} query */
export async function listView(query) {
  const filter = Object.fromEntries(Object.keys(filterLabels).map((name) => [name, query.get(name) ?? ""]));
  const cursor = query.get("cursor") ?? "";
  const [answer, exactMatch] = await Promise.all([
    call({ method: "GET", path: `api/orders?${queryText({ ...filter, cursor, limit: "25" })}` }),
    cursor === "" && orderWithNumber(filter.q),
  ]);
  const page = el("div", { class: "stack" }, el("div", { class: "heading" },
    el("h1", { tabindex: "-1" }, "Orders"),
    hasScope("write") ? el("a", { class: "button primary", href: "#/new" }, "New order") : el("p", { class: "muted" }, "Your token cannot create orders.")));
  const { orders = [], nextCursor, errors } = answer.status === 422 ? answer.body : bodyOf(answer);

  if (!errors && orders.length === 0 && queryText({ ...filter, cursor }) === "") {
    page.append(el("div", { class: "card empty" }, el("h2", {}, "No orders yet"), hasScope("write") &&
      el("p", {}, el("a", { href: "#/new" }, "Create the first one"), " here, or send one through ", el("a", { href: "docs" }, "the API"), ".")));
    return page;
  }
  page.append(el("div", { class: "stack" },
    filterForm(filter),
    exactMatch && el("p", { class: "callout plain" }, "One order has exactly this number: ", el("a", { href: orderRoute(exactMatch.id) }, `Order ${exactMatch.id}`)),
    errors ? filterFaults(errors) : results(orders),
    el("div", { class: "heading" },
      el("nav", { class: "actions", "aria-label": "Pages of orders" },
        cursor !== "" && el("a", { class: "button", href: listRoute(filter) }, "Newest"),
        nextCursor && el("a", { class: "button", href: listRoute({ ...filter, cursor: nextCursor }) }, "Older")),
      orders.length > 0 && exportControls(filter))));
  return page;
}

/**
 * A short order number is also a word in many addresses, so the search alone could bury its order.
 * Other text is not tried as an ID, because paths are logged and it may be a customer's name.
 * @param {string} text
 */
async function orderWithNumber(text) {
  return /^#?\d{1,6}$/.test(text) ? (await call({ method: "GET", path: orderPath(text) })).body.order : undefined;
}

/** @param {Summary[]} orders */
function results(orders) {
  if (orders.length === 0) {
    return el("div", { class: "card empty" }, el("h2", {}, "No order matches"),
      el("p", {}, "A search matches whole words only. ", el("a", { href: "#/" }, "Show all orders")));
  }
  return el("div", { class: "card flush" }, table(["Order", "Status", "Customer", "Date (UTC)", "#Lines", "#Total"], orders.map((order) => [
    el("a", { href: orderRoute(order.id), class: "id" }, order.id),
    badge(order.status),
    customerOf(order),
    day(order.placedAt ?? order.createdAt),
    String(order.itemCount),
    `${order.total} ${order.currency}`,
  ])));
}

/** @param {Fault[]} faults */
function filterFaults(faults) {
  return callout("bad", "This filter cannot be used", ...faults.map(({ parameter = "", detail }) => el("p", {}, `${filterLabels[parameter] ?? "Page"}: ${detail}`)));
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
    const route = listRoute(Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()])));
    if (route === currentRoute()) void draw();
    else location.hash = route;
  });
  return form;
}

/**
 * A plain link could not carry the token, so the file is fetched and then handed to the browser.
 * @param {Texts} filter
 */
function exportControls(filter) {
  const progress = el("p", { id: "export", class: "muted", role: "status" });
  let isRunning = false;
  /** @param {string} rows */
  async function download(rows) {
    if (isRunning) return;
    isRunning = true;
    replace(progress, "Exporting…");
    try {
      const { file = new Blob() } = bodyOf(await call({ method: "GET", path: `api/orders.csv?${queryText({ ...filter, rows })}`, wantsFile: true }));
      const link = el("a", { href: URL.createObjectURL(file), download: `${rows}.csv` });
      link.click();
      URL.revokeObjectURL(link.href);
      replace(progress, `Exported as ${link.download}.`);
    } catch (error) {
      replace(progress, el("span", { class: "fault" }, `Nothing was exported. ${messageOf(error)}`));
    }
    isRunning = false;
  }
  return el("div", { class: "actions" }, progress, button("Export orders", () => download("orders")), button("Export lines", () => download("lines")));
}
