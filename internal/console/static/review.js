// No step is offered on a revision that has changed since the person last saw the order.

/** @import { Change } from "./changes.js" */
/** @import { Child } from "./dom.js" */
/** @import { Order } from "./types.js" */
import { readRevision } from "./api.js";
import { orderChanges } from "./changes.js";
import { button, byId, callout, el, replace, scrolling, table } from "./dom.js";
import { pending } from "./intention.js";
import { draw } from "./router.js";
import { Slot } from "./storage.js";

/**
 * @param {string} id
 * @returns {Slot<number>}
 */
const seenSlot = (id) => new Slot("seen", id);

/**
 * Returns the revision that the person last saw. At first sight, that is this one.
 * @param {Order} order
 */
export function lastSeen({ id, revision }) {
  if (seenSlot(id).get() === undefined) seenSlot(id).set(revision);
  return seenSlot(id).get() ?? revision;
}

/**
 * Notes a revision that the person's own step made.
 * @param {string} id
 * @param {number} revision
 */
export function markSeen(id, revision) {
  seenSlot(id).set(Math.max(revision, seenSlot(id).get() ?? 0));
}

/**
 * Shows how the order differs from the revision that was seen, and asks for a fresh review.
 * @param {number} seen
 * @param {Order} current
 * @param {() => void} [onAccept]
 * @param {Child[]} notes
 */
export async function reviewPanel(seen, current, onAccept, ...notes) {
  const before = await readRevision(current.id, seen);
  const changes = before && orderChanges(before, current);
  const accept = () => {
    seenSlot(current.id).set(current.revision);
    onAccept?.();
    if (!pending()) replace(byId("notice"));
    void draw();
  };
  const panel = callout("doubt", "This order has changed since you reviewed it",
    !changes && el("p", {}, `The server no longer holds revision ${seen}, so read the whole order again.`),
    changes?.length === 0 && el("p", {}, `It is now revision ${current.revision}, with the same contents.`),
    changes && changesTable(changes, `Was (revision ${seen})`, `Now (revision ${current.revision})`),
    ...notes,
    el("div", { class: "actions" }, button(`I have reviewed revision ${current.revision}`, accept, { class: "button primary" })));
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
