// What a person has typed in a form. It is kept until it takes effect or they discard it.

/** @import { Version } from "./types.js" */
/** @import { Members, Texts, Values } from "./values.js" */
import { Slot, slotNames } from "./storage.js";
import { same } from "./values.js";

/**
 * @typedef {object} Work
 * @property {Version} [reviewed] A new order has none.
 * @property {string} [erasedAt] The order's last erasure that the work knows of.
 * @property {Values} base What the form held at first.
 * @property {Values} values
 * @property {Texts} accepted By field, a text that looks like a slip, and that the person has said is right.
 * @property {Texts} typedFor By field, the quantities and prices for which its tax or discount was typed.
 * @property {{label: string, members: Members}} [answer] To the server's question. Any change of the values drops it.
 * @property {Texts} faults By field. A row's field is named by the row's key, as in /items/3/sku.
 */

/**
 * @param {Values} base
 * @param {Version} [reviewed]
 * @param {string} [erasedAt]
 * @returns {Work}
 */
export function newWork(base, reviewed, erasedAt) {
  return { reviewed, erasedAt, base, values: structuredClone(base), accepted: {}, typedFor: {}, faults: {} };
}

/**
 * @param {string} route
 * @returns {Slot<Work>}
 */
export function workSlot(route) {
  return new Slot("work", route);
}

export function routesWithWork() {
  return slotNames("work");
}

/** @param {Work} work */
export function hasChanges(work) {
  return !same(work.values, work.base);
}

/** @param {Pick<Work, "faults">} work */
export function hasFaults(work) {
  return Object.keys(work.faults).length > 0;
}
