import { read } from "./api.js";
import { badge, el, table, time } from "./dom.js";
import { orderRoute } from "./router.js";

const statuses = ["draft", "confirmed", "fulfilled", "cancelled"];

/** @param {Record<string, string>} query */
function listRoute(query) {
  return `#/?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}

/** @param {URLSearchParams} query */
export async function listView(query) {
  const filter = { status: query.get("status") ?? "", customerId: query.get("customerId") ?? "" };
  const cursor = query.get("cursor") ?? "";
  const { orders = [], nextCursor } = await read(`/api/orders?${new URLSearchParams({ ...filter, cursor, limit: "25" })}`);
  const heading = el("div", { class: "heading" },
    el("h1", { tabindex: "-1" }, "Orders"),
    el("a", { class: "button primary", href: "#/new" }, "New order"));

  if (orders.length === 0 && !filter.status && !filter.customerId && !cursor) {
    return el("div", { class: "stack" }, heading, el("div", { class: "card empty" },
      el("h2", {}, "No orders yet"),
      el("p", {}, el("a", { href: "#/new" }, "Create the first one"), " here, or send one through ", el("a", { href: "/docs" }, "the API"), ".")));
  }
  const rows = orders.map((order) => [
    el("a", { href: orderRoute(order.id), class: "id" }, order.id),
    badge(order.status),
    order.customer?.name ?? order.customer?.id ?? order.customer?.email,
    time(order.createdAt),
    String(order.itemCount),
    `${order.total} ${order.currency}`,
  ]);
  return el("div", { class: "stack" }, heading, filterForm(filter),
    orders.length === 0
      ? el("div", { class: "card empty" }, el("h2", {}, "No order matches"), el("p", {}, el("a", { href: "#/" }, "Show all orders")))
      : el("div", { class: "card flush" }, table(["Order", "Status", "Customer", "Created", "#Lines", "#Total"], rows)),
    el("nav", { class: "actions", "aria-label": "Pages of orders" },
      cursor !== "" && el("a", { class: "button", href: listRoute(filter) }, "Newest"),
      nextCursor && el("a", { class: "button", href: listRoute({ ...filter, cursor: nextCursor }) }, "Older")));
}

/** @param {{status: string, customerId: string}} filter */
function filterForm(filter) {
  const status = el("select", { name: "status" }, el("option", { value: "" }, "Any"),
    ...statuses.map((name) => el("option", { selected: name === filter.status }, name)));
  const customerId = el("input", { name: "customerId", value: filter.customerId });
  const form = el("form", { class: "filters", role: "search" },
    el("label", { class: "field" }, "Status", status),
    el("label", { class: "field" }, "Customer ID", customerId),
    el("button", { class: "button" }, "Filter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = listRoute({ status: status.value, customerId: customerId.value });
  });
  return form;
}
