// An order as a form holds it, where every value is text, and the members that it is sent as.

/** @import { Order } from "./types.js" */
import { fromField, toField } from "./dates.js";
import { groupLabels, namesUnder, specOf } from "./labels.js";
import { parseQuantity } from "./money.js";

/** @typedef {Record<string, string>} Texts */

/**
 * @typedef {object} Row
 * @property {number} key Stays the same when other rows are removed. It begins as the row's index.
 * @property {Texts} cells
 */

/** @typedef {{fields: Texts, items: Row[], metadata: Row[]}} Values Fields are named by their JSON Pointers. */

/** @type {("items" | "metadata")[]} */
const rowMembers = ["items", "metadata"];

/** @param {Texts[]} cellsOfEach */
export function rowsOf(cellsOfEach) {
  return cellsOfEach.map((cells, key) => ({ key, cells }));
}

/** @param {"items" | "metadata"} member */
export function blankCells(member) {
  return Object.fromEntries(namesUnder(`/${member}/*`).map((name) => [name, ""]));
}

/**
 * Leaves out the rows in which nothing is typed.
 * @param {Row[]} rows
 */
export function filled(rows) {
  return rows.filter(({ cells }) => Object.values(cells).some((text) => text !== ""));
}

/**
 * @template T
 * @param {T} a
 * @param {T} b
 */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * The values of a form that has no rows to add or remove.
 * @param {Texts} fields
 * @returns {Values}
 */
export function onlyFields(fields) {
  return { fields, items: [], metadata: [] };
}

/** @param {string[]} pointers */
export function blankFields(...pointers) {
  return Object.fromEntries(pointers.map((pointer) => [pointer, ""]));
}

/**
 * @param {Texts} fields
 * @param {(pointer: string) => boolean} isWanted
 */
export function pick(fields, isWanted) {
  return Object.fromEntries(Object.entries(fields).filter(([pointer]) => isWanted(pointer)));
}

/**
 * @param {Partial<Order>} order
 * @returns {Values}
 */
export function valuesOf(order) {
  const { currency, shipping, shippingTaxRate, calculateTax, tax, discount, includedTax, note, customer, billingAddress, shippingAddress } = order;
  const placedAt = order.placedAt && toField(new Date(order.placedAt));
  /** @type {Texts} */
  const fields = {};
  for (const [name, text] of Object.entries({ currency, placedAt, shipping, shippingTaxRate, calculateTax, tax, discount, includedTax, note })) fields[`/${name}`] = text ?? "";
  for (const [member, group] of Object.entries({ customer, billingAddress, shippingAddress })) {
    const texts = new Map(Object.entries(group ?? {}));
    for (const name of namesUnder(`/${member}`)) fields[`/${member}/${name}`] = texts.get(name) ?? "";
  }
  return {
    fields,
    items: rowsOf((order.items ?? []).map(({ sku, name = "", quantity, unit = "", unitPrice, taxRate = "", tax = "", includedTax = "", discount = "" }) =>
      ({ sku, name, quantity: String(quantity), unit, unitPrice, taxRate, tax, includedTax, discount }))),
    metadata: rowsOf(Object.entries(order.metadata ?? {}).map(([name, value]) => ({ name, value }))),
  };
}

/** @typedef {Record<string, string | number>} Flat */
/** @typedef {{[name: string]: string | number | boolean | string[] | Members | Members[] | undefined}} Members */

/**
 * Text is sent as it was typed. The server takes "" for absent.
 * @param {string} pointer
 * @param {string} text
 */
function toSend(pointer, text) {
  switch (specOf(pointer)?.kind) {
    case "quantity":
      return parseQuantity(text) ?? text;
    case "time":
      return fromField(text) ?? "";
    case "amount": case "discount": case "rate": case "code":
      return text.trim();
    default:
      return text;
  }
}

/**
 * Returns the members that the fields stand for, without the rows.
 * @param {Texts} fields
 */
export function fieldMembers(fields) {
  /** @type {Members} */
  const members = {};
  for (const [pointer, text] of Object.entries(fields)) {
    const member = pointer.split("/")[1];
    if (member === "lines") continue;
    members[member] ??= member in groupLabels
      ? Object.fromEntries(namesUnder(`/${member}`).map((name) => [name, fields[`/${member}/${name}`]]))
      : toSend(pointer, text);
  }
  return members;
}

/**
 * Returns a member for each of the order's lines that has a field among these.
 * @param {Texts} fields
 */
export function lineMembers(fields) {
  /** @type {Map<string, Flat>} */
  const lines = new Map();
  for (const [pointer, text] of Object.entries(fields)) {
    const [, member, index, name] = pointer.split("/");
    if (member === "lines") lines.set(index, { line: Number(index) + 1, ...lines.get(index), [name]: toSend(pointer, text) });
  }
  return [...lines.values()];
}

/** @param {Row[]} rows */
export function itemMembers(rows) {
  return filled(rows).map(({ cells }) => Object.fromEntries(Object.entries(cells).map(([name, text]) => [name, toSend(`/items/*/${name}`, text)])));
}

/**
 * Returns every field and every cell of a filled row, by its name in the form.
 * @param {Values} values
 * @returns {[name: string, text: string][]}
 */
export function namedTexts(values) {
  const cells = rowMembers.flatMap((member) => filled(values[member]).flatMap(({ key, cells }) =>
    Object.entries(cells).map(([name, text]) => /** @type {[string, string]} */ ([`/${member}/${key}/${name}`, text]))));
  return [...Object.entries(values.fields), ...cells];
}

/**
 * @param {Values} values
 * @param {string} name A field's, or a cell's.
 * @param {string} text
 */
export function setText(values, name, text) {
  const [, member, key, column] = name.split("/");
  const row = member === "items" && values.items.find((row) => row.key === Number(key));
  if (row) row.cells[column] = text;
  else values.fields[name] = text;
}

/** @param {Members} members */
export function unlessEmpty(members) {
  return Object.keys(members).length > 0 ? members : undefined;
}

/** @param {Row[]} rows */
export function metadataOf(rows) {
  return Object.fromEntries(filled(rows).map(({ cells }) => [cells.name, cells.value]));
}

/**
 * Returns only what the person changed, so that nothing else is replaced.
 * @template T
 * @param {Record<string, T>} before
 * @param {Record<string, T>} after
 */
export function changed(before, after) {
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => !same(value, before[name])));
}
