// What is left to ship, to return and to refund, and the two forms that record it.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Line, Order } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { readEvents } from "./api.js";
import { productOf } from "./changes.js";
import { button, card, el, scrolling, table } from "./dom.js";
import { digitsOf, formatAmount, parseAmount, parseQuantity, sum } from "./money.js";
import { fieldMembers, rowsOf } from "./values.js";

/** @type {Form} */
export const shipForm = {
  name: "ship", verb: "Ship", scope: "ship", buttonLabel: "Record the shipment", isFinal: true,
  isAllowed: (order) => order.status === "confirmed",
  initial: (order) => noLinesChosen(order, { "/carrier": "", "/trackingNumber": "" }),
  sections: (fields, order) => [
    card("What is in this shipment", quantityRows(fields, order, leftToShip(order), "ship")),
    card("Parcel", fields.grid("/carrier", "/trackingNumber")),
  ],
  summary({ values }, order) {
    const completes = leftToShip(order).every((left, i) => left === (parseQuantity(values.items[i]?.cells.quantity ?? "") ?? 0));
    return [chosenTable(values, order), completes && el("p", {}, "This is all that is left, so the order will be fulfilled.")];
  },
  members: ({ values }) => ({ ...fieldMembers(values.fields), lines: chosenLines(values) }),
};

/** @type {Form} */
export const returnForm = {
  name: "return", verb: "Return", scope: "ship", buttonLabel: "Record the return", isFinal: true,
  async isAllowed({ id, status }) {
    if (status !== "cancelled") return status !== "draft";
    // A cancelled order does not show whether it was confirmed first. If the feed cannot be read, the server decides.
    return readEvents({ orderId: id }).then((events) => events.some(({ type }) => type === "order.confirmed"), () => true);
  },
  initial: (order) => noLinesChosen(order, { "/refund": "", "/reason": "" }),
  sections(fields, order) {
    const returned = returnedUnits(order);
    const left = formatAmount((parseAmount(order.total) ?? 0n) - refunded(order), digitsOf(order.total));
    return [
      card("What came back", quantityRows(fields, order, shippedUnits(order).map((shipped, i) => shipped - returned[i]), "return")),
      card("Money given back",
        el("p", { class: "muted" }, `${left} ${order.currency} is left to refund. This records a refund, and moves no money.`),
        el("div", { class: "actions bottom" }, fields.field("/refund"), button("Refund all that is left", () => fields.fill({ "/refund": left }))),
        fields.field("/reason")),
    ];
  },
  summary: ({ values }, order) => [
    chosenTable(values, order),
    el("p", {}, values.fields["/refund"].trim() ? `The refund is ${values.fields["/refund"]} ${order.currency}.` : "No money is given back."),
  ],
  members: ({ values }) => ({ ...fieldMembers(values.fields), lines: chosenLines(values) }),
};

/**
 * Counts the units of each item.
 * @param {Order} order
 * @param {{lines?: Line[]}[]} [parcels]
 */
function unitsIn(order, parcels = []) {
  const units = order.items.map(() => 0);
  for (const { line, quantity } of parcels.flatMap(({ lines = [] }) => lines)) units[line - 1] += quantity;
  return units;
}

/** @param {Order} order */
export function shippedUnits(order) {
  return order.status === "fulfilled" ? order.items.map(({ quantity }) => quantity) : unitsIn(order, order.shipments);
}

/** @param {Order} order */
export function returnedUnits(order) {
  return unitsIn(order, order.returns);
}

/** @param {Order} order */
export function leftToShip(order) {
  return shippedUnits(order).map((shipped, i) => order.items[i].quantity - shipped);
}

/** @param {Order} order */
export function refunded({ returns = [] }) {
  return sum(returns.map(({ refund }) => parseAmount(refund))) ?? 0n;
}

/**
 * @param {Order} order
 * @param {Texts} fields
 * @returns {Values}
 */
function noLinesChosen(order, fields) {
  return { fields, items: rowsOf(order.items.map(() => ({ quantity: "" }))), metadata: [] };
}

/** @param {Values} values */
function chosenLines({ items }) {
  return items.map(({ cells }, i) => ({ line: i + 1, quantity: parseQuantity(cells.quantity) ?? 0 })).filter(({ quantity }) => quantity > 0);
}

/**
 * @param {Values} values
 * @param {Order} order
 */
function chosenTable(values, order) {
  const rows = chosenLines(values).map(({ line, quantity }) => [String(line), productOf(order.items[line - 1] ?? {}), String(quantity)]);
  return rows.length > 0 ? scrolling("Chosen lines", table(["Line", "Item", "#Quantity"], rows)) : el("p", { class: "muted" }, "No line is chosen.");
}

/**
 * @param {Fields} fields
 * @param {Order} order
 * @param {number[]} left
 * @param {string} verb
 */
function quantityRows(fields, order, left, verb) {
  /** @param {number[]} indexes */
  const fillIn = (indexes) => fields.fill(Object.fromEntries(indexes.map((i) => [`/items/${i}/quantity`, left[i] > 0 ? String(left[i]) : ""])));
  const rows = fields.pagedRows("items", (row, i) => [
    el("p", { class: "product" }, productOf(order.items[i] ?? {})),
    el("p", { class: "left muted" }, `${left[i]} of ${order.items[i]?.quantity} left to ${verb}`),
    fields.cell("items", row, "quantity"),
    button("All", () => fillIn([i]), { "aria-label": `All that is left of line ${i + 1}`, disabled: left[i] === 0 }),
  ], button("Fill in all that is left", () => fillIn([...left.keys()])));
  rows.classList.add("quantities");
  return rows;
}
