// The one write that has no final answer yet. The client knows how to send it
// again and how to give it up. This keeps it across a reload, and names its outcome.

/** @import { Write } from "./api.js" */
/** @import { Intention as Request, Onceward } from "./js/onceward.js" */
/** @import { Order, Version } from "./types.js" */
import { call, readEvents, sendWrite } from "./api.js";
import { newKey } from "./js/intention.js";
import { OutcomeUnknown, Refused } from "./js/onceward.js";
import { Slot } from "./storage.js";
import { messageOf } from "./wording.js";

/**
 * @typedef {object} Purpose
 * @property {string} label What the person asked for, such as "Confirm order 1042".
 * @property {string} route Where they were.
 * @property {string} scope What a token needs to send it.
 * @property {string} orderId A create has one too, so that its order can always be found.
 * @property {string} [erasedAt] The order's last erasure before it.
 */

/** @typedef {Purpose & {key: string, request: Omit<Request, "key">}} Intention */

/**
 * "earlier" took effect in an attempt whose answer was lost. "duplicate" had a reference that another request recorded.
 * @typedef {{kind: "done" | "replayed" | "earlier", made: Version} | {kind: "voided" | "duplicate"}
 *   | {kind: "refused", refusal: Refused} | {kind: "unknown" | "unsent", why: string}} Outcome
 */

/** @returns {Slot<Intention>} */
export const intentionSlot = () => new Slot("intention");

/** Returns the owner's intention that has no final answer yet, even from before a reload. */
export function pending() {
  return intentionSlot().get();
}

/**
 * Makes the first attempt. The intention is pending as soon as this returns, unless it could not be stored.
 * @param {Purpose} purpose
 * @param {Write} write
 */
export async function send(purpose, write) {
  /** @param {Request} intention */
  const beforeSend = ({ key, ...request }) => {
    if (intentionSlot().set({ ...purpose, key, request })) return;
    intentionSlot().clear();
    throw new Error("The browser has no room to keep the request, so it could not be retried safely.");
  };
  const key = `console:${newKey()}`;
  const outcome = await attempt((shop, onReplay) => sendWrite(shop, write, { key, beforeSend, onReplay }));
  return outcome.kind === "replayed" && hasReference(write.members) ? checkHistory({ orderId: purpose.orderId, key }, { kind: "duplicate" }) : outcome;
}

/** @param {{reference?: unknown, steps?: unknown}} members */
function hasReference({ reference, steps }) {
  return Boolean(reference) || Array.isArray(steps) && steps.some(hasReference);
}

/**
 * Sends the same request with the same key.
 * @param {Intention} intention
 */
export async function retry(intention) {
  const { request, key } = intention;
  return settle(intention, await attempt((shop, onReplay) => shop.resume({ ...request, key }, { onReplay })), "replayed");
}

/**
 * Voids the key. Either it had taken effect, or now it never will.
 * @param {Intention} intention
 */
export async function giveUp(intention) {
  const { request, key } = intention;
  return settle(intention, await attempt((shop, onReplay) => shop.giveUp({ ...request, key }, { onReplay })), "earlier");
}

/**
 * @param {(shop: Onceward, onReplay: () => void) => Promise<Order | null>} action
 * @returns {Promise<Outcome>}
 */
async function attempt(action) {
  let replayed = false;
  try {
    const order = await call((shop) => action(shop, () => {
      replayed = true;
    }));
    return order ? { kind: replayed ? "replayed" : "done", made: order } : { kind: "voided" };
  } catch (error) {
    if (error instanceof Refused) return error.code === "request_voided" ? { kind: "voided" } : { kind: "refused", refusal: error };
    return { kind: error instanceof OutcomeUnknown ? "unknown" : "unsent", why: messageOf(error) };
  }
}

/**
 * Decides a doubt. A server may be set to forget keys, but it keeps events, so
 * a void or a refusal is believed only if the order's history lacks the key.
 * @param {Intention} intention
 * @param {Outcome} outcome
 * @param {"replayed" | "earlier"} replay What to call a replay.
 * @returns {Promise<Outcome>}
 */
async function settle(intention, outcome, replay) {
  if (outcome.kind === "voided" || outcome.kind === "refused") return checkHistory(intention, outcome);
  if (outcome.kind !== "replayed") return outcome;
  // The client also calls it a replay when another request recorded the reference.
  return hasReference(JSON.parse(intention.request.body)) ? checkHistory(intention, { kind: "duplicate" }, replay) : { ...outcome, kind: replay };
}

/**
 * @param {Pick<Intention, "orderId" | "key">} intention
 * @param {Outcome} ifAbsent
 * @param {"replayed" | "earlier"} [ifPresent]
 * @returns {Promise<Outcome>}
 */
async function checkHistory({ orderId, key }, ifAbsent, ifPresent = "earlier") {
  try {
    const event = (await readEvents({ orderId })).findLast(({ idempotencyKey }) => idempotencyKey === key);
    return event ? { kind: ifPresent, made: { revision: event.revision, updatedAt: event.at } } : ifAbsent;
  } catch {
    return { kind: "unknown", why: "The order's history could not be read." };
  }
}
