// Calls the API, through the JavaScript client, as the owner who is signed in.

/** @import { Onceward, WriteOptions } from "./js/onceward.js" */
/** @import { OrderEvent, Version } from "./types.js" */
/** @import { Members } from "./values.js" */
import { Refused } from "./js/onceward.js";
import { clientFor, token } from "./session.js";
import { askForToken, unknownToken } from "./signin.js";
import { isTokenRefused } from "./wording.js";

/**
 * @typedef {object} Write
 * @property {string} step Its name in the API, such as "confirm" or "payments/1/reverse".
 * @property {Version & {id: string}} [reviewed] A create has none.
 * @property {Members} members
 */

/**
 * Makes one attempt. It calls again only after a 401, with a new token of the same owner.
 * @template T
 * @param {(shop: Onceward) => Promise<T>} action
 * @returns {Promise<T>}
 */
export async function call(action) {
  try {
    return await action(clientFor(token));
  } catch (error) {
    if (isTokenRefused(error) && await askForToken(unknownToken)) return call(action);
    throw error;
  }
}

/**
 * @param {Onceward} shop
 * @param {Write} write
 * @param {WriteOptions} options
 */
export function sendWrite(shop, { step, reviewed, members }, options) {
  return reviewed ? shop.step(step, reviewed, members, options) : shop.create({ currency: "", ...members }, options);
}

/**
 * Returns undefined if the server holds no such order or revision.
 * @param {string} id
 * @param {number} [revision]
 */
export async function findOrder(id, revision) {
  try {
    return await call((shop) => shop.get(id, { revision }));
  } catch (error) {
    if (error instanceof Refused && ["order_not_found", "revision_not_found"].includes(error.code)) return undefined;
    throw error;
  }
}

/**
 * Reads the feed to its end.
 * @param {{orderId?: string, cursor?: string}} from
 */
export function readEvents(from) {
  return call(async (shop) => {
    /** @type {OrderEvent[]} */
    const events = [];
    for await (const event of shop.events({ ...from, limit: 500 })) events.push(event);
    return events;
  });
}
