// Sends an intention, and tells the person what became of it.

/** @import { Write } from "./api.js" */
/** @import { Intention, Outcome, Purpose } from "./intention.js" */
/** @import { Refused } from "./js/onceward.js" */
import { button, byId, callout, el, replace } from "./dom.js";
import { forgetWhatWasErased } from "./erasure.js";
import { faultsOf } from "./faults.js";
import { giveUp, intentionSlot, pending, retry, send } from "./intention.js";
import { markSeen } from "./review.js";
import { currentRoute, draw, isListRoute, lockWrites, moveTo, orderRoute } from "./router.js";
import { hasScope } from "./session.js";
import { isTokenRefused, messageOf } from "./wording.js";
import { workSlot } from "./work.js";

let isSending = false;

/** Why the pending intention's outcome is unknown. */
let doubt = "The page was loaded again before a final answer came.";

/**
 * While one intention is pending, as on a double click, there is no second.
 * @param {Purpose} purpose
 * @param {Write} write
 */
export async function submit(purpose, write) {
  if (pending()) return;
  const outcome = send(purpose, write);
  const intention = pending();
  if (intention) await follow(intention, outcome);
  else announce(noticeOf(purpose.label, await outcome));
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

/** Shows the pending intention, if there is one, with the ways to settle it that the token allows. */
export function showDoubt() {
  const intention = pending();
  if (!intention || isSending) return;
  const { label, key, scope = "write" } = intention;
  replace(byId("notice"), callout("doubt", `${label}: the outcome is unknown`,
    el("p", {}, doubt),
    el("p", {}, "It may or may not have taken effect. ", hasScope(scope)
      ? "Retry sends the same request with the same key, so it cannot happen twice. Give up voids the key, and tells you which way it went."
      : `Your token cannot settle that. Press Change token, and enter one with the scope ${scope}.`),
    el("p", { class: "muted" }, "Key ", el("code", {}, key)),
    hasScope(scope) && el("div", { class: "actions" },
      button("Retry", () => follow(intention, retry(intention)), { class: "button primary" }),
      button("Give up", () => follow(intention, giveUp(intention))))));
}

/**
 * @param {Intention} intention
 * @param {Promise<Outcome>} coming
 */
async function follow(intention, coming) {
  isSending = true;
  lockWrites();
  announce(callout("plain", `${intention.label}: sending…`));
  const outcome = await coming;
  isSending = false;

  // An answer can reach a page that Back revives, long after a later page settled its intention and began another.
  if (pending()?.key !== intention.key) return;
  if (outcome.kind === "unknown") {
    doubt = outcome.why;
    showDoubt();
  } else {
    conclude(intention, outcome);
  }
}

/**
 * @param {Intention} intention
 * @param {Outcome} outcome A final one.
 */
function conclude({ label, route, orderId, request }, outcome) {
  intentionSlot().clear();
  const notice = noticeOf(label, outcome);
  replace(byId("notice"), notice);

  const work = workSlot(route).get();
  const isDone = "made" in outcome || outcome.kind === "duplicate";
  if (isDone) workSlot(route).clear();
  if ("made" in outcome) markSeen(orderId, outcome.made);
  if ("refusal" in outcome && work) workSlot(route).set({ ...work, faults: faultsOf(outcome.refusal, work.values, request.body) });

  const orderPage = orderRoute(orderId);
  if ("refusal" in outcome && isTokenRefused(outcome.refusal)) {
    lockWrites(); // The page could not be read again, so it stays as it is.
  } else if (currentRoute() === route || currentRoute() === orderPage) {
    moveTo(isDone ? orderPage : currentRoute());
  } else { // The person has gone on to something else, and stays there.
    notice.classList.add("elsewhere");
    notice.append(el("div", { class: "actions" },
      el("a", { class: "button", href: isDone ? orderPage : route }, isDone ? "Open that order" : "Go back to it"),
      button("Dismiss", () => notice.remove())));
    lockWrites();
    void forgetWhatWasErased(orderId).then(() => isListRoute(currentRoute()) ? draw() : undefined);
  }
}

/**
 * @param {string} label
 * @param {Outcome} outcome
 */
function noticeOf(label, outcome) {
  switch (outcome.kind) {
    case "done":
      return callout("good", `${label}: done`);
    case "replayed":
      return callout("good", `${label}: done (replayed)`, el("p", {}, "An earlier attempt had taken effect, and this answer is its replay."));
    case "earlier":
      return callout("good", `${label}: it had already taken effect`, el("p", {}, `It was done once, and made revision ${outcome.made.revision}.`));
    case "duplicate":
      return callout("plain", `${label}: it was already recorded`, el("p", {}, "The order has had this reference before, so nothing was added."));
    case "voided":
      return callout("plain", `${label}: given up`, el("p", {}, "It did not take effect, and now it cannot."));
    case "refused":
      return callout("bad", `${label}: nothing was changed`, explain(outcome.refusal));
    default:
      return callout("bad", `${label}: nothing was sent`, el("p", {}, outcome.why));
  }
}

/** @param {Refused} refusal */
function explain(refusal) {
  const { code, problem, order } = refusal;
  if (code === "order_changed" && problem.cause === "revision") return el("p", {}, "The order is no longer the version that you reviewed.");
  if (code === "order_exists" && order) return el("p", {}, "That order ID is taken. ", el("a", { href: orderRoute(order.id) }, "Open the order that has it"), ".");
  return code !== "invalid_request" && el("p", {}, messageOf(refusal)); // The form lists wrong values itself.
}
