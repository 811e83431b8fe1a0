/** @import { Body, OrderEvent } from "./types.js" */
import { askForToken, token } from "./token.js";

/**
 * @typedef {object} ApiRequest
 * @property {string} method
 * @property {string} path
 * @property {string} [body] JSON, as text, so that a retry sends the same bytes.
 * @property {string} [key]
 * @property {string} [correlationId]
 */

/**
 * @typedef {object} Answer
 * @property {number} status 0 if no answer came, or none that Onceward could have sent.
 * @property {boolean} replayed
 * @property {Body} body
 */

const timeoutMs = 20_000;

/**
 * Makes one attempt. It sends again only with a new token, after a 401.
 * @param {ApiRequest} request
 * @returns {Promise<Answer>}
 */
export async function call(request) {
  const headers = new Headers();
  const sentToken = token();
  if (sentToken) headers.set("Authorization", `Bearer ${sentToken}`);
  if (request.body) headers.set("Content-Type", "application/json");
  if (request.key) headers.set("Idempotency-Key", request.key);
  if (request.correlationId) headers.set("X-Correlation-ID", request.correlationId);

  /** @type {Answer} */
  let answer;
  try {
    const response = await fetch(request.path, { method: request.method, headers, body: request.body, signal: AbortSignal.timeout(timeoutMs) });
    answer = { status: response.status, replayed: response.headers.has("Idempotent-Replayed"), body: await response.json() };
  } catch {
    return { status: 0, replayed: false, body: { detail: "No answer came from the server." } };
  }
  const why = sentToken ? "The server does not know that token." : "This server needs a token.";
  return answer.status === 401 && await askForToken(why) ? call(request) : answer;
}

/**
 * Reads a path, and throws if it cannot.
 * @param {string} path
 */
export async function read(path) {
  const { status, body } = await call({ method: "GET", path });
  if (status !== 200) throw new Error(body.detail ?? `The server answered ${status}.`);
  return body;
}

/** @param {string} id */
export function orderPath(id) {
  return `/api/orders/${encodeURIComponent(id)}`;
}

/**
 * Follows the feed to its end.
 * @param {{orderId?: string, cursor?: string}} from
 * @param {(event: OrderEvent) => void} [each]
 * @returns {Promise<string>} The cursor to go on from.
 */
export async function followFeed({ orderId = "", cursor = "" }, each = () => {}) {
  for (;;) {
    const { events = [], nextCursor = "" } = await read(`/api/events?${new URLSearchParams({ orderId, cursor, limit: "500" })}`);
    if (events.length === 0) return nextCursor;
    events.forEach(each);
    cursor = nextCursor;
  }
}

/**
 * Returns random hex digits. crypto.randomUUID is missing on plain HTTP.
 * @param {number} bytes
 */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
