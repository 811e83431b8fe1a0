/** @import { Item, Order } from "./types.js" */
import { readOrder } from "./api.js";
import { describeLines } from "./changes.js";
import { card, day, el, facts, scrolling, table, time } from "./dom.js";
import { historyCard } from "./history.js";
import { groupLabels, namesUnder, specOf } from "./labels.js";
import { digitsOf, formatAmount } from "./money.js";
import { orderHeading, totalsList } from "./parts.js";
import { lastSeen, reviewPanel } from "./review.js";
import { lastListRoute } from "./router.js";
import { refunded, returnedUnits, shippedUnits } from "./shipping.js";
import { stepControls } from "./steps.js";
import { valuesOf } from "./values.js";

/** @param {string} id */
export async function orderView(id) {
  const order = await readOrder(id);
  const seen = lastSeen(order);
  return el("div", { class: "stack" },
    el("a", { href: lastListRoute(), class: "back" }, "← All orders"),
    orderHeading(`Order ${order.id}`, order),
    await (seen === order.revision ? stepControls(order) : reviewPanel(seen, order)),
    el("div", { class: "columns" },
      el("div", { class: "stack" }, itemsCard(order), shipmentsCard(order), returnsCard(order)),
      el("div", { class: "stack" }, ...detailCards(order))),
    historyCard(order));
}

/** @param {Order} order */
function itemsCard(order) {
  const [shipped, returned] = [shippedUnits(order), returnedUnits(order)];
  /** @type {[heading: string, cell: (item: Item, index: number) => string | number | undefined][]} */
  const columns = [
    ["Line", (_, i) => i + 1], ["SKU", (item) => item.sku], ["Name", (item) => item.name], ["#Quantity", (item) => item.quantity],
    ["#Shipped", (_, i) => shipped[i]], ["#Returned", (_, i) => returned[i]],
    ["#Unit price", (item) => item.unitPrice], ["#Tax", (item) => item.tax], ["#Discount", (item) => item.discount], ["#Total", (item) => item.total],
  ];
  const used = columns.filter(([, cell]) => order.items.some(cell));
  const rows = order.items.map((item, i) => used.map(([, cell]) => String(cell(item, i) ?? "")));
  return card(`Items (${rows.length})`,
    rows.length === 0
      ? el("p", { class: "muted" }, "No items. A draft needs at least one to be confirmed.")
      : scrolling("Items", table(used.map(([heading]) => heading), rows)),
    totalsList(order));
}

/** @param {Order} order */
function shipmentsCard(order) {
  return order.shipments && card("Shipments", scrolling("Shipments", table(["No.", "When", "Items", "Carrier", "Tracking number"],
    order.shipments.map(({ number, at, lines, carrier, trackingNumber }) => [String(number), time(at), describeLines(order, lines), carrier, trackingNumber]))));
}

/** @param {Order} order */
function returnsCard(order) {
  return order.returns && card("Returns",
    scrolling("Returns", table(["No.", "When", "Items", "Reason", "#Refund"],
      order.returns.map(({ number, at, lines, reason, refund }) => [String(number), time(at), describeLines(order, lines), reason, refund]))),
    facts([["Refunded in all", `${formatAmount(refunded(order), digitsOf(order.total))} ${order.currency}`]]));
}

/** @param {Order} order */
function detailCards(order) {
  const { fields } = valuesOf(order);
  /** @param {string} member */
  const factsOf = (member) => facts(namesUnder(`/${member}`).map((name) => [specOf(`/${member}/${name}`)?.label ?? name, fields[`/${member}/${name}`]]));
  return [
    ...Object.entries(groupLabels).map(([member, title]) => member in order && card(title, factsOf(member))),
    card("Details", facts([
      ["Placed (UTC)", order.placedAt && day(order.placedAt)], ["Created", time(order.createdAt)], ["Updated", time(order.updatedAt)],
      ["Personal data erased", order.erasedAt && time(order.erasedAt)], ["Note", order.note], ["Cancel reason", order.cancelReason],
    ])),
    order.metadata && card("Metadata", facts(Object.entries(order.metadata))),
  ];
}
