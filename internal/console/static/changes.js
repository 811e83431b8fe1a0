// Says in words how two versions of an order differ.

/** @import { Line, Order, Payment, Return, Reversal, Shipment } from "./types.js" */
/** @import { Row, Texts, Values } from "./values.js" */
import { timeText } from "./dates.js";
import { pairRows } from "./diff.js";
import { fullLabel, shownText } from "./labels.js";
import { filled, metadataOf, same, valuesOf } from "./values.js";

/** @typedef {[what: string, was: string, now: string]} Change */

/**
 * @param {Values} before
 * @param {Values} after
 * @returns {Change[]}
 */
export function valueChanges(before, after) {
  return [
    ...lineChanges(filled(before.items), filled(after.items)),
    ...textChanges(shownFields(before), shownFields(after), fullLabel),
    ...textChanges(metadataOf(before.metadata), metadataOf(after.metadata), (name) => `Metadata, ${name}`),
  ];
}

/** @param {Values} values */
function shownFields({ fields }) {
  return Object.fromEntries(Object.entries(fields).map(([pointer, text]) => [pointer, shownText(pointer, text)]));
}

/**
 * @param {Order} before
 * @param {Order} after
 * @returns {Change[]}
 */
export function orderChanges(before, after) {
  return [...valueChanges(valuesOf(before), valuesOf(after)), ...textChanges(progressOf(before), progressOf(after), (label) => label)];
}

/**
 * A removed line has its old number, and any other its new one.
 * @param {Row[]} before
 * @param {Row[]} after
 * @returns {Change[]}
 */
function lineChanges(before, after) {
  const origins = pairRows(before, after);
  const staying = new Set(origins.values());
  /** @type {Change[]} */
  const changes = [];
  for (const [i, row] of before.entries()) {
    if (!staying.has(row)) changes.push([`Line ${i + 1}, removed`, describeItem(row.cells), ""]);
  }
  for (const [i, row] of after.entries()) {
    const origin = origins.get(row);
    if (!origin) changes.push([`Line ${i + 1}, added`, "", describeItem(row.cells)]);
    else if (!same(origin.cells, row.cells)) changes.push([`Line ${i + 1}`, describeItem(origin.cells), describeItem(row.cells)]);
  }

  const [oldOrder, newOrder] = [before.filter((row) => staying.has(row)), after.flatMap((row) => origins.get(row) ?? [])];
  const moved = oldOrder.findIndex((row, i) => row !== newOrder[i]);
  if (moved >= 0) {
    const [first, second] = [productOf(oldOrder[moved].cells), productOf(newOrder[moved].cells)];
    changes.push(["Order of the lines", `${first} before ${second}`, `${second} before ${first}`]);
  }
  return changes;
}

/**
 * @param {Texts} before
 * @param {Texts} after
 * @param {(name: string) => string} labelOf
 * @returns {Change[]}
 */
function textChanges(before, after, labelOf) {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => (old.get(name) ?? "") !== (now.get(name) ?? ""))
    .map((name) => [labelOf(name), old.get(name) ?? "", now.get(name) ?? ""]);
}

/** @param {{sku?: string, name?: string}} item */
export function productOf({ sku = "", name = "" }) {
  return sku && name ? `${sku} (${name})` : sku || name;
}

/**
 * @param {string | number} quantity
 * @param {{unit?: string}} item
 */
export function inUnits(quantity, { unit }) {
  return unit ? `${quantity} ${unit}` : String(quantity);
}

/** @param {Texts} cells */
export function describeItem(cells) {
  const { quantity, unitPrice, taxRate, tax, includedTax, discount } = cells;
  return joined([
    `${inUnits(quantity, cells)} × ${productOf(cells)} at ${unitPrice}`,
    taxRate && `rate ${taxRate.replace("%", "")}%`, tax && `tax ${tax}`, includedTax && `included tax ${includedTax}`, discount && `discount ${discount}`,
  ]);
}

/**
 * @param {Order} order
 * @param {Line[]} [lines]
 */
export function describeLines(order, lines = []) {
  return lines.map(({ line, quantity }) => `${inUnits(quantity, order.items[line - 1])} × ${productOf(order.items[line - 1])}`).join("\n");
}

/**
 * Names a shipment, a return or a payment, and describes it. Its lines come last, as they may be many.
 * @param {Order} order
 * @param {Omit<Reversal, "at">} movement
 * @returns {[name: string, description: string]}
 */
export function describeMovement(order, { shipment, return: goodsBack, payment }) {
  /** @type {Partial<Shipment & Return & Payment>} */
  const { number, amount, method, carrier, trackingNumber, refund, reason, reference, lines } = shipment ?? goodsBack ?? payment ?? {};
  const details = joined([amount, method, carrier, trackingNumber, refund && `refund ${refund}`, goodsBack && purposeOf(goodsBack), reason, reference && `reference ${reference}`]);
  return [`${shipment ? "Shipment" : goodsBack ? "Return" : "Payment"} ${number}`, joined([details, describeLines(order, lines)], "\n")];
}

/**
 * Says what a refund was for, beyond its lines.
 * @param {Return} goodsBack
 */
export function purposeOf({ for: purpose, taxRate }) {
  return purpose ? { shipping: "shipping", order: "goodwill" }[purpose] : taxRate && `at ${taxRate}%`;
}

/** @param {(string | undefined)[]} parts */
const joined = (parts, separator = ", ") => parts.filter(Boolean).join(separator);

/**
 * Returns, by label, what an order shows that no form edits.
 * @param {Order} order
 * @returns {Texts}
 */
function progressOf(order) {
  const { status, total, paid = "", balance = "", cancelReason = "", erasedAt, shipments = [], returns = [], payments = [], reversals = [] } = order;
  return Object.fromEntries([
    ["Total", total], ["Paid", paid], ["Balance", balance], ["Status", status], ["Cancel reason", cancelReason],
    ["Personal data erased", erasedAt ? timeText(erasedAt) : ""],
    ...shipments.map((shipment) => describeMovement(order, { shipment })),
    ...returns.map((goodsBack) => describeMovement(order, { return: goodsBack })),
    ...payments.map((payment) => describeMovement(order, { payment })),
    ...reversals.map((reversal) => [describeMovement(order, reversal)[0], joined(["Reversed", reversal.reason], ": ")]),
  ]);
}
