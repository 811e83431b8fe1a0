// A discount may be typed as a percentage. The API takes only amounts, and the preview shows the one that is sent.

import { negated, parsePercentage, scaled, sum } from "./money.js";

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
