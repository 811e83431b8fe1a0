// What a person has typed, by route, until it takes effect or they discard it.
// It outlives a conflict and, as far as the browser has room, a reload.

/** @type {Map<string, string>} */
const kept = new Map();

/** @param {string} route */
const storageKey = (route) => `onceward:typed:${route}`;

/** @param {string} route */
export function recallTyped(route) {
  return kept.get(route) ?? sessionStorage.getItem(storageKey(route)) ?? "";
}

/**
 * @param {string} route
 * @param {string} text
 */
export function keepTyped(route, text) {
  kept.set(route, text);
  try {
    sessionStorage.setItem(storageKey(route), text);
  } catch {
    sessionStorage.removeItem(storageKey(route)); // No room, and an older copy would mislead.
  }
}

/** @param {string} route */
export function forgetTyped(route) {
  kept.delete(route);
  sessionStorage.removeItem(storageKey(route));
}
