// Where a form could mean two things, the person is asked, and is shown what each answer gives.

/** @import { Child } from "./dom.js" */
/** @import { Order } from "./types.js" */
/** @import { Members } from "./values.js" */
/** @import { Work } from "./work.js" */
import { describeMovement } from "./changes.js";
import { fromField } from "./dates.js";
import { button, callout, el, replace } from "./dom.js";
import { dayMs, labelOf } from "./faults.js";
import { specOf } from "./labels.js";
import { decimalsIn, grouped } from "./money.js";
import { orderRoute } from "./router.js";
import { namedTexts, setText } from "./values.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} [text]
 * @property {Answer[]} answers
 */

/**
 * @typedef {object} Answer
 * @property {string} label
 * @property {(work: Work) => void} [apply] Changes the work to what the answer means.
 * @property {() => void} [leave] Takes the person to another page instead.
 * @property {boolean} [hasNoAmounts] It would give the same amounts as any other.
 */

const yearsWithoutQuestion = 5;

/**
 * @param {Question} question
 * @param {(answer: Answer) => void} choose
 * @param {(answer: Answer) => Promise<Child>} outcomeOf
 */
export function questionPanel({ title, text, answers }, choose, outcomeOf) {
  const panel = callout("doubt", title, text && el("p", {}, text), ...answers.map((answer) => {
    const outcome = el("span", { class: "muted" });
    if (answer.apply && !answer.hasNoAmounts) {
      outcome.ariaBusy = "true";
      void outcomeOf(answer).then((amounts) => {
        replace(outcome, amounts);
        outcome.ariaBusy = null;
      });
    }
    return el("div", { class: "answer" }, button(answer.label, () => choose(answer)), outcome);
  }));
  return Object.assign(panel, { id: "question", tabIndex: -1 });
}

/**
 * An answer that adds members to the request.
 * @param {string} label
 * @param {Members} members
 * @returns {Answer}
 */
export function answerWith(label, members) {
  return { label, apply: (work) => void (work.answer = { label, members }) };
}

/**
 * An answer that sets a field, and says that its text is right.
 * @param {string} label
 * @param {string} name
 * @param {string} text
 * @returns {Answer}
 */
export function answerByTyping(label, name, text) {
  return {
    label,
    apply(work) {
      setText(work.values, name, text);
      work.accepted[name] = text;
    },
  };
}

/**
 * @param {string} label
 * @param {string} route
 * @returns {Answer}
 */
export function answerByLeaving(label, route) {
  return { label, leave: () => void (location.hash = route) };
}

/**
 * Asks about the first typed text that is valid, and looks like a slip.
 * @param {Work} work
 * @param {Order | undefined} order
 * @returns {Question | undefined}
 */
export function askAboutSlips({ base, values, accepted }, order) {
  const stored = new Map(namedTexts(base));
  for (const [name, text] of namedTexts(values)) {
    if (text === stored.get(name) || text === accepted[name]) continue;
    const kind = specOf(name)?.kind;
    if ((kind === "amount" || kind === "discount") && /^[1-9]\d{0,2}\.\d{3}$/.test(text.trim()) && decimalsIn(values.fields["/currency"] ?? order?.currency ?? "") !== 3) {
      const [thousands, decimals] = [text.trim().replace(".", ""), text.trim().replace(/0$/, "")];
      return {
        title: `${labelOf(name, values)}: which is meant by ${text.trim()}?`,
        text: "In many countries a point separates thousands. Here it always begins the decimals.",
        answers: [answerByTyping(`${grouped(thousands)}, a whole number`, name, thousands), answerByTyping(`${decimals}, with decimals`, name, decimals)],
      };
    }
    const daysAgo = kind === "time" ? (Date.now() - Date.parse(fromField(text) ?? "")) / dayMs : 0;
    if (daysAgo < -1 || daysAgo > 365 * yearsWithoutQuestion) {
      return {
        title: `${labelOf(name, values)}: is ${text.trim()} right?`,
        text: `That is ${daysAgo < 0 ? "in the future" : `more than ${yearsWithoutQuestion} years ago`}. If it is a slip, type the date again.`,
        answers: [{ ...answerByTyping("Yes, that is the date", name, text), hasNoAmounts: true }],
      };
    }
  }
  return undefined;
}

/**
 * The server's question for a step that may lower the order a second time.
 * @param {Order} order
 * @returns {Question}
 */
export function askAboutRefunds(order) {
  const refunds = order.returns?.filter(({ refund }) => refund) ?? [];
  return {
    title: "Was an earlier refund for the same thing?",
    text: `If it was for what you now take off, or at a tax that you now mend, it would count twice. ${
      refunds.map((goodsBack) => `${describeMovement(order, { return: { ...goodsBack, lines: [] } }).join(": ")}.`).join(" ")}`,
    answers: [
      answerWith("No, the refund still holds", { keepRefunds: true }),
      ...refunds.map(({ number }) => answerByLeaving(`Yes, reverse return ${number} first`, orderRoute(order.id, `returns/${number}/reverse`))),
    ],
  };
}
