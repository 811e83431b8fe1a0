// The rows in which a person says how many of each line were shipped, or came back.

/** @import { Fields } from "./fields.js" */
/** @import { Order } from "./types.js" */
/** @import { Values } from "./values.js" */
import { inUnits, productOf } from "./changes.js";
import { button, el, table } from "./dom.js";
import { grouped, parseQuantity } from "./money.js";
import { blankFields, onlyFields } from "./values.js";

/** The list is drawn again for each key, which a thousand rows would make slow. */
const maxChosenShown = 25;

/**
 * @param {Order} order
 * @param {string[]} otherFields
 */
export function noLinesChosen(order, ...otherFields) {
  return onlyFields(blankFields(...order.items.map((_, i) => `/lines/${i}/quantity`), ...otherFields));
}

/**
 * @param {Values} values
 * @param {number} index
 */
export function chosenUnits({ fields }, index) {
  return parseQuantity(fields[`/lines/${index}/quantity`]) ?? 0;
}

/**
 * @param {Values} values
 * @param {Order} order
 */
export function chosenLines(values, order) {
  return order.items.map((_, i) => ({ line: i + 1, quantity: chosenUnits(values, i) })).filter(({ quantity }) => quantity > 0);
}

/**
 * @param {Values} values
 * @param {Order} order
 */
export function chosenTable(values, order) {
  const chosen = chosenLines(values, order);
  if (chosen.length === 0) return el("p", { class: "muted" }, "No line is chosen.");
  const rows = chosen.slice(0, maxChosenShown).map(({ line, quantity }) => [String(line), productOf(order.items[line - 1]), inUnits(quantity, order.items[line - 1])]);
  return el("div", {}, table(["Line", "Item", "#Quantity"], rows),
    chosen.length > maxChosenShown && el("p", { class: "muted" }, `And ${grouped(String(chosen.length - maxChosenShown))} more lines.`));
}

/**
 * @param {Fields} fields
 * @param {Order} order
 * @param {number[]} left
 * @param {string} verb
 * @param {(index: number) => string} [priceOf] Of one unit.
 */
export function quantityRows(fields, { items }, left, verb, priceOf) {
  /** @param {number[]} indexes */
  const fillIn = (indexes) => fields.fill(Object.fromEntries(indexes.map((i) => [`/lines/${i}/quantity`, left[i] > 0 ? String(left[i]) : ""])));
  const rows = fields.lineRows(items.length, (i) => [
    el("p", { class: "product" }, productOf(items[i])),
    el("p", { class: "left muted" }, `${left[i]} of ${inUnits(items[i].quantity, items[i])} left to ${verb}`, priceOf && `, at ${grouped(priceOf(i))}`),
    fields.field(`/lines/${i}/quantity`),
    button("All", () => fillIn([i]), { "aria-label": `All that is left of line ${i + 1}`, disabled: left[i] === 0 }),
  ], button("Fill in all that is left", () => fillIn([...left.keys()])));
  rows.classList.add("quantities");
  return rows;
}
