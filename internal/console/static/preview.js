// Shows what a form would do, as it is typed. The server works that out, or has a question.

/** @import { Write } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Form } from "./form.js" */
/** @import { Answer, Question } from "./questions.js" */
/** @import { Order } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { sendWrite } from "./api.js";
import { button, el, replace } from "./dom.js";
import { check, faultsOf, labelOf } from "./faults.js";
import { Refused } from "./js/onceward.js";
import { specOf } from "./labels.js";
import { money } from "./money.js";
import { amountsInBrief } from "./parts.js";
import { askAboutSlips, questionPanel } from "./questions.js";
import { draw } from "./router.js";
import { clientFor, token } from "./session.js";
import { messageOf } from "./wording.js";
import { hasFaults } from "./work.js";

/**
 * @typedef {object} Verdict
 * @property {Order} [after] The order as the form would leave it.
 * @property {Child} [obstacle] Why there is no such order.
 * @property {Question} [question]
 * @property {boolean} [failed] The server gave no verdict.
 */

const typingPauseMs = 150;

/** @template {Order | undefined} O */
export class Preview {
  panel = el("div", { id: "preview", class: "stack" });
  total = el("strong", { id: "running-total" }, "–");

  /** @type {Verdict | undefined} Undefined while the server is being asked. */
  verdict;

  #form;
  /** @type {O} */
  #order;
  #onVerdict;
  #onAnswer;
  #latest = new AbortController();

  /**
   * @param {Form<O>} form
   * @param {O} order
   * @param {() => void} onVerdict Is also called when the last verdict is out of date.
   * @param {(answer: Answer) => void} onAnswer
   */
  constructor(form, order, onVerdict, onAnswer) {
    this.#form = form;
    this.#order = order;
    this.#onVerdict = onVerdict;
    this.#onAnswer = onAnswer;
  }

  /** @param {Work} work */
  async refresh(work) {
    this.#latest.abort();
    const { signal } = this.#latest = new AbortController();
    const question = !hasFaults({ faults: check(work) }) && (askAboutSlips(work, this.#order) ?? this.#form.ask?.(work, this.#order));
    this.#show(question ? { question } : undefined, work, signal);
    if (question) return;
    const verdict = await this.#judge(work, signal);
    if (!signal.aborted) this.#show(verdict, work, signal);
  }

  /**
   * @param {Verdict | undefined} verdict
   * @param {Work} work
   * @param {AbortSignal} signal
   */
  #show(verdict, work, signal) {
    this.verdict = verdict;
    this.panel.ariaBusy = this.total.ariaBusy = verdict ? null : "true";
    this.panel.inert = !verdict; // Its question may no longer be the one.
    this.#onVerdict();
    if (!verdict) return;
    const { after, obstacle, question } = verdict;
    /** @param {Answer} answer */
    const outcomeOf = async (answer) => {
      const answered = structuredClone(work);
      answer.apply?.(answered);
      const outcome = await this.#judge(answered, signal);
      return outcome.after ? amountsInBrief(outcome.after) : outcome.obstacle;
    };
    replace(this.panel, obstacle, question && questionPanel(question, this.#onAnswer, outcomeOf), ...after && this.#form.preview?.(after, this.#order) || []);
    replace(this.total, after ? money(after.total, after.currency) : "–");
  }

  /**
   * Waits for a pause in the typing, and asks. It never prompts for a token, which would take the next keys typed.
   * @param {Work} work
   * @param {AbortSignal} signal
   * @returns {Promise<Verdict>}
   */
  async #judge(work, signal) {
    if (!this.#form.preview) return {};
    const blocked = blockedBy(faultsIn(this.#form, work, this.#order), work.values);
    const write = !blocked && writeOf(this.#form, work, this.#order);
    if (!write) return blocked ?? { after: this.#order };
    await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
    try {
      const after = await sendWrite(clientFor(token), write, { preview: true, signal });
      // For a reference that is there already, the client returns the order as it is.
      return after.revision === write.reviewed?.revision ? { obstacle: el("p", {}, "The order has this reference already, so nothing will be added.") } : { after };
    } catch (error) {
      if (!(error instanceof Refused) || error.status === 401 || error.status === 403) {
        return { failed: true, obstacle: el("p", {}, `The amounts could not be worked out. ${messageOf(error)} `, button("Try again", draw, { class: "link" })) };
      }
      if (error.problem.cause === "revision") return { obstacle: el("p", {}, "Someone has changed this order meanwhile. ", button("See what changed", draw, { class: "link" })) };
      const question = error.errors.map(({ code = "" }) => this.#form.questions?.[code]?.(this.#order, work)).find(Boolean);
      if (question) return { question };
      return blockedBy(faultsOf(error, work.values, JSON.stringify(write.members)), work.values) ?? { obstacle: el("p", {}, messageOf(error)) };
    }
  }
}

/**
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {Work} work
 * @param {O} order
 */
export function faultsIn(form, work, order) {
  const faults = check(work);
  return hasFaults({ faults }) ? faults : form.check?.(work, order) ?? {};
}

/**
 * @template {Order | undefined} O
 * @param {Form<O>} form
 * @param {Work} work It must have no faults.
 * @param {O} order
 * @returns {Write | undefined}
 */
export function writeOf(form, work, order) {
  const members = form.members(work, order);
  return members && { step: "steps" in members ? "steps" : form.step, reviewed: order && work.reviewed && { id: order.id, ...work.reviewed }, members };
}

/**
 * Names the first fault, if there is one.
 * @param {Texts} faults
 * @param {Values} values
 * @returns {Verdict | undefined}
 */
function blockedBy(faults, values) {
  const [name] = Object.keys(faults);
  return name === undefined ? undefined : { obstacle: el("p", { class: "muted" }, specOf(name) && `${labelOf(name, values)}: `, faults[name]) };
}
