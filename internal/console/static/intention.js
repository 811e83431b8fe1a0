// How a client writes safely:
//
// 1. Make one key for one intention, when the person acts.
// 2. Store the key with the exact request before sending it.
// 3. Until an answer is final, only two things may happen: the same request is
//    sent again, or its key is voided.
// 4. Keys expire, and events do not. Before saying that an intention in doubt
//    took no effect, look for its key in the order's history.
// 5. After a final answer, forget the key. Whatever comes next is a new intention.

/** @import { Answer, ApiRequest } from "./http.js" */
/** @import { Body } from "./types.js" */
import { call, readEvents } from "./api.js";
import { randomHex } from "./http.js";
import { Slot } from "./storage.js";

/**
 * @typedef {object} Intention
 * @property {string} key
 * @property {ApiRequest} request
 * @property {string} orderId A create has one too, so that its order can always be found.
 * @property {string} label What the person asked for, such as "Confirm order 1042".
 * @property {string} route Where they were.
 */

/**
 * @typedef {{kind: "done" | "replayed" | "earlier", revision: number}} Effect "earlier" was learnt without a replay.
 * @typedef {Effect | {kind: "voided" | "refused" | "unknown", body: Body}} Outcome
 */

/** @returns {Slot<Intention>} */
const slot = () => new Slot("intention");

/** Returns the owner's intention that has no final answer yet, even from before a reload. */
export function pending() {
  return slot().get();
}

/**
 * Gives an intention its key and stores it. It returns undefined if the browser has no room.
 * @param {Omit<Intention, "key">} details
 */
export function begin(details) {
  const intention = { ...details, key: `console:${randomHex(16)}` };
  if (slot().set(intention)) return intention;
  slot().clear();
  return undefined;
}

/**
 * Makes the first attempt.
 * @param {Intention} intention
 */
export async function send({ request, key }) {
  return conclude(outcomeOf(await call({ ...request, key })));
}

/**
 * Sends the same request with the same key.
 * @param {Intention} intention
 */
export async function retry(intention) {
  const answer = await call({ ...intention.request, key: intention.key });
  // These two come before the key is looked at, so they say nothing of an earlier attempt.
  if (answer.status === 401 || answer.status === 403) return conclude({ kind: "unknown", body: answer.body });
  return conclude(await checkHistory(intention, outcomeOf(answer)));
}

/**
 * Voids the key. Either it had taken effect, or now it never will.
 * @param {Intention} intention
 */
export async function giveUp(intention) {
  const { status, body } = await call({ method: "POST", path: `api/requests/${encodeURIComponent(intention.key)}/void` });
  const order = body.request?.response?.body.order;
  if (body.error === "request_completed" && order) return conclude({ kind: "earlier", revision: order.revision });
  return conclude(await checkHistory(intention, { kind: status === 200 ? "voided" : "unknown", body }));
}

/**
 * @param {Answer} answer
 * @returns {Outcome}
 */
function outcomeOf({ status, replayed, body }) {
  if ((status === 200 || status === 201) && body.order) return { kind: replayed ? "replayed" : "done", revision: body.order.revision };
  if (body.retryable !== false) return { kind: "unknown", body };
  return { kind: body.error === "request_voided" ? "voided" : "refused", body };
}

/**
 * Corrects a void or a refusal that came only because the key had expired.
 * @param {Intention} intention
 * @param {Outcome} outcome
 * @returns {Promise<Outcome>}
 */
async function checkHistory({ orderId, key }, outcome) {
  if (outcome.kind !== "voided" && outcome.kind !== "refused") return outcome;
  try {
    const event = (await readEvents({ orderId })).findLast(({ idempotencyKey }) => idempotencyKey === key);
    return event ? { kind: "earlier", revision: event.revision } : outcome;
  } catch {
    return { kind: "unknown", body: { detail: "The order's history could not be read." } };
  }
}

/** @param {Outcome} outcome */
function conclude(outcome) {
  if (outcome.kind !== "unknown") slot().clear();
  return outcome;
}
