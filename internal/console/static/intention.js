// How a client writes safely:
//
// 1. Make one key for one intention, when the person acts.
// 2. Store the key with the exact request before sending it.
// 3. Until an answer is final, only two things may happen: the same request is
//    sent again, or its key is voided.
// 4. After a final answer, forget the key. Whatever comes next is a new intention.

/** @import { Answer, ApiRequest } from "./api.js" */
/** @import { Body, Order } from "./types.js" */
import { call, randomHex } from "./api.js";

/**
 * @typedef {object} Wish
 * @property {ApiRequest} request
 * @property {string} label What the person asked for, such as "Confirm order 1042".
 * @property {string} route Where they were.
 * @property {Order} [reviewed] What they saw.
 */

/** @typedef {Wish & {key: string}} Intention */

/**
 * @typedef {object} Outcome
 * @property {"done" | "replayed" | "too-late" | "voided" | "refused" | "unknown"} kind
 * @property {Intention} intention
 * @property {Body} body
 */

const stored = "onceward:intention";

/** @returns {Intention | null} The intention with no final answer yet, even from before a reload. */
export function pending() {
  return JSON.parse(sessionStorage.getItem(stored) ?? "null");
}

/**
 * Carries out a wish. While one is pending, as on a double click, there is no second.
 * @param {Wish} wish
 * @returns {Promise<Outcome> | undefined}
 */
export function act(wish) {
  if (pending()) return undefined;
  const intention = { ...wish, key: `console:${randomHex(16)}` };
  sessionStorage.setItem(stored, JSON.stringify(intention));
  return send(intention, false);
}

/**
 * Sends the same request with the same key.
 * @param {Intention} intention
 */
export function retry(intention) {
  return send(intention, true);
}

/**
 * Voids the key. Either it had taken effect, or now it never will.
 * @param {Intention} intention
 */
export async function giveUp(intention) {
  const { status, body } = await call({ method: "POST", path: `/api/requests/${encodeURIComponent(intention.key)}/void` });
  if (body.error === "request_completed") return conclude("too-late", intention, body.request?.response?.body ?? {});
  return conclude(status === 200 ? "voided" : "unknown", intention, body);
}

/**
 * @param {Intention} intention
 * @param {boolean} inDoubt Whether an earlier attempt may have taken effect.
 */
async function send(intention, inDoubt) {
  const answer = await call({ ...intention.request, key: intention.key });
  return conclude(kindOf(answer, inDoubt), intention, answer.body);
}

/**
 * @param {Answer} answer
 * @param {boolean} inDoubt
 * @returns {Outcome["kind"]}
 */
function kindOf({ status, replayed, body }, inDoubt) {
  if (status === 200 || status === 201) return replayed ? "replayed" : "done";
  if (body.retryable !== false) return "unknown";
  // These come before the key is looked at, so they say nothing of an earlier attempt.
  if (inDoubt && (status === 401 || status === 403)) return "unknown";
  return body.error === "request_voided" ? "voided" : "refused";
}

/**
 * @param {Outcome["kind"]} kind
 * @param {Intention} intention
 * @param {Body} body
 * @returns {Outcome}
 */
function conclude(kind, intention, body) {
  if (kind !== "unknown") sessionStorage.removeItem(stored);
  return { kind, intention, body };
}
