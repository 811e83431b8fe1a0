/** @typedef {import("#api").components["schemas"]["Order"]} Order */

/**
 * One thing that is meant to happen once. It is plain JSON, and holds no token.
 * @typedef {object} Intention
 * @property {string} key
 * @property {string} method
 * @property {string} path
 * @property {string} body JSON, as text, so that every attempt sends the same bytes.
 * @property {Record<string, number>} [reviewed] A checksum of each member of the order that was reviewed.
 */

/** Returns 128 random bits as text. crypto.randomUUID is missing on pages of plain HTTP. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Checksums let another process name what has changed, without a copy of the customer's data.
 * @param {object} order
 */
export function checksumsOf(order) {
  const members = Object.entries(order).filter(([name, value]) => value !== undefined && name !== "revision" && name !== "updatedAt");
  return Object.fromEntries(members.map(([name, value]) => [name, checksum(JSON.stringify(value, withSortedNames))]));
}

/**
 * @param {Record<string, number>} reviewed
 * @param {Order} current
 */
export function changedSince(reviewed, current) {
  const now = checksumsOf(current);
  // A list's summary has no items. What it lacks was not reviewed, and need not have changed.
  const names = "items" in reviewed ? Object.keys({ ...now, ...reviewed }) : Object.keys(reviewed).filter((name) => name in now);
  return names.filter((name) => reviewed[name] !== now[name]);
}

/**
 * @param {string} _name
 * @param {unknown} value
 */
function withSortedNames(_name, value) {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/**
 * FNV-1a.
 * @param {string} text
 */
function checksum(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}
