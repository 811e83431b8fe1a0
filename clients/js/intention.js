/** @typedef {import("./api.js").components["schemas"]["Order"]} Order */

/**
 * One thing that is meant to happen once. It is plain JSON, and holds no token. The clients' README gives its form.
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

/** @param {string} key Any other key came from a body's requestId, and is still there. */
export function fitsHeader(key) {
  return /^(?![ "])[ -~]{1,255}(?<! )$/.test(key);
}

/**
 * Checksums let another process name what has changed, without a copy of the customer's data.
 * @param {object} order
 */
export function checksumsOf(order) {
  const members = Object.entries(order).filter(([name, value]) => value !== undefined && name !== "revision" && name !== "updatedAt");
  return Object.fromEntries(members.map(([name, value]) => [name, checksum(canonical(value))]));
}

/**
 * Returns undefined if the checksums are of another kind, which the ID's shows, since that never changes.
 * @param {Record<string, number>} reviewed
 * @param {Order} current
 */
export function changedSince(reviewed, current) {
  const now = checksumsOf(current);
  const differs = (/** @type {string} */ name) => (name in reviewed ? reviewed[name] >>> 0 : undefined) !== now[name]; // A stored one may have a sign.
  if (differs("id")) return undefined;
  // A list's summary has no items. What it lacks was not reviewed, and need not have changed.
  const names = "items" in reviewed ? Object.keys({ ...now, ...reviewed }) : Object.keys(reviewed).filter((name) => name in now);
  return names.filter(differs);
}

/**
 * Returns JSON as RFC 8785 has it.
 * @param {unknown} value
 * @returns {string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${canonical(member)}`)}}`;
}

/**
 * FNV-1a.
 * @param {string} text
 */
function checksum(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
