// What a person has typed in a form, and what is wrong with it. It is kept until
// it takes effect or they discard it.

/** @import { Intention } from "./intention.js" */
/** @import { Body, Line } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { fullLabel, rowNouns, specOf } from "./labels.js";
import { parseAmount, parseQuantity } from "./money.js";
import { Slot } from "./storage.js";
import { filled, rowMembers } from "./values.js";

/**
 * @typedef {object} Work
 * @property {number} revision The one that the person reviewed. It is 0 for a new order.
 * @property {Values} base What the form held at first.
 * @property {Values} values
 * @property {Texts} faults By field. A row's field is named by the row's key, as in /items/3/sku.
 */

/**
 * @param {string} route
 * @returns {Slot<Work>}
 */
export function workSlot(route) {
  return new Slot("work", route);
}

/**
 * Finds the faults that the server would not see, or would word for a programmer.
 * @param {Values} values
 */
export function check(values) {
  const texts = Object.entries(values.fields);
  for (const member of rowMembers) {
    for (const { key, cells } of filled(values[member])) {
      for (const [name, text] of Object.entries(cells)) texts.push([`/${member}/${key}/${name}`, text]);
    }
  }
  /** @type {Texts} */
  const faults = {};
  for (const [name, text] of texts) {
    const kind = specOf(name)?.kind;
    if (kind === "amount" && parseAmount(text) === undefined) faults[name] = "Write it in digits, with a point and no commas or signs, such as 1250.50.";
    if (kind === "quantity" && parseQuantity(text) === undefined) faults[name] = "Write a whole number in digits alone, such as 1000.";
  }

  const names = new Set();
  for (const { key, cells } of filled(values.metadata)) {
    if (cells.name === "") faults[`/metadata/${key}/name`] = "Give it a name, or remove the row.";
    else if (names.has(cells.name)) faults[`/metadata/${key}/name`] = "Use each name once.";
    if (cells.value === "") faults[`/metadata/${key}/value`] = "Give it a value, or remove the row.";
    names.add(cells.name);
  }
  return faults;
}

/**
 * Puts the faults of a refusal on the fields that they came from.
 * @param {Intention} intention
 * @param {Body} refusal
 */
export function markFaults({ route, request }, { error, errors = [] }) {
  const work = workSlot(route).get();
  if (!work) return;
  const { lines = [] } = JSON.parse(request.body ?? "{}");
  for (const { pointer = "", detail } of errors) {
    work.faults[fieldAt(pointer, work.values, lines)] = detail.replace(/\bunitPrice\b/g, "unit price").replace(/\bsku\b/g, "SKU");
  }
  if (error === "order_exists") work.faults["/id"] = "Another order has this ID.";
  workSlot(route).set(work);
}

/**
 * Finds the field that a pointer into the sent body came from.
 * @param {string} pointer
 * @param {Values} values
 * @param {Line[]} sentLines
 */
function fieldAt(pointer, values, sentLines) {
  const [, member, place, column = "quantity"] = pointer.split("/");
  if (place === undefined) return pointer;
  if (member === "lines") return `/items/${sentLines[Number(place)].line - 1}/quantity`;
  if (member === "items") return `/items/${filled(values.items)[Number(place)].key}/${column}`;
  const name = place.replaceAll("~1", "/").replaceAll("~0", "~");
  const row = member === "metadata" && values.metadata.find(({ cells }) => cells.name === name);
  return row ? `/metadata/${row.key}/value` : pointer;
}

/**
 * Finds the row that a field is in. The index is -1 for a field that is in none.
 * @param {string} name
 * @param {Values} values
 */
export function rowOf(name, values) {
  const [, member, key] = name.split("/");
  const rows = member === "items" || member === "metadata" ? values[member] : [];
  return { member, index: rows.findIndex((row) => String(row.key) === key) };
}

/**
 * Names a field as the form shows it: "Line 3, Quantity".
 * @param {string} name
 * @param {Values} values
 */
export function labelOf(name, values) {
  const { member, index } = rowOf(name, values);
  return index < 0 ? fullLabel(name) : `${rowNouns[member]} ${index + 1}, ${specOf(name)?.label}`;
}
