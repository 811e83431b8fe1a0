// Calls the API as the owner who is signed in.

/** @import { Answer, ApiRequest } from "./http.js" */
/** @import { Order, OrderEvent } from "./types.js" */
import { attempt } from "./http.js";
import { token } from "./session.js";
import { askForToken, unknownToken } from "./signin.js";

/**
 * Makes one attempt. It sends again only after a 401, with a new token of the same owner.
 * @param {ApiRequest} request
 * @returns {Promise<Answer>}
 */
export async function call(request) {
  const answer = await attempt(request, token);
  return answer.status === 401 && await askForToken(unknownToken) ? call(request) : answer;
}

/**
 * Reads a path, and throws if it cannot.
 * @param {string} path
 */
export async function read(path) {
  return bodyOf(await call({ method: "GET", path }));
}

/** @param {Answer} answer */
export function bodyOf({ status, body }) {
  if (status !== 200) throw new Error(body.detail ?? `The server answered ${status}.`);
  return body;
}

/** @param {string} id */
export function orderPath(id) {
  return `api/orders/${encodeURIComponent(id)}`;
}

/** @param {string} id */
export async function readOrder(id) {
  return /** @type {Order} */ ((await read(orderPath(id))).order);
}

/**
 * Returns undefined if the server does not hold that revision.
 * @param {string} id
 * @param {number} revision
 */
export async function readRevision(id, revision) {
  const answer = await call({ method: "GET", path: `${orderPath(id)}/revisions/${revision}` });
  return answer.body.error === "revision_not_found" ? undefined : bodyOf(answer).order;
}

/**
 * Follows the feed to its end.
 * @param {{orderId?: string, cursor?: string}} from
 */
export async function readEvents({ orderId = "", cursor = "" }) {
  /** @type {OrderEvent[]} */
  const all = [];
  for (;;) {
    const { events = [], nextCursor = "" } = await read(`api/events?${new URLSearchParams({ orderId, cursor, limit: "500" })}`);
    if (events.length === 0) return all;
    all.push(...events);
    cursor = nextCursor;
  }
}
