/** @import { Order, OrderEvent } from "./types.js" */
import { findOrder, readEvents } from "./api.js";
import { orderChanges } from "./changes.js";
import { time } from "./dates.js";
import { button, card, el, replace } from "./dom.js";
import { changesTable } from "./review.js";
import { messageOf } from "./wording.js";

/** Each step costs a read of a whole revision, so they come a few at a time. */
const stepsAtOnce = 10;

/**
 * Shows who took each step and what it changed, newest first. The card fills
 * itself in, so that a long history does not hold up the order.
 * @param {Order} order
 */
export function historyCard(order) {
  const [list, footer] = [el("ol", { id: "history", tabindex: "-1" }), el("div", { class: "actions" })];

  /** @type {OrderEvent[] | undefined} Those that are not shown yet, the oldest first. */
  let events;

  async function load() {
    const loadAgain = () => {
      list.focus({ preventScroll: true });
      void load();
    };
    replace(footer, el("p", { class: "muted" }, "Loading…"));
    try {
      events ??= (await readEvents({ orderId: order.id })).filter(({ revision }) => revision <= order.revision);
      list.append(...await newestSteps(order, events));
      events = events.slice(0, -stepsAtOnce);
      replace(footer, events.length > 0 && button("Show earlier steps", loadAgain));
    } catch (error) {
      replace(footer, el("p", { class: "fault" }, `The history could not be read. ${messageOf(error)}`), button("Try again", loadAgain));
    }
  }
  void load();
  return card("History", list, footer);
}

/**
 * Revisions skip after a restore, so each step is compared with that of the event before it.
 * @param {Order} order
 * @param {OrderEvent[]} events
 */
async function newestSteps(order, events) {
  const shown = events.slice(-stepsAtOnce);
  const revisions = await Promise.all([events.at(-stepsAtOnce - 1), ...shown].map((event) =>
    event?.revision === order.revision ? order : event && findOrder(order.id, event.revision)));
  return shown.map((event, i) => step(event, revisions[i], revisions[i + 1])).reverse();
}

/**
 * Says what an event was, such as "payment reversed".
 * @param {string} type
 */
export function eventName(type) {
  return type.replace("order.", "").replaceAll("_", " ");
}

/**
 * @param {OrderEvent} event
 * @param {Order | undefined} before
 * @param {Order | undefined} after
 */
function step({ revision, type, actor, at, occurredAt, idempotencyKey, correlationId }, before, after) {
  return el("li", {},
    el("div", { class: "heading" },
      el("p", {}, el("strong", {}, `${revision}. ${eventName(type)}`), actor && ` by ${actor}`, occurredAt && ", dated ", occurredAt && time(occurredAt)),
      el("p", { class: "muted" }, time(at))),
    revision > 1 && (before && after
      ? changesTable(orderChanges(before, after), "Was", "Became")
      : el("p", { class: "muted" }, "What it changed was not kept.")),
    el("p", { class: "muted trace" }, "Key ", el("code", {}, idempotencyKey), " · Correlation ID ", el("code", {}, correlationId)));
}
