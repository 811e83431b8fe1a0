// How a form deals with tax. Normally a clerk types rates, and the server works the tax out.
// An order that a program made may have its tax as plain amounts instead, which follow nothing by themselves.

/** @import { Fields } from "./fields.js" */
/** @import { Answer, Question } from "./questions.js" */
/** @import { Order } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { labelOf } from "./faults.js";
import { ownPart, shownText } from "./labels.js";
import { isPositive, isZero, negated, sum } from "./money.js";
import { answerByTyping } from "./questions.js";
import { filled, namedTexts } from "./values.js";

const choice = "/calculateTax";

/**
 * Returns what the choice of tax holds at first.
 * @param {Order} order
 */
export function taxChoiceOf({ calculateTax, tax, includedTax }) {
  return calculateTax ?? (tax ?? includedTax ? "typed" : "");
}

/**
 * @param {Fields} fields
 * @param {Order} [order]
 */
export function taxChoice(fields, order) {
  return fields.choice(choice, ["included", "added", ...order && taxChoiceOf(order) === "typed" ? ["typed"] : []]);
}

/** @param {string} chosen */
export function isCalculated(chosen) {
  return chosen === "included" || chosen === "added";
}

/**
 * Returns the columns of a line that can be typed.
 * @param {Fields} fields
 */
export function itemColumns(fields) {
  return ["sku", "name", "quantity", "unit", "unitPrice", "discount", "taxRate", ...fields.text(choice) === "typed" ? ["tax", "includedTax"] : []];
}

/**
 * Returns the part of one of the order's amounts that belongs to no line, or nothing.
 * @param {Order} order
 * @param {keyof typeof ownPart} name
 */
export function ownAmount(order, name) {
  const own = sum([order[name], negated(sum(order.items.map((item) => item[name])))]);
  return isPositive(own) ? own : "";
}

/**
 * Returns the rates that are typed, in any field.
 * @param {Values} values
 */
export function typedRates(values) {
  return namedTexts(values).filter(([name, text]) => /axRate$/.test(name) && text.trim() !== "").map(([, text]) => text);
}

/** @param {string} kind */
const calculate = (kind) => answerByTyping(shownText(choice, kind), choice, kind);

/**
 * @param {Work} work
 * @returns {Question | undefined}
 */
export function askHowRatesApply({ values }) {
  if (values.fields[choice] !== "" || typedRates(values).every(isZero)) return undefined;
  return { title: "Do the prices include tax?", answers: [calculate("included"), calculate("added")] };
}

/**
 * @param {Order} order
 * @returns {Answer}
 */
export function workOutTax({ includedTax }) {
  return { ...calculate(isPositive(includedTax) ? "included" : "added"), label: "Work the tax out from the rates" };
}

/**
 * Returns, by field, what each typed tax and discount depends on. A percentage follows by itself.
 * @param {Values} values
 * @returns {Texts}
 */
function basesOf({ fields, items }) {
  const rows = filled(items);
  /** @param {Texts} cells */
  const price = (cells) => [cells.quantity, cells.unitPrice].map((text) => text.trim()).join("×");
  const prices = rows.map(({ cells }) => price(cells)).join();
  /** @type {Texts} */
  const bases = { [ownPart.discount]: prices };
  for (const { key, cells } of rows) bases[`/items/${key}/discount`] = price(cells);
  if (fields[choice] !== "typed") return bases;

  for (const name of ["tax", "includedTax"]) {
    for (const { key, cells } of rows) bases[`/items/${key}/${name}`] = [price(cells), cells.taxRate, cells.discount, fields[ownPart.discount]].join();
  }
  // Where the lines have their own tax, the rest is the shipping's. Otherwise it is everything's.
  const lines = rows.some(({ cells }) => cells.tax + cells.includedTax !== "") ? [] : [prices, ...rows.map(({ cells }) => [cells.taxRate, cells.discount]), fields[ownPart.discount]];
  bases[ownPart.tax] = bases[ownPart.includedTax] = [fields["/shipping"], fields["/shippingTaxRate"], ...lines].join();
  return bases;
}

/**
 * Notes what an amount was typed for, so that a later change is noticed.
 * @param {Work} work
 * @param {string} name
 */
export function noteBasis(work, name) {
  if (/(discount|tax)$/i.test(name)) work.typedFor[name] = basesOf(work.values)[name];
}

/**
 * Asks about each tax or discount that was worked out for other quantities, prices or rates. An edit would keep it as it is.
 * @param {Work} work
 * @param {Order} order
 * @returns {Question | undefined}
 */
export function askAboutOutdatedAmounts({ base, values, typedFor }, order) {
  const [was, now] = [{ ...basesOf(base), ...typedFor }, basesOf(values)];
  const outdated = namedTexts(values).filter(([name, text]) => name in now && name in was && was[name] !== now[name] && !isZero(text) && !text.includes("%"));
  if (outdated.length === 0) return undefined;
  const keep = {
    label: outdated.length === 1 ? "Keep it as it is" : "Keep them as they are",
    /** @param {Work} work */
    apply: (work) => outdated.forEach(([name]) => void (work.typedFor[name] = now[name])),
  };
  const hasTax = outdated.some(([name]) => /tax$/i.test(name));
  return {
    title: "Is this still right?",
    text: `You changed what this was worked out for: ${outdated.slice(0, 5).map(([name, text]) => `${labelOf(name, values)}: ${text}`).join("; ")}${
      outdated.length > 5 ? `; and ${outdated.length - 5} more` : ""}. Type the new amount above, or choose here.`,
    answers: hasTax && typedRates(values).length > 0 ? [workOutTax(order), keep] : [keep],
  };
}
