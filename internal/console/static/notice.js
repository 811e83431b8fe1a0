// Sends an intention, and tells the person what became of it.

/** @import { Intention, Outcome } from "./intention.js" */
/** @import { Body } from "./types.js" */
import { button, byId, callout, el, replace } from "./dom.js";
import { begin, giveUp, pending, retry, send } from "./intention.js";
import { markSeen } from "./review.js";
import { currentRoute, lockWrites, moveTo, orderRoute } from "./router.js";
import { markFaults, workSlot } from "./work.js";

/**
 * While one intention is pending, as on a double click, there is no second.
 * @param {Omit<Intention, "key">} details
 */
export function submit(details) {
  if (pending()) return;
  const intention = begin(details);
  if (intention) {
    void follow(intention, send);
  } else {
    announce(callout("bad", "Nothing was sent", el("p", {}, "The browser has no room to keep the request, so it could not be retried safely.")));
  }
}

/**
 * Shows a notice, and takes the person to it.
 * @param {HTMLElement} content
 */
export function announce(content) {
  replace(byId("notice"), content);
  byId("notice").focus();
  scrollTo(0, 0);
}

/**
 * @param {Intention} intention
 * @param {string} why
 */
export function doubtNotice(intention, why) {
  return callout("doubt", `${intention.label}: the outcome is unknown`,
    el("p", {}, why),
    el("p", {}, "It may or may not have taken effect. Retry sends the same request with the same key, so it cannot happen twice. ",
      "Give up voids the key, and tells you which way it went."),
    el("p", { class: "muted" }, "Key ", el("code", {}, intention.key)),
    el("div", { class: "actions" },
      button("Retry", () => follow(intention, retry), { class: "button primary" }),
      button("Give up", () => follow(intention, giveUp))));
}

/**
 * @param {Intention} intention
 * @param {(intention: Intention) => Promise<Outcome>} run
 */
async function follow(intention, run) {
  lockWrites();
  announce(callout("plain", `${intention.label}: sending…`));
  const outcome = await run(intention);
  const notice = noticeOf(intention, outcome);
  replace(byId("notice"), notice);
  if (outcome.kind === "unknown") return;

  const orderPage = orderRoute(intention.orderId);
  const tookEffect = "revision" in outcome;
  if (tookEffect) {
    workSlot(intention.route).clear();
    markSeen(intention.orderId, outcome.revision);
  } else if (outcome.kind === "refused") {
    markFaults(intention, outcome.body);
  }

  if (currentRoute() === intention.route || currentRoute() === orderPage) {
    await moveTo(tookEffect ? orderPage : currentRoute());
  } else { // The person has gone on to something else, and stays there.
    notice.classList.add("elsewhere");
    notice.append(el("div", { class: "actions" },
      el("a", { class: "button", href: tookEffect ? orderPage : intention.route }, tookEffect ? "Open that order" : "Go back to it"),
      button("Dismiss", () => notice.remove())));
    lockWrites();
  }
}

/**
 * @param {Intention} intention
 * @param {Outcome} outcome
 */
function noticeOf(intention, outcome) {
  const { label } = intention;
  switch (outcome.kind) {
    case "done":
      return callout("good", `${label}: done`);
    case "replayed":
      return callout("good", `${label}: done (replayed)`, el("p", {}, "An earlier attempt had taken effect, and this answer is its replay."));
    case "earlier":
      return callout("good", `${label}: it had already taken effect`, el("p", {}, `It was done once, and made revision ${outcome.revision}.`));
    case "voided":
      return callout("plain", `${label}: given up`, el("p", {}, "It did not take effect, and now it cannot."));
    case "refused":
      return callout("bad", `${label}: nothing was changed`, ...explain(outcome.body));
    case "unknown":
      return doubtNotice(intention, outcome.body.detail ?? "");
  }
}

/** @param {Body} refusal */
function explain({ error, cause, detail, errors = [], order }) {
  if (error === "order_changed" && cause === "revision") return [el("p", {}, "The order is no longer the version that you reviewed.")];
  if (error === "order_exists" && order) {
    return [el("p", {}, "That order ID is taken. ", el("a", { href: orderRoute(order.id) }, "Open the order that has it"), ".")];
  }
  if (error === "invalid_order") return errors.map((fault) => el("p", {}, fault.detail));
  return error === "invalid_request" ? [] : [el("p", {}, detail)]; // The form lists wrong values itself.
}
