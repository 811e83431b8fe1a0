// Once an order is erased, here or elsewhere, the tab must keep nothing of its customer.

/** @import { Order } from "./types.js" */
/** @import { Values } from "./values.js" */
import { call } from "./api.js";
import { intentionSlot, pending } from "./intention.js";
import { specOf } from "./labels.js";
import { parseOrderRoute } from "./router.js";
import { forgetSearches } from "./search.js";
import { clientFor, token } from "./session.js";
import { Slot } from "./storage.js";
import { routesWithWork, workSlot } from "./work.js";

/**
 * Pages read their order with this, so that none is drawn from what an erasure has removed.
 * @param {string} id
 */
export async function readOrder(id) {
  const order = await call((shop) => shop.get(id));
  forgetIfErased(order);
  return order;
}

/**
 * Checks every order that the tab holds typing for. One that cannot be read is checked when it is next opened.
 * @param {string} [settledId] An order on which a step has just settled.
 */
export async function forgetWhatWasErased(settledId) {
  const ids = new Set([pending()?.orderId, settledId, ...routesWithWork().map((route) => parseOrderRoute(route).id)]);
  await Promise.allSettled([...ids].map(async (id) => id && forgetIfErased(await clientFor(token).get(id))));
}

/** @param {Order} order */
function forgetIfErased({ id, erasedAt }) {
  if (!erasedAt) return;
  const intention = pending()?.orderId === id ? pending() : undefined;
  for (const route of routesWithWork().filter((route) => parseOrderRoute(route).id === id || route === intention?.route)) {
    const work = workSlot(route).get();
    if (work && work.erasedAt !== erasedAt) {
      workSlot(route).set({ ...work, erasedAt, base: withoutPeople(work.base), values: withoutPeople(work.values), accepted: {}, faults: {} });
    }
  }

  // The erasure made the intention's revision stale, so its members can no longer take effect. Its key is enough to settle it.
  if (intention && intention.erasedAt !== erasedAt) {
    const { expectedRevision, expectedUpdatedAt } = JSON.parse(intention.request.body);
    intentionSlot().set({ ...intention, erasedAt, request: { ...intention.request, body: JSON.stringify({ expectedRevision, expectedUpdatedAt }) } });
  }

  /** @type {Slot<string>} */
  const known = new Slot("erased", id);
  if (known.get() !== erasedAt) forgetSearches(); // Any of them may have been for the customer.
  known.set(erasedAt);
}

/**
 * Keeps only what cannot be personal, so that a new field is forgotten by default.
 * @param {Values} values
 * @returns {Values}
 */
function withoutPeople({ fields, items }) {
  /** @param {string} pointer */
  const isKept = (pointer) => pointer === "/currency" || ["amount", "discount", "quantity", "rate", "time", "choice"].includes(specOf(pointer)?.kind ?? "");
  return { fields: Object.fromEntries(Object.entries(fields).map(([pointer, text]) => [pointer, isKept(pointer) ? text : ""])), items, metadata: [] };
}
