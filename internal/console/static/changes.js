// Says in words how two versions of an order differ.

/** @import { Line, Order } from "./types.js" */
/** @import { Row, Texts, Values } from "./values.js" */
import { pairLines } from "./diff.js";
import { fullLabel } from "./labels.js";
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
    ...textChanges(before.fields, after.fields, fullLabel),
    ...textChanges(metadataOf(before.metadata), metadataOf(after.metadata), (name) => `Metadata, ${name}`),
  ];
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
 * @param {Row[]} before
 * @param {Row[]} after
 */
export function pairRows(before, after) {
  const [old, now] = [before, after].map((rows) => rows.map(({ cells }) => JSON.stringify(cells)));
  return pairLines(old, now);
}

/**
 * @param {Row[]} before
 * @param {Row[]} after
 * @returns {Change[]}
 */
function lineChanges(before, after) {
  /** @type {Change[]} */
  const changes = [];
  for (const { before: b = -1, after: a = -1 } of pairRows(before, after)) {
    if (b < 0) changes.push([`Line ${a + 1}, added`, "", describeItem(after[a].cells)]);
    else if (a < 0) changes.push([`Line ${b + 1}, removed`, describeItem(before[b].cells), ""]);
    else if (!same(before[b].cells, after[a].cells)) changes.push([`Line ${a + 1}`, describeItem(before[b].cells), describeItem(after[a].cells)]);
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

/** @param {Texts} cells */
function describeItem(cells) {
  const { quantity, unitPrice, tax, discount } = cells;
  return joined([`${quantity} × ${productOf(cells)} at ${unitPrice}`, tax && `tax ${tax}`, discount && `discount ${discount}`]);
}

/**
 * @param {Order} order
 * @param {Line[]} [lines]
 */
export function describeLines(order, lines = []) {
  return lines.map(({ line, quantity }) => `${quantity} × ${productOf(order.items[line - 1])}`).join("\n");
}

/** @param {(string | undefined)[]} parts */
const joined = (parts) => parts.filter(Boolean).join(", ");

/**
 * Returns, by label, what an order shows that no form edits.
 * @param {Order} order
 * @returns {Texts}
 */
function progressOf(order) {
  const { status, total, cancelReason = "", erasedAt = "", shipments = [], returns = [] } = order;
  return Object.fromEntries([
    ["Total", total], ["Status", status], ["Cancel reason", cancelReason], ["Personal data erased", erasedAt],
    ...shipments.map(({ number, lines, carrier, trackingNumber }) => [`Shipment ${number}`, joined([describeLines(order, lines), carrier, trackingNumber])]),
    ...returns.map(({ number, lines, refund, reason }) => [`Return ${number}`, joined([describeLines(order, lines), refund && `refund ${refund}`, reason])]),
  ]);
}
