// What is wrong with the values in a form, field by field.

/** @import { Refused } from "./js/onceward.js" */
/** @import { Kind } from "./labels.js" */
/** @import { Line } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { fromField } from "./dates.js";
import { fullLabel, ownPart, rowNouns, specOf } from "./labels.js";
import { isAmount, parsePercentage, parseQuantity } from "./money.js";
import { filled, namedTexts } from "./values.js";
import { faultInWords } from "./wording.js";

export const dayMs = 24 * 60 * 60 * 1000;

/** @type {Partial<Record<Kind, (text: string, name: string) => string | false>>} */
const checks = {
  amount: (text) => !isAmount(text) && "Write it in digits, with a point and no commas or signs, such as 1250.50.",
  discount: (text) => !isAmount(text) && !parsePercentage(text) && "Write an amount with a point and no commas, such as 1250.50, or a percentage, such as 10%.",
  rate: (text) => !parsePercentage(text.replace(/%?\s*$/, "%")) && "Write a percentage from 0 to 100, with a point and no comma, such as 7.7.",
  quantity: (text) => parseQuantity(text) === undefined && "Write a whole number in digits alone, such as 1000.",
  time(text, name) {
    const instant = fromField(text);
    if (instant === undefined) return "Write the year, the month and the day, such as 2026-03-01 or 2026-03-01 14:30.";
    if (instant < "1971") return `Is the year really ${instant.slice(0, 4)}? Write all four of its digits.`;
    return name === "/at" && Date.parse(instant) > Date.now() + dayMs && "That date has not come yet. Check the year and the month.";
  },
};

/**
 * Finds the faults that the server would not see, or would word for a programmer.
 * @param {{base: Values, values: Values}} work
 */
export function check({ base, values }) {
  /** @type {Texts} */
  const faults = {};
  for (const [name, text] of namedTexts(values)) {
    const kind = specOf(name)?.kind;
    const fault = kind && text.trim() !== "" && text !== base.fields[name] && checks[kind]?.(text, name);
    if (fault) faults[name] = fault;
  }
  if (values.fields["/currency"]?.trim() === "") faults["/currency"] = "Enter the currency's three letters, such as GBP.";
  for (const { key, cells } of filled(values.items)) {
    if ((cells.sku + cells.name).trim() === "") faults[`/items/${key}/name`] = "Enter a name or a SKU, or remove the line.";
    if (!parseQuantity(cells.quantity)) faults[`/items/${key}/quantity`] ??= "Enter a quantity of 1 or more, or remove the line.";
    if (cells.unitPrice.trim() === "") faults[`/items/${key}/unitPrice`] = "Enter the price, or 0 if it is free.";
  }

  const names = new Set();
  for (const { key, cells } of filled(values.metadata)) {
    if (cells.name === "") faults[`/metadata/${key}/name`] = "Give it a name, or remove the row.";
    else if (names.has(cells.name)) faults[`/metadata/${key}/name`] = "Use each name once.";
    if (cells.value === "") faults[`/metadata/${key}/value`] = "Give it a value, or remove the row.";
    names.add(cells.name);
  }
  return faults;
}

/**
 * @param {boolean} isWrong
 * @param {string} name
 * @param {string} fault
 * @returns {Texts}
 */
export function faultIf(isWrong, name, fault) {
  return isWrong ? { [name]: fault } : {};
}

/** @typedef {{step?: string, for?: string, refund?: string, lines?: Line[], steps?: SentStep[]}} SentStep */

/**
 * Puts the faults of a refusal on the fields that they came from.
 * @param {Refused} refusal
 * @param {Values} values
 * @param {string} sentBody
 * @returns {Texts}
 */
export function faultsOf({ code, errors, problem }, values, sentBody) {
  /** @type {SentStep} */
  const body = JSON.parse(sentBody);
  const sent = body.steps?.[problem.step ?? 0] ?? body;
  if (code === "order_exists") return { "/id": "Another order has this ID." };
  if (code === "reference_reused") return { [fieldAt("/reference", values, sent)]: "The order has this reference already." };
  const placed = errors.map((fault) => ({ fault, name: fieldAt(fault.pointer?.replace(/^\/steps\/\d+/, "") ?? "", values, sent) }));
  // An amount of the order that is only its lines' sum repeats their fault, and is mended with it.
  const direct = placed.filter(({ fault, name }) => fault.code ?? !(Object.values(ownPart).includes(name) && values.fields[name] === ""));
  return Object.fromEntries((direct.length > 0 ? direct : placed).map(({ fault, name }) => [name, faultInWords(fault)]));
}

/**
 * Finds the field that a pointer into a step came from.
 * @param {string} pointer
 * @param {Values} values
 * @param {SentStep} sent
 */
function fieldAt(pointer, values, sent) {
  const [, member, place, column = "quantity"] = pointer.split("/");
  if (place === undefined) return renamed(member, values, sent) ?? pointer;
  if (member === "lines" && sent.lines) return `/lines/${sent.lines[Number(place)].line - 1}/${column}`;
  if (member === "items" && "/lines/0/quantity" in values.fields) return `/lines/${place}/${column}`;
  const item = (member === "items" || member === "add") && filled(values.items)[Number(place)];
  if (item) return `/items/${item.key}/${column}`;
  const name = place.replaceAll("~1", "/").replaceAll("~0", "~");
  const row = member === "metadata" && values.metadata.find(({ cells }) => cells.name === name);
  return row ? `/metadata/${row.key}/value` : pointer;
}

/**
 * Finds the field of a member that the form calls something else.
 * @param {string} member
 * @param {Values} values
 * @param {SentStep} sent
 */
function renamed(member, { fields }, sent) {
  if (member === "reference" && sent.step === "repay") return "/repaymentReference";
  if (member === "refund" && sent.for) {
    const part = sent.for === "shipping" ? "/shippingRefund" : "/goodwill";
    return fields[part]?.trim() === sent.refund ? part : undefined;
  }
  return Object.entries(ownPart).find(([name, field]) => name === member && field in fields)?.[1];
}

/**
 * Names a field as the form shows it: "Line 3, Quantity".
 * @param {string} name
 * @param {Values} values
 */
export function labelOf(name, values) {
  const [, member, key] = name.split("/");
  if (member !== "items" && member !== "metadata") return fullLabel(name);
  const index = values[member].findIndex((row) => String(row.key) === key);
  return `${rowNoun(member, values)} ${index + 1}, ${specOf(name)?.label}`;
}

/**
 * Beside the order's own lines, items are those that the form adds.
 * @param {string} member
 * @param {Values} values
 */
export function rowNoun(member, { fields }) {
  return member === "items" && "/lines/0/quantity" in fields ? "New line" : rowNouns[member];
}
