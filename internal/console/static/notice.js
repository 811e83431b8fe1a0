// Tells the person what became of an intention, and takes them where it leads.

/** @import { Intention, Outcome, Wish } from "./intention.js" */
import { button, byId, callout, el } from "./dom.js";
import { act, giveUp, retry } from "./intention.js";
import { go, lockWrites, orderRoute } from "./router.js";
import { forgetTyped } from "./typed.js";

/** @param {Wish} wish */
export function submit(wish) {
  try {
    const outcome = act(wish);
    if (outcome) follow(wish, outcome);
  } catch {
    show(callout("bad", "Nothing was sent", el("p", {}, "The browser has no room to keep the request, so it could not be retried safely.")));
  }
}

/**
 * @param {Intention} intention
 * @param {string} why
 */
export function showDoubt(intention, why) {
  show(callout("doubt", `${intention.label}: the outcome is unknown`,
    el("p", {}, why),
    el("p", {}, "It may or may not have taken effect. Retry sends the same request with the same key, so it cannot happen twice. ",
      "Give up voids the key, and tells you which way it went."),
    el("p", { class: "muted" }, "Key ", el("code", {}, intention.key)),
    el("div", { class: "actions" },
      button("Retry", () => follow(intention, retry(intention)), { class: "button primary" }),
      button("Give up", () => follow(intention, giveUp(intention))))));
}

/** @param {HTMLElement} content */
function show(content) {
  byId("notice").replaceChildren(content);
  byId("notice").focus();
  scrollTo(0, 0);
}

const successes = {
  done: ["done", ""],
  replayed: ["done (replayed)", "An earlier attempt had taken effect, and this answer is its replay. The order has been read again, as it may have moved on."],
  "too-late": ["it had already taken effect", "It was too late to give up. This is the order as it is now."],
};

/**
 * @param {Wish} wish
 * @param {Promise<Outcome>} running
 */
async function follow({ label }, running) {
  lockWrites();
  show(callout("plain", `${label}: sending…`));
  const outcome = await running;
  const { kind, intention, body } = outcome;

  if (kind === "unknown") {
    showDoubt(intention, body.detail ?? "");
  } else if (kind === "voided") {
    await go(intention.route);
    show(callout("plain", `${label}: given up`, el("p", {}, "It did not take effect, and now it cannot.")));
  } else if (kind === "refused") {
    await go(intention.route, outcome);
    show(callout("bad", `${label}: nothing was changed`, ...explain(outcome)));
  } else {
    forgetTyped(intention.route);
    await go(orderRoute(body.order?.id ?? ""));
    const [title, text] = successes[kind];
    show(callout("good", `${label}: ${title}`, text !== "" && el("p", {}, text)));
  }
}

/** @param {Outcome} refusal */
function explain({ body }) {
  switch (body.error) {
    case "order_changed":
      return [el("p", {}, "The order is no longer the version that you reviewed.")];
    case "order_exists":
      return [el("p", {}, "That order ID is taken. ", el("a", { href: orderRoute(body.order?.id ?? "") }, "Open the order that has it"), ".")];
    case "invalid_order":
      return (body.errors ?? []).map((fault) => el("p", {}, fault.detail));
    case "invalid_request":
      return [el("p", {}, "Some values are wrong. Each is marked below.")];
    default:
      return [el("p", {}, body.detail)];
  }
}
