// JSON.stringify changes or drops what it cannot write, in silence. These functions refuse it instead, and name its place.

const maxDepth = 32;
const loneSurrogate = /\p{Surrogate}/u;

/**
 * @param {string} place
 * @param {string} fault
 */
function refusal(place, fault) {
  return new TypeError(`${place || "The body"} ${fault} Nothing was sent.`);
}

/** @param {unknown} value */
function kindOf(value) {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/**
 * Returns a string, a number, a BigInt or a boolean as it is, and what any other value's toJSON makes of it.
 * @param {unknown} value
 * @param {string} place
 * @returns {unknown}
 */
function checked(value, place) {
  if (typeof value === "number" && !Number.isFinite(value)) throw refusal(place, `is ${value}, which JSON cannot hold. Send a finite number.`);
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) throw refusal(place, "is a number above 2^53, so it may have been rounded. Send it as a string or a BigInt.");
  if (typeof value === "string" && loneSurrogate.test(value)) throw refusal(place, "holds half of a character. Do not cut text between the two halves of a surrogate pair.");
  if (typeof value !== "object" || value === null || !("toJSON" in value) || typeof value.toJSON !== "function") return value;
  const written = value.toJSON();
  if (written === null || written === undefined) throw refusal(place, `is an invalid ${kindOf(value)}. Send a valid one, or leave it out.`);
  return typeof written === "object" ? written : checked(written, place);
}

/**
 * Returns JSON with the members in their own order. One that is undefined is absent, and a BigInt is its digits.
 * @param {unknown} given
 * @param {string} [place] A JSON Pointer.
 * @returns {string}
 */
export function encode(given, place = "", depth = 0) {
  const value = checked(given, place);
  if (depth > maxDepth) throw refusal(place.split("/", 4).join("/"), "holds itself, or nests too deeply.");
  if (typeof value === "bigint") return String(value);
  if (value === null || ["string", "number", "boolean"].includes(typeof value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${Array.from(value, (element, i) => encode(element, `${place}/${i}`, depth + 1))}]`;
  const members = Object.entries(membersOf(value, place)).filter(([, member]) => member !== undefined);
  return `{${members.map(([name, member]) => `${encode(name, place)}:${encode(member, `${place}/${name}`, depth + 1)}`)}}`;
}

/**
 * Refuses what keeps its contents elsewhere than in its own members, as a Map or a Promise does.
 * @param {unknown} value
 * @param {string} [place]
 * @returns {Record<string, unknown>}
 */
export function membersOf(value, place = "") {
  if (kindOf(value) !== "Object") throw refusal(place, `is of the type ${kindOf(value)}, which cannot be sent here. Use a plain object, an array, text or a number.`);
  return { .../** @type {object} */ (value) };
}

/**
 * Returns a value for a URL or a header.
 * @param {unknown} given
 * @param {string} place
 */
export function textOf(given, place) {
  const value = checked(given, place);
  if (!["string", "number", "bigint", "boolean"].includes(typeof value)) throw refusal(place, `is of the type ${kindOf(value)}. Send text or a number.`);
  return String(value);
}
