/** @import { Outcome } from "./intention.js" */
import { button, byId, callout, el } from "./dom.js";
import { pending } from "./intention.js";

/**
 * Draws a route. refusal is the answer that has just sent the person back to it.
 * @typedef {(route: string, refusal?: Outcome) => Promise<HTMLElement>} View
 */

/** @type {View} */
let view;
let latest = 0;

/** @param {string} id */
export function orderRoute(id) {
  return `#/orders/${encodeURIComponent(id)}`;
}

/** @param {View} appView */
export function startRouter(appView) {
  view = appView;
  addEventListener("hashchange", async () => {
    if (!pending()) byId("notice").replaceChildren();
    await draw();
    byId("view").querySelector("h1")?.focus();
  });
  return draw();
}

/**
 * Goes to a route, or draws it afresh, and leaves the notice as it is.
 * @param {string} route
 * @param {Outcome} [refusal]
 */
export function go(route, refusal) {
  if (route !== location.hash) history.pushState(null, "", route);
  return draw(refusal);
}

/** Nothing else may be written while an intention is pending. */
export function lockWrites() {
  const locked = pending() !== null;
  for (const controls of document.querySelectorAll("fieldset.writes")) controls.toggleAttribute("disabled", locked);
}

/** @param {Outcome} [refusal] */
async function draw(refusal) {
  const turn = ++latest;
  const content = await view(location.hash || "#/", refusal).catch((/** @type {Error} */ error) =>
    el("div", { role: "alert" }, callout("bad", "This could not be shown", el("p", {}, error.message),
      el("div", { class: "actions" }, button("Try again", () => draw(refusal)), el("a", { class: "button", href: "#/" }, "All orders")))));
  if (turn !== latest) return; // The person has moved on meanwhile.
  byId("view").replaceChildren(content);
  document.title = `${content.querySelector("h1")?.textContent ?? "Orders"} · Onceward`;
  lockWrites();
}
