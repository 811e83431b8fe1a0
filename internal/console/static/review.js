// No step is offered on a revision that has changed since the person last saw the order.

/** @import { Change } from "./changes.js" */
/** @import { Child } from "./dom.js" */
/** @import { Order, Version } from "./types.js" */
import { findOrder } from "./api.js";
import { orderChanges } from "./changes.js";
import { button, byId, callout, el, replace, scrolling, table } from "./dom.js";
import { pending } from "./intention.js";
import { draw } from "./router.js";
import { Slot } from "./storage.js";

/**
 * @param {string} id
 * @returns {Slot<Version>}
 */
const seenSlot = (id) => new Slot("reviewed", id);

/**
 * @param {Version} order
 * @returns {Version}
 */
export function versionOf({ revision, updatedAt }) {
  return { revision, updatedAt };
}

/**
 * @param {Version} a
 * @param {Version} b
 */
export function isSameVersion(a, b) {
  return a.revision === b.revision && a.updatedAt === b.updatedAt;
}

/**
 * Returns the version that the person last saw. At first sight, that is this one.
 * @param {Order} order
 */
export function lastSeen(order) {
  const seen = seenSlot(order.id).get() ?? versionOf(order);
  seenSlot(order.id).set(seen);
  return seen;
}

/**
 * Notes a version that the person's own step made, unless they have since reviewed a later one.
 * @param {string} id
 * @param {Version} made
 */
export function markSeen(id, made) {
  if (made.revision >= (seenSlot(id).get()?.revision ?? 0)) seenSlot(id).set(versionOf(made));
}

/**
 * Shows how the order differs from the revision that was seen, and asks for a fresh review.
 * @param {Version} seen
 * @param {Order} current
 * @param {{label?: string, onAccept?: () => void}[]} [choices] The ways to go on.
 * @param {Child[]} notes
 */
export async function reviewPanel(seen, current, choices = [{}], ...notes) {
  const before = await findOrder(current.id, seen.revision);
  const changes = before && isSameVersion(before, seen) ? orderChanges(before, current) : undefined;
  /** @param {() => void} [onAccept] */
  const accept = (onAccept) => {
    seenSlot(current.id).set(versionOf(current));
    onAccept?.();
    if (!pending()) replace(byId("notice"));
    void draw();
  };
  const panel = callout("doubt", "This order has changed since you reviewed it",
    !changes && el("p", {}, `The server no longer holds the version that you saw, so read the whole order again.`),
    changes?.length === 0 && el("p", {}, `It is now revision ${current.revision}, with the same contents.`),
    changes && changesTable(changes, `Was (revision ${seen.revision})`, `Now (revision ${current.revision})`),
    ...notes,
    el("div", { class: "actions" }, ...choices.map(({ label, onAccept }) =>
      button(label ?? `I have reviewed revision ${current.revision}`, () => accept(onAccept), { class: label ? "button" : "button primary" }))));
  panel.id = "review";
  return panel;
}

/**
 * @param {Change[]} changes
 * @param {string} was
 * @param {string} now
 */
export function changesTable(changes, was, now) {
  return changes.length > 0 && scrolling("Changes", table(["What", was, now], changes.map((change) => change.map((text) => text || "(none)"))));
}
