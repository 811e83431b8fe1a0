// What the console remembers. It belongs to one owner, and lasts as long as the tab.

import { caller } from "./session.js";
import { storagePrefix } from "./tabs.js";

/** @type {Map<string, string>} What the browser had no room for. It lasts until a reload. */
const overflow = new Map();

/**
 * A place for one value.
 * @template T
 */
export class Slot {
  #key;

  /** @param {string[]} name */
  constructor(...name) {
    this.#key = storagePrefix + JSON.stringify([caller?.owner, ...name]);
  }

  /** @returns {T | undefined} */
  get() {
    const text = overflow.get(this.#key) ?? sessionStorage.getItem(this.#key);
    return text === null ? undefined : JSON.parse(text);
  }

  /**
   * @param {T} value
   * @returns {boolean} Whether the value will outlive a reload.
   */
  set(value) {
    const text = JSON.stringify(value);
    this.clear();
    try {
      sessionStorage.setItem(this.#key, text);
      return true;
    } catch {
      overflow.set(this.#key, text);
      return false;
    }
  }

  clear() {
    overflow.delete(this.#key);
    sessionStorage.removeItem(this.#key);
  }
}

/**
 * Returns the second names of the owner's slots that have this first name.
 * @param {string} first
 */
export function slotNames(first) {
  return [...Object.keys(sessionStorage), ...overflow.keys()]
    .filter((key) => key.startsWith(`${storagePrefix}[`))
    .map((key) => /** @type {string[]} */ (JSON.parse(key.slice(storagePrefix.length))))
    .filter(([owner, name]) => owner === caller?.owner && name === first)
    .map(([, , second]) => second);
}

/**
 * Clears every owner's slot of this name.
 * @param {string} name
 */
export function clearForAllOwners(name) {
  for (const key of [...Object.keys(sessionStorage), ...overflow.keys()].filter((key) => key.startsWith(storagePrefix) && key.endsWith(`,${JSON.stringify(name)}]`))) {
    overflow.delete(key);
    sessionStorage.removeItem(key);
  }
}
