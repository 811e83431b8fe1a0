/** @import { Counts, Step } from "./run.js" */
import { button, byId, callout, el, facts, replace, table } from "./dom.js";
import { guardPresses } from "./press.js";
import { Run } from "./run.js";
import { scenarios } from "./scenarios.js";
import { caller, hasScope } from "./session.js";
import { signedOutView, startSession } from "./signin.js";
import { messageOf } from "./wording.js";

/** These outlive a redraw, which a new token causes even in the middle of a run. */
const results = scenarios.map(() => el("div", { class: "result", role: "status", tabindex: "-1" }));

/**
 * @param {Step} step
 * @returns {[tone: string, text: string]}
 */
function verdict({ answer }) {
  if (!answer?.status) return ["doubt", "answer lost"];
  const { status, replayed, body } = answer;
  if (body.error) return [body.error === "reference_exists" ? "replay" : "bad", `${status} ${body.error}`];
  if (replayed) return ["replay", `${status} replayed`];
  return body.order ? ["good", `${status} executed`] : ["plain", `${status} ${body.request?.state}`];
}

/** @param {Step[]} steps */
function timeline(steps) {
  const start = steps[0].start;
  const span = Math.max(1, ...steps.map((step) => step.end - start));
  return table(["Step", "Key", "Revision", "Correlation ID", "Answer"], steps.map((step) => {
    const [tone, text] = verdict(step);
    const bar = el("span", { class: tone });
    bar.style.marginLeft = `${(step.start - start) / span * 100}%`;
    bar.style.width = `${(step.end - step.start) / span * 100}%`;
    const order = step.answer?.body.order;
    return [
      el("div", { class: "step" }, step.label, el("div", { class: "track", title: `${Math.round(step.end - step.start)} ms` }, bar)),
      el("code", { class: step.key === steps[0].key ? "chip" : "chip other" }, step.key),
      step.revision ? `expects ${step.revision}` : "none",
      el("code", {}, step.correlationId),
      el("div", {}, el("span", { class: `badge ${tone}` }, text),
        order && el("a", { class: "order", href: `./#/orders/${order.id}` }, `order …${order.id.slice(-6)}, revision ${order.revision}`)),
    ];
  }));
}

/** @param {Counts} counts */
function counters({ operations, attempts, effects }) {
  return facts(
    [["Logical operations", String(operations)], ["Attempts", String(attempts)], ["Business effects", String(effects ?? "?")]],
    (effects ?? 0) > operations ? "counters too-many" : "counters");
}

/** @param {(run: Run) => Promise<void>} play */
async function outcomeOf(play) {
  const run = new Run();
  try {
    const counts = await run.count(play);
    const unread = counts.feedFailure && callout("doubt", "The effects could not be read from the feed", el("p", {}, counts.feedFailure));
    return [el("div", { class: "timeline stack" }, timeline(run.steps), unread), counters(counts)];
  } catch (error) {
    return [callout("bad", "The scenario could not be run", el("p", {}, messageOf(error)))];
  }
}

/**
 * @param {(typeof scenarios)[number]} scenario
 * @param {number} index
 */
function scenarioCard({ title, shows, scope = "write", play }, index) {
  const [control, result] = [el("div"), results[index]];
  /** @param {string} label Each run gets a new button, so a double press cannot start two. */
  function offer(label) {
    if (!hasScope("write")) return;
    replace(control, !hasScope(scope) ? el("p", { class: "muted" }, `It needs the scope ${scope}.`) : button(label, async () => {
      replace(control, el("p", { class: "muted" }, "Running…"));
      result.focus({ preventScroll: true });
      replace(result, ...await outcomeOf(play));
      offer("Run again");
    }, { class: "button primary", "aria-describedby": `title-${index}` }));
  }
  offer("Run");

  return el("section", { class: "card scenario", id: `scenario-${index + 1}` },
    el("div", { class: "heading" }, el("div", {}, el("h2", { id: `title-${index}` }, `${index + 1}. ${title}`), el("p", { class: "muted" }, shows)), control),
    result);
}

const ideas = [
  ["Idempotency key", "Was this done already?"],
  ["Revision", "Is this what I reviewed?"],
  ["Correlation ID", "Which conversation is this? Tracing only."],
];

function labView() {
  return el("div", { class: "stack" },
    el("h1", {}, "Lab"),
    el("p", { class: "muted" }, "Each scenario sends real requests to this server. Business effects are read back from its event feed."),
    !hasScope("write") && callout("plain", "Your token cannot run these", el("p", {}, "They make orders, which needs a token with the scope write.")),
    el("div", { class: "ideas" }, ...ideas.map(([name, question]) => el("p", { class: "card" }, el("strong", {}, name), question))),
    ...scenarios.map(scenarioCard));
}

guardPresses();
await startSession(() => replace(byId("view"), caller ? labView() : signedOutView()));
