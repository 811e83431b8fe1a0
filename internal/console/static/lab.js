/** @import { Step } from "./run.js" */
import { button, byId, callout, el, facts, table } from "./dom.js";
import { Run } from "./run.js";
import { scenarios } from "./scenarios.js";

/**
 * @param {Step} step
 * @returns {[tone: string, text: string]}
 */
function verdict({ answer }) {
  if (!answer?.status) return ["doubt", "answer lost"];
  const { status, replayed, body } = answer;
  if (body.error) return ["bad", `${status} ${body.error}`];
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
        order && el("a", { class: "order", href: `/#/orders/${order.id}` }, `order …${order.id.slice(-6)}, revision ${order.revision}`)),
    ];
  }));
}

/** @param {{operations: number, attempts: number, effects: number}} [counts] */
function counters(counts) {
  const list = facts([
    ["Logical operations", String(counts?.operations ?? "–")],
    ["Attempts", String(counts?.attempts ?? "–")],
    ["Business effects", String(counts?.effects ?? "–")],
  ]);
  list.className = counts && counts.effects > counts.operations ? "counters too-many" : "counters";
  return list;
}

/**
 * @param {(typeof scenarios)[number]} scenario
 * @param {number} index
 */
function scenarioCard({ title, shows, play }, index) {
  const drawing = el("div", { class: "timeline" });
  const tally = el("div", { role: "status" });
  let running = false;
  const start = button("Run", async () => {
    if (running) return;
    running = true;
    tally.replaceChildren(counters());
    try {
      const run = new Run();
      tally.replaceChildren(counters(await run.count(play)));
      drawing.replaceChildren(timeline(run.steps));
    } catch (error) {
      drawing.replaceChildren(el("div", { role: "alert" }, callout("bad", "It could not run", el("p", {}, /** @type {Error} */ (error).message))));
    }
    start.textContent = "Run again";
    running = false;
  }, { class: "button primary", "aria-describedby": `title-${index}` });

  return el("section", { class: "card scenario", id: `scenario-${index + 1}` },
    el("div", { class: "heading" }, el("div", {}, el("h2", { id: `title-${index}` }, `${index + 1}. ${title}`), el("p", { class: "muted" }, shows)), start),
    el("div", { class: "result" }, drawing, tally));
}

const ideas = [
  ["Idempotency key", "Was this done already?"],
  ["Revision", "Is this what I reviewed?"],
  ["Correlation ID", "Which conversation is this? Tracing only."],
];

byId("view").append(el("div", { class: "stack" },
  el("h1", {}, "Lab"),
  el("p", { class: "muted" }, "Each scenario sends real requests to this server. Business effects are read back from its event feed."),
  el("div", { class: "ideas" }, ...ideas.map(([name, question]) => el("p", { class: "card" }, el("strong", {}, name), question))),
  ...scenarios.map(scenarioCard)));
