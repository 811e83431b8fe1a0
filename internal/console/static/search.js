// What a person searches for is often a customer's name. The browser keeps its history for months,
// so the address holds only a random name for the search, and the text stays in the tab.

/** @import { Texts } from "./values.js" */
import { newKey } from "./js/intention.js";
import { Slot, clearForAllOwners } from "./storage.js";
import { same } from "./values.js";

const maxKept = 50;

/** @returns {Slot<[name: string, texts: Texts][]>} */
const searches = () => new Slot("searches");

/** @returns {Slot<{route: string, filter: Texts}>} What is in the list's fields and has not been searched for yet. */
export const typedFilter = () => new Slot("typedFilter");

addEventListener("hashchange", () => typedFilter().clear());

/**
 * Returns the name under which the texts can be found again.
 * @param {Texts} texts
 */
export function keepSearch(texts) {
  const kept = searches().get() ?? [];
  const [name = newKey().slice(0, 8)] = kept.find(([, earlier]) => same(earlier, texts)) ?? [];
  searches().set([...kept.filter(([other]) => other !== name).slice(1 - maxKept), [name, texts]]);
  return name;
}

/** @param {string | null} name */
export function findSearch(name) {
  return searches().get()?.find(([kept]) => kept === name)?.[1];
}

export function forgetSearches() {
  clearForAllOwners("searches");
  clearForAllOwners("typedFilter");
}

/**
 * Finds the e-mail address in what was pasted from a message or a link.
 * @param {string} text
 */
export function emailIn(text) {
  const [, linked] = /^mailto:([^?]+)/i.exec(text) ?? [];
  const address = linked ? new URLSearchParams(`to=${linked.replaceAll("+", "%2B")}`).get("to") ?? "" : /<([^<>]+)>$/.exec(text)?.[1] ?? text;
  return /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(address) ? address : undefined;
}
