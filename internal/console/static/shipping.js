// What is left to ship, to return and to refund, and the two forms that record it.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Line, Order } from "./types.js" */
/** @import { Values } from "./values.js" */
import { readEvents } from "./api.js";
import { inUnits, productOf } from "./changes.js";
import { button, card, el, scrolling, table } from "./dom.js";
import { factMembers, reversedNote } from "./facts.js";
import { faultIf } from "./faults.js";
import { isZero, negated, parseQuantity, sum } from "./money.js";
import { moneyAfter, refunded } from "./parts.js";
import { blankFields, onlyFields } from "./values.js";

/** @type {Form} */
export const shipForm = {
  step: "ship", link: "Ship…", verb: "Ship", scope: "ship", buttonLabel: "Record the shipment",
  isAllowed: (order) => order.status === "confirmed",
  initial: (order) => noLinesChosen(order, "/carrier", "/trackingNumber", "/reference", "/at"),
  sections: (fields, order) => [
    card("What is in this shipment", quantityRows(fields, order, leftToShip(order), "ship")),
    card("Parcel", fields.grid("/carrier", "/trackingNumber", "/reference", "/at")),
  ],
  check: ({ values }, order) => faultIf(chosenLines(values, order).length === 0, "/lines", "Enter a quantity for at least one line, or press Fill in all that is left."),
  summary({ values }, order) {
    const completes = leftToShip(order).every((left, i) => left === chosenUnits(values, i));
    return [
      chosenTable(values, order),
      completes && el("p", {}, "This is all that is left, so the order will be fulfilled."),
      reversedNote(values, order, "shipment"),
    ];
  },
  members: ({ values }, order) => ({ ...factMembers(values, order, "shipment"), lines: chosenLines(values, order) }),
};

/** @type {Form} */
export const returnForm = {
  step: "return", link: "Return…", verb: "Return", scope: "ship", buttonLabel: "Record the return",
  async isAllowed({ id, status }) {
    if (status !== "cancelled") return status !== "draft";
    // A cancelled order does not show whether it was confirmed first. If the feed cannot be read, the server decides.
    return readEvents({ orderId: id }).then((events) => events.some(({ type }) => type === "order.confirmed"), () => true);
  },
  initial: (order) => noLinesChosen(order, "/refund", "/taxRate", "/reason", "/reference", "/at"),
  sections(fields, order) {
    const returned = returnedUnits(order);
    const left = sum([order.total, negated(refunded(order))]);
    const hasRates = order.shippingTaxRate !== undefined || order.items.some(({ taxRate }) => taxRate);
    return [
      card("What came back", quantityRows(fields, order, shippedUnits(order).map((shipped, i) => shipped - returned[i]), "return")),
      card("Refund",
        el("p", { class: "muted" }, `${left} ${order.currency} is left to refund. A refund lowers what the order comes to. Once the money has gone back, record a repayment too.`),
        el("div", { class: "actions bottom" },
          fields.field("/refund"), button("Refund all that is left", () => fields.fill({ "/refund": left })), hasRates && fields.field("/taxRate")),
        fields.field("/reason"),
        fields.grid("/reference", "/at")),
    ];
  },
  check: ({ values }, order) =>
    faultIf(chosenLines(values, order).length === 0 && isZero(values.fields["/refund"]), "/lines", "Enter a quantity for at least one line, or a refund."),
  summary: ({ values }, order) => [
    chosenTable(values, order),
    el("p", {}, values.fields["/refund"].trim() ? `The refund is ${values.fields["/refund"]} ${order.currency}.` : "Nothing is refunded."),
    reversedNote(values, order, "return"),
  ],
  preview: (after, order) => after.balance ? moneyAfter(after, order) : [],
  members: ({ values }, order) => ({ ...factMembers(values, order, "return"), lines: chosenLines(values, order) }),
};

/**
 * Counts the units of each item.
 * @param {Order} order
 * @param {{lines?: Line[]}[]} [movements]
 */
export function unitsIn(order, movements = []) {
  const units = order.items.map(() => 0);
  for (const { line, quantity } of movements.flatMap(({ lines = [] }) => lines)) units[line - 1] += quantity;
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

/**
 * @param {Order} order
 * @param {string[]} otherFields
 */
function noLinesChosen(order, ...otherFields) {
  return onlyFields(blankFields(...order.items.map((_, i) => `/lines/${i}/quantity`), ...otherFields));
}

/**
 * @param {Values} values
 * @param {number} index
 */
function chosenUnits({ fields }, index) {
  return parseQuantity(fields[`/lines/${index}/quantity`]) ?? 0;
}

/**
 * @param {Values} values
 * @param {Order} order
 */
function chosenLines(values, order) {
  return order.items.map((_, i) => ({ line: i + 1, quantity: chosenUnits(values, i) })).filter(({ quantity }) => quantity > 0);
}

/**
 * @param {Values} values
 * @param {Order} order
 */
function chosenTable(values, order) {
  const rows = chosenLines(values, order).map(({ line, quantity }) => [String(line), productOf(order.items[line - 1]), inUnits(quantity, order.items[line - 1])]);
  return rows.length > 0 ? scrolling("Chosen lines", table(["Line", "Item", "#Quantity"], rows)) : el("p", { class: "muted" }, "No line is chosen.");
}

/**
 * @param {Fields} fields
 * @param {Order} order
 * @param {number[]} left
 * @param {string} verb
 */
function quantityRows(fields, { items }, left, verb) {
  /** @param {number[]} indexes */
  const fillIn = (indexes) => fields.fill(Object.fromEntries(indexes.map((i) => [`/lines/${i}/quantity`, left[i] > 0 ? String(left[i]) : ""])));
  const rows = fields.lineRows(items.length, (i) => [
    el("p", { class: "product" }, productOf(items[i])),
    el("p", { class: "left muted" }, `${left[i]} of ${inUnits(items[i].quantity, items[i])} left to ${verb}`),
    fields.field(`/lines/${i}/quantity`),
    button("All", () => fillIn([i]), { "aria-label": `All that is left of line ${i + 1}`, disabled: left[i] === 0 }),
  ], button("Fill in all that is left", () => fillIn([...left.keys()])));
  rows.classList.add("quantities");
  return rows;
}
