/** @import { Order, OrderEvent } from "./types.js" */
import { readEvents, readRevision } from "./api.js";
import { orderChanges } from "./changes.js";
import { button, card, el, messageOf, replace, time } from "./dom.js";
import { changesTable } from "./review.js";

/** Each step costs a read of a whole revision, so they come a few at a time. */
const stepsAtOnce = 10;

/**
 * Shows who took each step and what it changed, newest first. The card fills
 * itself in, so that a long history does not hold up the order.
 * @param {Order} order
 */
export function historyCard(order) {
  const [list, footer] = [el("ol", { id: "history", tabindex: "-1" }), el("div", { class: "actions" })];

  /** @param {number} newest */
  async function load(newest) {
    const oldest = Math.max(1, newest - stepsAtOnce + 1);
    /** @param {number} revision */
    const loadAgain = (revision) => () => {
      list.focus({ preventScroll: true });
      void load(revision);
    };
    replace(footer, el("p", { class: "muted" }, "Loading…"));
    try {
      list.append(...await steps(order, oldest, newest));
      replace(footer, oldest > 1 && button("Show earlier steps", loadAgain(oldest - 1)));
    } catch (error) {
      replace(footer, el("p", { class: "fault" }, `The history could not be read. ${messageOf(error)}`), button("Try again", loadAgain(newest)));
    }
  }
  void load(order.revision);
  return card("History", list, footer);
}

/**
 * @param {Order} order
 * @param {number} oldest
 * @param {number} newest
 */
async function steps(order, oldest, newest) {
  const events = (await readEvents({ orderId: order.id })).filter(({ revision }) => revision >= oldest && revision <= newest);
  const numbers = [oldest - 1, ...events.map(({ revision }) => revision)];
  const revisions = await Promise.all(numbers.map((n) => n === order.revision ? order : n > 0 ? readRevision(order.id, n) : undefined));
  return events.map((event, i) => step(event, revisions[i], revisions[i + 1])).reverse();
}

/**
 * @param {OrderEvent} event
 * @param {Order | undefined} before
 * @param {Order | undefined} after
 */
function step({ revision, type, actor, at, idempotencyKey, correlationId }, before, after) {
  return el("li", {},
    el("div", { class: "heading" },
      el("p", {}, el("strong", {}, `${revision}. ${type.replace("order.", "")}`), actor && ` by ${actor}`),
      el("p", { class: "muted" }, time(at))),
    revision > 1 && (before && after
      ? changesTable(orderChanges(before, after), "Was", "Became")
      : el("p", { class: "muted" }, "What it changed was not kept.")),
    el("p", { class: "muted trace" }, "Key ", el("code", {}, idempotencyKey), " · Correlation ID ", el("code", {}, correlationId)));
}
