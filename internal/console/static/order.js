/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
import { describeLines, describeMovement, inUnits, purposeOf } from "./changes.js";
import { reverseForm, trackingForm } from "./corrections.js";
import { day, time } from "./dates.js";
import { card, el, facts, scrolling, sparseTable } from "./dom.js";
import { lackingScope } from "./form.js";
import { historyCard } from "./history.js";
import { groupLabels, namesUnder, specOf } from "./labels.js";
import { isZero, sum } from "./money.js";
import { amounts, balanceInWords, orderHeading, refunded, totalsList } from "./parts.js";
import { leftToShip, returnedUnits, shippedUnits } from "./progress.js";
import { isSameVersion, lastSeen, reviewPanel } from "./review.js";
import { lastListRoute, orderRoute } from "./router.js";
import { stepControls } from "./steps.js";
import { valuesOf } from "./values.js";

/** @param {Order} order */
export async function orderView(order) {
  const seen = lastSeen(order);
  return el("div", { class: "stack" },
    el("a", { href: lastListRoute(), class: "back" }, "← All orders"),
    orderHeading(`Order ${order.id}`, order),
    await (isSameVersion(seen, order) ? stepControls(order) : reviewPanel(seen, order)),
    el("div", { class: "columns" },
      el("div", { class: "stack" }, itemsCard(order), paymentsCard(order), shipmentsCard(order), returnsCard(order), reversalsCard(order)),
      el("div", { class: "stack" }, ...detailCards(order))),
    historyCard(order));
}

/** @param {Order} order */
function itemsCard(order) {
  const [shipped, left, returned] = [shippedUnits(order), leftToShip(order), returnedUnits(order)];
  /** @param {number} units */
  const unlessNone = (units) => units > 0 && String(units);
  return card(`Items (${order.items.length})`,
    order.items.length === 0
      ? el("p", { class: "muted" }, "No items. A draft needs at least one to be confirmed.")
      : scrolling("Items", sparseTable(order.items, [
        ["Line", (_, i) => String(i + 1)], ["SKU", (item) => item.sku], ["Name", (item) => item.name], ["#Quantity", (item) => inUnits(item.quantity, item)],
        ["#To ship", (_, i) => order.status === "confirmed" && String(left[i])], ["#Shipped", (_, i) => order.status !== "confirmed" && unlessNone(shipped[i])],
        ["#Returned", (_, i) => unlessNone(returned[i])], ["#Unit price", (item) => item.unitPrice],
        ["#Tax rate", (item) => item.taxRate && `${item.taxRate}%`], ["#Tax", (item) => item.tax], ["#Included tax", (item) => item.includedTax],
        ["#Discount", (item) => item.discount], ["#Total", (item) => item.total],
      ])),
    totalsList(order));
}

/**
 * Links to the corrections of one movement that the token allows.
 * @param {Order} order
 * @param {Form[]} forms
 */
function corrections(order, ...forms) {
  const links = forms.filter((form) => !lackingScope(form, order))
    .map(({ step, link, verb }) => el("a", { href: orderRoute(order.id, step), "aria-label": `${verb} this order` }, link));
  return links.length > 0 && el("span", { class: "corrections" }, ...links);
}

/** @param {Order} order */
function paymentsCard(order) {
  const { payments, paid, balance, currency } = order;
  return paid !== undefined && card("Payments",
    payments && scrolling("Payments", sparseTable(payments, [
      ["No.", ({ number }) => String(number)], ["When", ({ at }) => day(at)], ["Method", ({ method }) => method], ["Reference", ({ reference }) => reference],
      ["#Amount", ({ amount }) => amount], ["#Mistake?", ({ number }) => corrections(order, reverseForm("payment", number))],
    ])),
    el("div", { id: "balance", class: "totals" }, amounts([["Paid", paid], ["Balance", `${balance} ${currency}`]]), el("p", { class: "muted" }, balanceInWords(order))));
}

/** @param {Order} order */
function shipmentsCard(order) {
  return order.shipments && card("Shipments", scrolling("Shipments", sparseTable(order.shipments, [
    ["No.", ({ number }) => String(number)], ["When", ({ at }) => day(at)], ["Carrier", ({ carrier }) => carrier],
    ["Tracking number", ({ trackingNumber }) => trackingNumber], ["Reference", ({ reference }) => reference], ["Items", ({ lines }) => describeLines(order, lines)],
    ["#Mistake?", ({ number }) => corrections(order, trackingForm(number), reverseForm("shipment", number))],
  ])));
}

/** @param {Order} order */
function returnsCard(order) {
  return order.returns && card("Returns",
    scrolling("Returns", sparseTable(order.returns, [
      ["No.", ({ number }) => String(number)], ["When", ({ at }) => day(at)], ["Reason", ({ reason }) => reason], ["Reference", ({ reference }) => reference],
      ["Items", ({ lines }) => describeLines(order, lines)], ["For", purposeOf], ["#Refund", ({ refund }) => refund],
      ["#Tax in it", ({ byRate = [] }) => byRate.some(({ tax }) => !isZero(tax)) && sum(byRate.map(({ tax }) => tax))],
      ["#Mistake?", ({ number }) => corrections(order, reverseForm("return", number))],
    ])),
    amounts([["Refunded in all", `${refunded(order)} ${order.currency}`]]));
}

/** @param {Order} order */
function reversalsCard(order) {
  return order.reversals && card("Reversals", scrolling("Reversals", sparseTable(order.reversals, [
    ["What", (reversal) => describeMovement(order, reversal)[0]], ["Reversed", ({ at }) => day(at)], ["Reason", ({ reason }) => reason],
    ["It was", (reversal) => describeMovement(order, reversal)[1]],
  ])));
}

/** @param {Order} order */
function detailCards(order) {
  const { fields } = valuesOf(order);
  /** @param {string} member */
  const factsOf = (member) => facts(namesUnder(`/${member}`).map((name) => [specOf(`/${member}/${name}`)?.label ?? name, fields[`/${member}/${name}`]]));
  return [
    ...Object.entries(groupLabels).map(([member, title]) => member in order && card(title, factsOf(member))),
    card("Details", facts([
      ["Placed", order.placedAt && day(order.placedAt)], ["Created", time(order.createdAt)], ["Updated", time(order.updatedAt)],
      ["Personal data erased", order.erasedAt && time(order.erasedAt)], ["Note", order.note], ["Cancel reason", order.cancelReason],
    ])),
    order.metadata && card("Metadata", facts(Object.entries(order.metadata))),
  ];
}
