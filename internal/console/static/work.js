// What a person has typed in a form. It is kept until it takes effect or they discard it.

/** @import { Version } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { Slot, slotNames } from "./storage.js";
import { same } from "./values.js";

/**
 * @typedef {object} Work
 * @property {Version} [reviewed] A new order has none.
 * @property {string} [erasedAt] The order's last erasure that the work knows of.
 * @property {Values} base What the form held at first.
 * @property {Values} values
 * @property {string[]} typedIn The fields that the person has typed in, even if only what they held.
 * @property {Texts} faults By field. A row's field is named by the row's key, as in /items/3/sku.
 */

/**
 * @param {string} route
 * @returns {Slot<Work>}
 */
export function workSlot(route) {
  return new Slot("form", route);
}

export function routesWithWork() {
  return slotNames("form");
}

/** @param {Work} work */
export function hasChanges(work) {
  return !same(work.values, work.base);
}

/** @param {Work} work */
export function hasFaults(work) {
  return Object.keys(work.faults).length > 0;
}
