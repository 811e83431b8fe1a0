import { button, byId, callout, el, replace } from "./dom.js";
import { pending } from "./intention.js";
import { caller } from "./session.js";
import { Slot } from "./storage.js";
import { messageOf } from "./wording.js";

/** @typedef {(route: string) => Promise<HTMLElement>} View */

/** @typedef {{owner: string, cameFrom: string}} Visit What an entry of the tab's history remembers. */

/** @type {View} */
let view;
let latestDrawing = 0;

/** The route whose page is on the screen. It is empty while one is loading. */
let shownRoute = "";

/** Whether the console itself is going back, with a notice for the page that it returns to. */
let isReturning = false;

/** @param {string} route */
export const isListRoute = (route) => /^#\/(\?|$)/.test(route);

/**
 * The list and the ledger each remember where the person last was in them.
 * @param {string} route
 * @returns {Slot<{route: string, top: number, leftFor: string}> | undefined}
 */
function placeSlot(route) {
  if (isListRoute(route)) return new Slot("list");
  return route.startsWith("#/ledger") ? new Slot("ledger") : undefined;
}

export function currentRoute() {
  return location.hash || "#/";
}

/**
 * @param {string} id
 * @param {string} [step]
 */
export function orderRoute(id, step) {
  return `#/orders/${encodeURIComponent(id)}${step ? `/${step}` : ""}`;
}

/**
 * Reads what orderRoute wrote. Both are undefined for another route.
 * @param {string} route
 * @returns {{id?: string, step?: string}}
 */
export function parseOrderRoute(route) {
  const [, id, step] = /^#\/orders\/([^/]+)(?:\/(.+))?$/.exec(route) ?? [];
  try {
    return { id: id && decodeURIComponent(id), step };
  } catch {
    return { id, step }; // It was typed by hand, with a % that stands for itself.
  }
}

/** Returns the list's route with the filter and the page that it last had. */
export function lastListRoute() {
  return placeSlot("#/")?.get()?.route ?? "#/";
}

/** @param {View} appView */
export function startRouter(appView) {
  view = appView;
  history.scrollRestoration = "manual";
  addEventListener("pagehide", rememberPlace);
  addEventListener("hashchange", ({ oldURL }) => {
    if (!pending() && !isReturning) replace(byId("notice"));
    isReturning = false;
    claimVisit(new URL(oldURL).hash || "#/");
    void draw();
  });
}

/**
 * Leaves a form that is done with, so that Back neither returns to it nor shows one page twice.
 * @param {string} route
 */
export function moveTo(route) {
  /** @type {Visit | null} */
  const visit = history.state;
  if (route !== currentRoute() && route === visit?.cameFrom) {
    isReturning = true;
    showLoading();
    history.back();
  } else {
    history.replaceState(visit, "", route);
    void draw();
  }
}

/**
 * Notes that the page on the screen has itself moved on to another route.
 * @param {string} route
 * @param {string} title
 */
export function pushRoute(route, title) {
  history.pushState({ owner: caller?.owner, cameFrom: currentRoute() }, "", route);
  shownRoute = route;
  document.title = `${title} · Onceward`;
}

/**
 * Marks the history's entry as this owner's. Another owner's entry may name
 * their order, so it becomes the plain list.
 * @param {string} cameFrom
 */
function claimVisit(cameFrom) {
  /** @type {Visit | null} */
  const visit = history.state;
  if (!caller || visit?.owner === caller.owner) return;
  if (visit) history.replaceState({ owner: caller.owner, cameFrom: "" }, "", "#/");
  else history.replaceState({ owner: caller.owner, cameFrom }, "");
}

function showLoading() {
  rememberPlace();
  shownRoute = "";
  replace(byId("view"), el("p", { class: "muted loading", role: "status" }, "Loading…"));
}

/** Reads the current route's page afresh. The old page goes at once, so that nothing on it can be pressed. */
export async function draw() {
  const drawing = ++latestDrawing;
  claimVisit("");
  const route = currentRoute();
  showLoading();

  const content = await view(route).catch(failureView);
  if (drawing !== latestDrawing) return; // The person has moved on meanwhile.
  replace(byId("view"), content);
  shownRoute = route;
  document.title = `${content.querySelector("h1")?.textContent ?? "Orders"} · Onceward`;
  lockWrites();
  takePlaceIn(content);
}

/** While an intention is pending, nothing else may be sent, and the form that it came from may not change. */
export function lockWrites() {
  const intention = pending();
  for (const control of document.querySelectorAll("[data-writes]")) control.toggleAttribute("disabled", intention !== undefined);
  byId("view").classList.toggle("locked", intention !== undefined);
  document.querySelector("fieldset.form")?.toggleAttribute("disabled", intention?.route === shownRoute);
}

function rememberPlace() {
  placeSlot(shownRoute)?.set({ route: shownRoute, top: scrollY, leftFor: currentRoute() });
}

/**
 * Sets the focus and the scroll position. The focus never goes to a button, where a second Enter would press it.
 * @param {HTMLElement} content
 */
function takePlaceIn(content) {
  const place = placeSlot(shownRoute)?.get();
  const resumed = place?.route === shownRoute ? place : undefined;
  const openedLink = [...content.querySelectorAll("a")].find((link) => link.matches("td a") && link.hash === resumed?.leftFor);
  const target = openedLink ?? /** @type {HTMLElement | null} */ (content.querySelector("#faults:not(:empty)") ?? content.querySelector("h1"));
  target?.focus({ preventScroll: true });
  scrollTo(0, resumed?.top ?? 0);
}

/** @param {unknown} error */
function failureView(error) {
  return el("div", { role: "alert" }, callout("bad", "This could not be shown", el("p", {}, messageOf(error)),
    el("div", { class: "actions" }, button("Try again", draw), el("a", { class: "button", href: "#/" }, "All orders"))));
}
