// The page of a form. It keeps what is typed, asks for a review if the order has
// changed, lists what is wrong, and sends only when its one button is pressed.

/** @import { Child } from "./dom.js" */
/** @import { Answer, Question } from "./questions.js" */
/** @import { Order } from "./types.js" */
/** @import { Members, Texts, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, byId, callout, card, el, replace } from "./dom.js";
import { labelOf } from "./faults.js";
import { Fields } from "./fields.js";
import { pending } from "./intention.js";
import { specOf } from "./labels.js";
import { announce, submit } from "./notice.js";
import { lockedHint, orderHeading } from "./parts.js";
import { Preview, faultsIn, writeOf } from "./preview.js";
import { rebase } from "./rebase.js";
import { isSameVersion, lastSeen } from "./review.js";
import { draw, lastListRoute, moveTo, orderRoute } from "./router.js";
import { hasScope } from "./session.js";
import { hasChanges, hasFaults, newWork, workSlot } from "./work.js";

/**
 * @template {Order | undefined} [O=Order] The form for a new order has none.
 * @typedef {object} Form
 * @property {string} step The end of its route, and its name in the API unless its members are a list of steps.
 * @property {string} link What the order's page calls it.
 * @property {string} verb Comes before "order 1042".
 * @property {string} scope
 * @property {(order: O) => string[]} [alsoNeeds] Scopes of which the token needs one too.
 * @property {string} buttonLabel
 * @property {boolean} [isFinal] It cannot be undone.
 * @property {boolean} [hasItems] Lines can be typed in it.
 * @property {boolean} [waitsForPreview] Its button does nothing until the person can see the preview.
 * @property {(order: O) => boolean | Promise<boolean>} isAllowed
 * @property {(order: O) => Values} initial
 * @property {(fields: Fields, order: O) => Child[]} sections
 * @property {(work: Work, order: O) => Texts} [check] Finds the faults that only this form can have.
 * @property {(work: Work, name: string) => void} [onType]
 * @property {(work: Work, order: O) => Question | undefined} [ask] Finds a question that the server would not ask.
 * @property {Record<string, (order: O, work: Work) => Question | undefined>} [questions] The server's, by the fault's code.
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
  const lacking = lackingScope(form, order);
  if (lacking) {
    page.append(callout("plain", "Your token cannot do this", el("p", {}, `It needs a token with the scope ${lacking}.`)));
    return page;
  }

  const fresh = form.initial(order);
  const stored = storedWork(route) ?? newWork(fresh, order && lastSeen(order), order?.erasedAt);
  const { work, review } = order && stored.reviewed && !isSameVersion(stored.reviewed, order)
    ? await rebase(route, stored, stored.reviewed, { order, fresh, hasItems: form.hasItems })
    : { work: stored, review: undefined };
  const isAllowed = await form.isAllowed(order);
  const canSend = isAllowed && !review;
  const holdsEarlierChanges = hasChanges(work) && !hasFaults(work) && !review && pending()?.route !== route;
  const live = liveParts(route, form, work, order, { isAllowed, canSend });

  const leaveLabel = Object.keys(fresh.fields).length > 0 ? "Discard" : "Go back";
  // This is no <form>, which Enter in any field would submit.
  page.append(el("fieldset", { class: "form stack" },
    review,
    !isAllowed && callout("bad", "As the order now stands, this step is not allowed"),
    holdsEarlierChanges && callout("doubt", "This form holds changes that you made earlier", el("p", {}, "They have not been saved. Check them before you go on, or press Discard.")),
    live.faults,
    live.sections,
    card(form.isFinal ? "This cannot be undone" : "Check and save", live.summary, live.previewPanel,
      review && el("p", {}, el("strong", {}, "First review the changes at the top of the page.")),
      el("div", { class: "actions" }, canSend && live.sendButton, button(leaveLabel, () => discard(route, work, home))),
      lockedHint())));
  return page;
}

/**
 * Names the scope that the token would need for a form, if there is one.
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {O} order
 */
export function lackingScope(form, order) {
  const others = form.alsoNeeds?.(order) ?? [];
  if (!hasScope(form.scope)) return form.scope;
  return others.some(hasScope) ? "" : others.join(" or ");
}

/**
 * Makes the parts of the page that follow the typing.
 * @template {Order | undefined} O
 * @param {string} route
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 * @param {{isAllowed: boolean, canSend: boolean}} state
 */
function liveParts(route, form, work, order, { isAllowed, canSend }) {
  const [faults, summary] = [el("div", { id: "faults", tabindex: "-1" }), el("div", { id: "summary", class: "stack" })];
  const sections = el("fieldset", { class: "sections stack", disabled: !canSend });
  const sendButton = button(form.buttonLabel, pressSend, { class: `button ${form.isFinal ? "danger" : "primary"}`, "data-writes": true });
  const preview = new Preview(form, order, markSendButton, takeAnswer);
  const fields = new Fields(work, (name) => {
    work.answer = undefined;
    if (name) form.onType?.(work, name);
    if (name && specOf(name)?.kind === "choice") drawSections(); // A choice may show or hide other fields.
    keepChange();
  });

  function drawSections() {
    const focused = document.activeElement?.id;
    replace(sections, ...form.sections(fields, order), form.hasItems && el("p", { class: "sticky" }, "Total ", preview.total));
    if (focused) document.getElementById(focused)?.focus();
  }
  function drawOutcome() {
    replace(faults, faultList(work, fields));
    replace(summary, ...isAllowed ? form.summary(work, order) : [],
      work.answer && el("p", {}, `Your answer: ${work.answer.label}. `, button("Change it", () => fields.fill({}), { class: "link" })));
    if (canSend) void preview.refresh(work);
  }
  function keepChange() {
    workSlot(route).set(work);
    drawOutcome();
  }
  /** @param {Answer} answer */
  function takeAnswer({ apply, leave }) {
    if (leave) return leave();
    apply?.(work);
    work.faults = {};
    drawSections();
    keepChange();
    sendButton.closest("section")?.querySelector("h2")?.focus();
  }
  /** A button that was really disabled would be skipped by Tab. */
  function markSendButton() {
    const { verdict } = preview;
    sendButton.ariaDisabled = verdict?.question || form.waitsForPreview && (!verdict || verdict.failed) ? "true" : null;
  }
  function pressSend() {
    if (sendButton.ariaDisabled) document.getElementById("question")?.focus();
    else save(route, form, work, order);
  }

  drawSections();
  drawOutcome();
  return { faults, sections, summary, sendButton, previewPanel: preview.panel };
}

/** @param {string} route */
function storedWork(route) {
  const work = workSlot(route).get();
  return work && (hasChanges(work) || hasFaults(work)) ? work : undefined;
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
  if (hasFaults(work)) {
    replace(byId("notice"));
    void draw();
    return;
  }
  const write = writeOf(form, work, order);
  const orderId = order?.id ?? String(write?.members.id);
  if (write) {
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
