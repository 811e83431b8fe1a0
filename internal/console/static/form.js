// The page of a form. It keeps what is typed, asks for a review if the order has
// changed, lists what is wrong, and sends only when its one button is pressed.

/** @import { Write } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Preview } from "./preview.js" */
/** @import { Order } from "./types.js" */
/** @import { Members, Texts, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, byId, callout, card, el, replace } from "./dom.js";
import { check, labelOf } from "./faults.js";
import { Fields } from "./fields.js";
import { pending } from "./intention.js";
import { specOf } from "./labels.js";
import { announce, submit } from "./notice.js";
import { lockedHint, orderHeading } from "./parts.js";
import { askForPreview, blockedBy } from "./preview.js";
import { rebase } from "./rebase.js";
import { isSameVersion, lastSeen } from "./review.js";
import { draw, lastListRoute, moveTo, orderRoute } from "./router.js";
import { hasScope } from "./session.js";
import { hasChanges, hasFaults, workSlot } from "./work.js";

/**
 * @template {Order | undefined} [O=Order] The form for a new order has none.
 * @typedef {object} Form
 * @property {string} step Its name in the API, and the end of its route.
 * @property {string} link What the order's page calls it.
 * @property {string} verb Comes before "order 1042".
 * @property {string} scope
 * @property {string} buttonLabel
 * @property {boolean} [isFinal] It cannot be undone.
 * @property {boolean} [hasItems] Lines can be typed in it.
 * @property {boolean} [waitsForPreview] Its button is disabled until the person can see the preview.
 * @property {(order: O) => boolean | Promise<boolean>} isAllowed
 * @property {(order: O) => Values} initial
 * @property {(fields: Fields, order: O) => Child[]} sections
 * @property {(work: Work, order: O) => Texts} [check] Finds the faults that only this form can have.
 * @property {(work: Work, order: O) => Child[]} summary What the button will do. It is drawn again after each change.
 * @property {(after: Order, order: O) => Child[]} [preview] Shows the order as the server says that the button would leave it.
 * @property {(work: Work, order: O) => Members | undefined} members Undefined if there is nothing to send.
 */

const maxFaultsListed = 20;

/**
 * @template {Order | undefined} O
 * @param {string} route
 * @param {Form<O>} form
 * @param {O} order
 */
export async function formView(route, form, order) {
  const home = order ? orderRoute(order.id) : lastListRoute();
  const page = el("div", { class: "stack" },
    el("a", { href: home, class: "back" }, order ? "← The order" : "← All orders"),
    order ? orderHeading(`${form.verb} order ${order.id}`, order) : el("h1", { tabindex: "-1" }, "New order"));
  if (!hasScope(form.scope)) {
    page.append(callout("plain", "Your token cannot do this", el("p", {}, `It needs a token with the scope ${form.scope}.`)));
    return page;
  }

  const fresh = form.initial(order);
  const stored = storedWork(route) ?? { reviewed: order && lastSeen(order), erasedAt: order?.erasedAt, base: fresh, values: structuredClone(fresh), typedIn: [], faults: {} };
  const { work, review } = order && stored.reviewed && !isSameVersion(stored.reviewed, order)
    ? await rebase(route, stored, stored.reviewed, { order, fresh, hasItems: form.hasItems })
    : { work: stored, review: undefined };
  const isAllowed = await form.isAllowed(order);
  const canSend = isAllowed && !review;
  const holdsEarlierChanges = hasChanges(work) && !hasFaults(work) && !review && pending()?.route !== route;

  const [faults, summary] = [el("div", { id: "faults", tabindex: "-1" }), el("div", { id: "summary", class: "stack" })];
  const sendButton = el("fieldset", {},
    button(form.buttonLabel, () => save(route, form, work, order), { class: `button ${form.isFinal ? "danger" : "primary"}`, "data-writes": true }));
  const preview = canSend && form.preview ? livePreview(form, work, order, sendButton) : undefined;
  const drawLiveParts = () => {
    replace(faults, faultList(work, fields));
    replace(summary, ...isAllowed ? form.summary(work, order) : []);
    void preview?.refresh();
  };
  const fields = new Fields(work, () => {
    workSlot(route).set(work);
    drawLiveParts();
  });
  drawLiveParts();

  const leaveLabel = Object.keys(fresh.fields).length > 0 ? "Discard" : "Go back";
  // This is no <form>, which Enter in any field would submit.
  page.append(el("fieldset", { class: "form stack" },
    review,
    !isAllowed && callout("bad", "As the order now stands, this step is not allowed"),
    holdsEarlierChanges && callout("doubt", "This form holds changes that you made earlier", el("p", {}, "They have not been saved. Check them before you go on, or press Discard.")),
    faults,
    el("fieldset", { class: "sections stack", disabled: !canSend }, ...form.sections(fields, order), form.hasItems && preview?.runningTotal),
    card(form.isFinal ? "This cannot be undone" : "Check and save", summary, preview?.panel,
      review && el("p", {}, el("strong", {}, "First review the changes at the top of the page.")),
      el("div", { class: "actions" }, canSend && sendButton, button(leaveLabel, () => discard(route, work, home))),
      lockedHint())));
  return page;
}

/** @param {string} route */
function storedWork(route) {
  const work = workSlot(route).get();
  return work && (hasChanges(work) || hasFaults(work)) ? work : undefined;
}

/**
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 * @param {HTMLFieldSetElement} sendButton
 */
function livePreview(form, work, order, sendButton) {
  const [panel, total] = [el("div", { id: "preview", class: "stack" }), el("strong", { id: "running-total" }, "–")];
  let latest = new AbortController();
  async function refresh() {
    latest.abort();
    const { signal } = latest = new AbortController();
    panel.ariaBusy = total.ariaBusy = "true";
    sendButton.disabled = Boolean(form.waitsForPreview);

    const write = writeOf(form, work, order);
    /** @type {Preview} */
    const { after, obstacle, failed } = blockedBy(faultsIn(form, work, order), work.values) ?? (write ? await askForPreview(write, work.values, signal) : { after: order });
    if (signal.aborted) return;
    replace(panel, obstacle, ...after && form.preview?.(after, order) || []);
    replace(total, after ? `${after.total} ${after.currency}` : "–");
    panel.ariaBusy = total.ariaBusy = null;
    sendButton.disabled = Boolean(form.waitsForPreview && failed);
  }
  return { panel, runningTotal: el("p", { class: "sticky" }, "Total ", total), refresh };
}

/**
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 */
function faultsIn(form, work, order) {
  const faults = check(work.values);
  return Object.keys(faults).length > 0 ? faults : form.check?.(work, order) ?? {};
}

/**
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 * @returns {Write | undefined}
 */
function writeOf(form, work, order) {
  const members = form.members(work, order);
  return members && { step: form.step, reviewed: order && work.reviewed && { id: order.id, ...work.reviewed }, members };
}

/**
 * @param {Work} work
 * @param {Fields} fields
 */
function faultList({ faults, values }, fields) {
  const all = Object.entries(faults);
  return all.length > 0 && callout("bad", all.length === 1 ? "One value is wrong" : `${all.length} values are wrong`,
    el("ul", {}, ...all.slice(0, maxFaultsListed).map(([name, fault]) => specOf(name)
      ? el("li", {}, button(labelOf(name, values), () => fields.reveal(name), { class: "link" }), `: ${fault}`)
      : el("li", {}, fault))),
    all.length > maxFaultsListed && el("p", {}, "The rest are listed as you mend these."));
}

/**
 * @template {Order | undefined} O
 * @param {string} route
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 */
function save(route, form, work, order) {
  work.faults = faultsIn(form, work, order);
  workSlot(route).set(work);
  const write = writeOf(form, work, order);
  const orderId = order?.id ?? String(write?.members.id);
  if (hasFaults(work)) {
    replace(byId("notice"));
    void draw();
  } else if (write) {
    void submit({ label: `${form.verb} order ${orderId}`, route, scope: form.scope, orderId, erasedAt: order?.erasedAt }, write);
  } else {
    workSlot(route).clear();
    announce(callout("plain", "There was nothing to save"));
    moveTo(orderRoute(orderId));
  }
}

/**
 * @param {string} route
 * @param {Work} work
 * @param {string} home
 */
function discard(route, work, home) {
  const discarded = storedWork(route) ?? work;
  workSlot(route).clear();
  const undo = () => {
    workSlot(route).set(discarded);
    location.hash = route;
  };
  // The notice of a pending intention must stay, as it holds the way to settle it.
  if (!pending()) replace(byId("notice"));
  if (hasChanges(discarded)) byId("notice").append(callout("plain", "What you typed was discarded", el("div", { class: "actions" }, button("Undo", undo))));
  moveTo(home);
}
