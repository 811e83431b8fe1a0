// A discount may be typed as a percentage. The API takes only amounts, and the preview shows the one that is sent.

/** @import { Row } from "./values.js" */
import { negated, parsePercentage, scaled, sum } from "./money.js";
import { filled, itemMembers } from "./values.js";

/** @typedef {{quantity: string | number, unitPrice: string, discount: string}} Discounted */

/**
 * @param {string} typed
 * @param {string} price What a percentage is of.
 * @param {number} decimals
 */
function amountOf(typed, price, decimals) {
  const percentage = parsePercentage(typed);
  return percentage ? scaled(price, percentage, 100, decimals) : typed.trim();
}

/**
 * @param {Discounted} line
 * @param {number} decimals
 */
const totalOf = ({ unitPrice, quantity }, decimals) => scaled(unitPrice, quantity, 1, decimals);

/**
 * @param {Discounted} line
 * @param {number} decimals
 */
export function lineDiscount(line, decimals) {
  return amountOf(line.discount, totalOf(line, decimals), decimals);
}

/**
 * @param {Row[]} rows
 * @returns {Discounted[]}
 */
export function typedLines(rows) {
  return filled(rows).map(({ cells: { quantity, unitPrice, discount } }) => ({ quantity, unitPrice, discount }));
}

/**
 * Returns typed rows as the API's items, each with its discount as an amount.
 * @param {Row[]} rows
 * @param {number} decimals
 * @param {boolean} calculatesTax A tax that was typed before that was chosen is then left out.
 */
export function itemsToSend(rows, decimals, calculatesTax) {
  const lines = typedLines(rows);
  return itemMembers(rows).map((item, i) => ({ ...item, discount: lineDiscount(lines[i], decimals), ...calculatesTax && { tax: "", includedTax: "" } }));
}

/**
 * Returns the order's whole discount: the lines', and its own, where a percentage is of what the lines then cost.
 * @param {string} own
 * @param {Discounted[]} lines
 * @param {number} decimals
 */
export function orderDiscount(own, lines, decimals) {
  const ofLines = sum(lines.map((line) => lineDiscount(line, decimals)));
  const goods = sum([...lines.map((line) => totalOf(line, decimals)), negated(ofLines)]);
  return sum([amountOf(own, goods, decimals), ofLines]);
}
