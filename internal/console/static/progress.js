// How far an order has come: what is shipped, what is left, and what came back.

/** @import { Line, Order } from "./types.js" */
import { readEvents } from "./api.js";

/** @param {Order} order */
export function isOpen({ status }) {
  return status === "draft" || status === "confirmed";
}

/** @param {Order} order */
export async function wasConfirmed({ id, status }) {
  if (status !== "cancelled") return status !== "draft";
  // A cancelled order does not show whether it was confirmed first. If the feed cannot be read, the server decides.
  return readEvents({ orderId: id }).then((events) => events.some(({ type }) => type === "order.confirmed"), () => true);
}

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

/** @param {Order} order */
export function leftToReturn(order) {
  const returned = returnedUnits(order);
  return shippedUnits(order).map((shipped, i) => shipped - returned[i]);
}
