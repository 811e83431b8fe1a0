// What is wrong with the values in a form, field by field.

/** @import { Refused } from "./js/onceward.js" */
/** @import { Line } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { fromField } from "./dates.js";
import { fullLabel, rowNouns, specOf } from "./labels.js";
import { isAmount, parseQuantity } from "./money.js";
import { filled, rowMembers } from "./values.js";
import { inPlainWords } from "./wording.js";

/**
 * Finds the faults that the server would not see, or would word for a programmer.
 * @param {Values} values
 */
export function check(values) {
  const texts = Object.entries(values.fields).filter(([, text]) => text.trim() !== "");
  for (const member of rowMembers) {
    for (const { key, cells } of filled(values[member])) {
      for (const [name, text] of Object.entries(cells)) texts.push([`/${member}/${key}/${name}`, text]);
    }
  }
  /** @type {Texts} */
  const faults = {};
  for (const [name, text] of texts) {
    const kind = specOf(name)?.kind;
    if (kind === "amount" && !isAmount(text)) faults[name] = "Write it in digits, with a point and no commas or signs, such as 1250.50.";
    if (kind === "rate" && !isAmount(text.replace(/%\s*$/, ""))) faults[name] = "Write a percentage in digits, with a point and no comma, such as 7.7.";
    if (kind === "quantity" && parseQuantity(text) === undefined) faults[name] = "Write a whole number in digits alone, such as 1000.";
    if (kind === "time" && fromField(text) === undefined) faults[name] = "Write the year, the month and the day, such as 2026-03-01 or 2026-03-01 14:30.";
  }
  if (values.fields["/currency"]?.trim() === "") faults["/currency"] = "Enter the currency's three letters, such as GBP.";
  for (const { key, cells } of filled(values.items)) {
    if (cells.unitPrice.trim() === "") faults[`/items/${key}/unitPrice`] = "Enter the price, or 0 if it is free.";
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
 * @param {boolean} isWrong
 * @param {string} name
 * @param {string} fault
 * @returns {Texts}
 */
export function faultIf(isWrong, name, fault) {
  return isWrong ? { [name]: fault } : {};
}

/**
 * Puts the faults of a refusal on the fields that they came from.
 * @param {Refused} refusal
 * @param {Values} values
 * @param {string} sentBody
 * @returns {Texts}
 */
export function faultsOf({ code, errors }, values, sentBody) {
  if (code === "order_exists") return { "/id": "Another order has this ID." };
  if (code === "reference_reused") return { "/reference": "The order has this reference already." };
  const { lines = [] } = JSON.parse(sentBody);
  return Object.fromEntries(errors.map(({ pointer = "", detail }) => {
    const name = fieldAt(pointer, values, lines);
    return [name, name === "/at" ? "Enter a date that has passed. Check the year." : inPlainWords(detail)];
  }));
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
  if (member === "lines") return `/lines/${sentLines[Number(place)].line - 1}/${column}`;
  const item = (member === "items" || member === "add") && filled(values.items)[Number(place)];
  if (item) return `/items/${item.key}/${column}`;
  const name = place.replaceAll("~1", "/").replaceAll("~0", "~");
  const row = member === "metadata" && values.metadata.find(({ cells }) => cells.name === name);
  return row ? `/metadata/${row.key}/value` : pointer;
}

/**
 * Names a field as the form shows it: "Line 3, Quantity".
 * @param {string} name
 * @param {Values} values
 */
export function labelOf(name, values) {
  const [, member, key] = name.split("/");
  if (member !== "items" && member !== "metadata") return fullLabel(name);
  const index = values[member].findIndex((row) => String(row.key) === key);
  return `${rowNoun(member, values)} ${index + 1}, ${specOf(name)?.label}`;
}

/**
 * Beside the order's own lines, items are those that the form adds.
 * @param {string} member
 * @param {Values} values
 */
export function rowNoun(member, { fields }) {
  return member === "items" && "/lines/0/quantity" in fields ? "New line" : rowNouns[member];
}
