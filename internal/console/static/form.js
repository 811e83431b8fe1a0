// The page of a form. It keeps what is typed, asks for a review if the order has
// changed, lists what is wrong, and sends only when its one button is pressed.

/** @import { Child } from "./dom.js" */
/** @import { Order } from "./types.js" */
/** @import { Members, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { orderPath, readOrder } from "./api.js";
import { button, byId, callout, card, el, replace } from "./dom.js";
import { Fields } from "./fields.js";
import { pending } from "./intention.js";
import { specOf } from "./labels.js";
import { merge } from "./merge.js";
import { announce, submit } from "./notice.js";
import { lockedHint, orderHeading } from "./parts.js";
import { lastSeen, reviewPanel } from "./review.js";
import { draw, lastListRoute, moveTo, orderRoute } from "./router.js";
import { hasScope } from "./session.js";
import { same } from "./values.js";
import { check, labelOf, workSlot } from "./work.js";

/**
 * @template {Order | undefined} [O=Order] The form for a new order has none.
 * @typedef {object} Form
 * @property {string} name The last part of its route and, for most, of its path in the API.
 * @property {string} verb
 * @property {string} scope
 * @property {string} buttonLabel
 * @property {boolean} [isFinal] It cannot be undone.
 * @property {(order: O) => boolean | Promise<boolean>} isAllowed
 * @property {(order: O) => Values} initial
 * @property {(fields: Fields, order: O) => Child[]} sections
 * @property {(work: Work, order: O) => Child[]} summary What the button will do. It is drawn again after each change.
 * @property {(work: Work, order: O) => Child} [runningTotal]
 * @property {(work: Work, order: O) => Members | undefined} members Undefined if there is nothing to send.
 */

const maxFaultsListed = 20;

/**
 * @template {Order | undefined} O
 * @param {string} route
 * @param {Form<O>} form
 * @param {string} [id]
 */
export async function formView(route, form, id) {
  const order = /** @type {O} */ (id === undefined ? undefined : await readOrder(id));
  const home = order ? orderRoute(order.id) : lastListRoute();
  const page = el("div", { class: "stack" },
    el("a", { href: home, class: "back" }, order ? "← The order" : "← All orders"),
    order ? orderHeading(`${form.verb} order ${order.id}`, order) : el("h1", { tabindex: "-1" }, "New order"));
  if (!hasScope(form.scope)) {
    page.append(callout("plain", "Your token cannot do this", el("p", {}, `It needs a token with the scope ${form.scope}.`)));
    return page;
  }

  const fresh = form.initial(order);
  const kept = workSlot(route).get();
  const work = kept && (hasChanges(kept) || hasFaults(kept))
    ? kept
    : { revision: order ? lastSeen(order) : 0, base: fresh, values: structuredClone(fresh), faults: {} };
  const isAllowed = await form.isAllowed(order);
  const review = order && order.revision !== work.revision && await mergeReview(route, work, fresh, order);
  const holdsEarlierChanges = hasChanges(work) && !hasFaults(work) && !review && pending()?.route !== route;

  const [faults, summary, runningTotal] = [el("div", { id: "faults", tabindex: "-1" }), el("div", { id: "summary", class: "stack" }), el("div", { class: "sticky" })];
  const drawLiveParts = () => {
    replace(faults, faultList(work, fields));
    replace(summary, ...form.summary(work, order));
    replace(runningTotal, form.runningTotal?.(work, order));
  };
  const fields = new Fields(work, () => {
    workSlot(route).set(work);
    drawLiveParts();
  });
  drawLiveParts();

  const sendButton = button(form.buttonLabel, () => save(route, form, work, order), { class: `button ${form.isFinal ? "danger" : "primary"}`, "data-writes": true });
  const leaveLabel = Object.keys(fresh.fields).length > 0 ? "Discard" : "Go back";
  // This is no <form>, which Enter in any field would submit.
  page.append(el("fieldset", { class: "form stack" },
    review,
    !isAllowed && callout("bad", `This order is ${order?.status}, so this step is not allowed`),
    holdsEarlierChanges && callout("doubt", "This form holds changes that you made earlier", el("p", {}, "They have not been saved. Check them before you go on, or press Discard.")),
    faults,
    el("div", { class: "stack" }, ...form.sections(fields, order), runningTotal),
    card(form.isFinal ? "This cannot be undone" : "Check and save", summary,
      review && el("p", {}, el("strong", {}, "First review the changes at the top of the page.")),
      el("div", { class: "actions" }, isAllowed && !review && sendButton, button(leaveLabel, () => discard(route, work, home))),
      lockedHint())));
  return page;
}

/** @param {Work} work */
const hasChanges = (work) => !same(work.values, work.base);

/** @param {Work} work */
const hasFaults = (work) => Object.keys(work.faults).length > 0;

/**
 * @param {string} route
 * @param {Work} work
 * @param {Values} current
 * @param {Order} order
 */
function mergeReview(route, work, current, order) {
  const merged = () => merge(work.base, work.values, current);
  const { clashes } = merged();
  return reviewPanel(work.revision, order,
    () => workSlot(route).set({ revision: order.revision, base: current, values: merged().values, faults: {} }),
    hasChanges(work) && el("p", {}, "What you typed is kept, along with these changes. Nothing is sent until you press the button at the end of the form."),
    clashes.length > 0 && el("p", {}, el("strong", {}, `You changed these too, and yours will stand: ${clashes.join("; ")}.`)));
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
  work.faults = check(work.values);
  workSlot(route).set(work);
  if (hasFaults(work)) {
    replace(byId("notice"));
    void draw();
    return;
  }
  const members = form.members(work, order);
  if (!order) {
    const orderId = String(members?.id);
    submit({ request: { method: "POST", path: "api/orders", body: JSON.stringify(members) }, orderId, label: `Create order ${orderId}`, route });
  } else if (members) {
    const [method, path] = form.name === "edit" ? ["PATCH", orderPath(order.id)] : ["POST", `${orderPath(order.id)}/${form.name}`];
    const body = JSON.stringify({ expectedRevision: work.revision, ...members });
    submit({ request: { method, path, body }, orderId: order.id, label: `${form.verb} order ${order.id}`, route });
  } else {
    workSlot(route).clear();
    announce(callout("plain", "There was nothing to save"));
    void moveTo(orderRoute(order.id));
  }
}

/**
 * @param {string} route
 * @param {Work} work
 * @param {string} home
 */
function discard(route, work, home) {
  workSlot(route).clear();
  const undo = () => {
    workSlot(route).set(work);
    location.hash = route;
  };
  // The notice of a pending intention must stay, as it holds the way to settle it.
  if (!pending()) replace(byId("notice"));
  if (hasChanges(work)) byId("notice").append(callout("plain", "What you typed was discarded", el("div", { class: "actions" }, button("Undo", undo))));
  void moveTo(home);
}
