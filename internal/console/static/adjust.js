// The form that changes what was agreed. An amount that is left empty is the server's to keep or to scale.

/** @import { Discounted } from "./discounts.js" */
/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Question } from "./questions.js" */
/** @import { Item, Order } from "./types.js" */
/** @import { Members, Texts, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { inUnits, productOf, valueChanges } from "./changes.js";
import { itemsToSend, lineDiscount, orderDiscount, typedLines } from "./discounts.js";
import { card, el } from "./dom.js";
import { faultIf } from "./faults.js";
import { groupLabels, ownPart } from "./labels.js";
import { decimalsOf, grouped, parseQuantity, scaled } from "./money.js";
import { moneyAfter } from "./parts.js";
import { shippedUnits } from "./progress.js";
import { askAboutRefunds } from "./questions.js";
import { changesTable } from "./review.js";
import { askHowRatesApply, isCalculated, itemColumns, ownAmount, taxChoice, taxChoiceOf, workOutTax } from "./tax.js";
import { blankFields, changed, fieldMembers, lineMembers, onlyFields, pick, valuesOf } from "./values.js";

const addresses = ["shippingAddress", "billingAddress"];

/** @param {string} pointer */
export const isAddress = (pointer) => addresses.includes(pointer.split("/")[1]);

/** @param {string} pointer */
const isTax = (pointer) => /\/(tax|includedTax)$/.test(pointer);

/** @type {Form} */
export const adjustForm = {
  step: "adjust", link: "Adjust…", verb: "Adjust", scope: "write", buttonLabel: "Record the adjustment", hasItems: true, waitsForPreview: true,
  isAllowed: ({ status }) => status === "confirmed" || status === "fulfilled",
  initial: (order) => onlyFields({
    ...Object.fromEntries(order.items.flatMap((item, i) =>
      [[`/lines/${i}/quantity`, String(item.quantity)], ...["discount", "taxRate", taxOf(item, order)].map((name) => [`/lines/${i}/${name}`, ""])])),
    ...blankFields("/shipping", "/shippingTaxRate", ownPart.discount, "/tax", "/includedTax", "/at"),
    "/calculateTax": taxChoiceOf(order),
    ...pick(valuesOf(order).fields, isAddress),
  }),
  sections: (fields, order) => [
    card("Lines",
      el("p", { class: "muted" }, "To remove a line, make its quantity 0. To lower its price, give it a discount, such as 5.00 or 10%."),
      agreedRows(fields, order)),
    card("New lines", fields.editableRows("items", itemColumns(fields), { taxRate: usualRate(order) })),
    card("Charges", chargeFields(fields, order), taxChoice(fields, order)),
    el("details", { class: "card", open: Object.entries(valuesOf(order).fields).some(([pointer, text]) => isAddress(pointer) && fields.text(pointer) !== text) },
      el("summary", {}, "Addresses"),
      ...addresses.flatMap((member) => [el("h3", {}, groupLabels[member]), fields.group(member)])),
  ],
  ask: askHowRatesApply,
  onType: noteBasis,
  check: checkTypedTax,
  questions: { refund_may_overlap: askAboutRefunds, amount_needed: askForTax, tax_needed: askForTax, tax_above_rate: askForTax },
  summary: () => [],
  preview: (after, order) => [
    changesTable(valueChanges(valuesOf(order), valuesOf(after)), "Now", "Afterwards") || el("p", { class: "muted" }, "You have changed nothing yet."),
    ...moneyAfter(after, order),
  ],
  members(work, order) {
    const { at, ...members } = adjustment(work, order);
    return Object.keys(members).length > 0 ? { ...members, ...at && { at }, ...work.answer?.members } : undefined;
  },
};

/**
 * @param {Work} work
 * @param {Order} order
 * @returns {Members}
 */
function adjustment({ base, values }, order) {
  const [decimals, calculates] = [decimalsOf(order.total), isCalculated(values.fields["/calculateTax"])];
  const isSent = (/** @type {string} */ pointer) => values.fields[pointer].trim() !== "" && !isAddress(pointer) && !(calculates && isTax(pointer));
  const typed = pick(changed(base.fields, values.fields), isSent);
  const discounted = discountedLines(values, order);

  const { ownDiscount, ...members } = fieldMembers(typed);
  const lines = lineMembers(typed).map((line) => ({ ...line, ...line.discount && { discount: lineDiscount(discounted[Number(line.line) - 1], decimals) } }));
  const add = itemsToSend(values.items, decimals, calculates);
  return {
    ...members,
    ...changed(fieldMembers(pick(base.fields, isAddress)), fieldMembers(pick(values.fields, isAddress))),
    ...ownDiscount && { discount: orderDiscount(String(ownDiscount), discounted, decimals) },
    ...lines.length > 0 && { lines },
    ...add.length > 0 && { add },
  };
}

/**
 * Returns every line as it will be. A discount that is not typed follows its quantity.
 * @param {Values} values
 * @param {Order} order
 * @returns {Discounted[]}
 */
function discountedLines({ fields, items }, order) {
  const agreed = order.items.map((item, i) => {
    const quantity = parseQuantity(fields[`/lines/${i}/quantity`]) ?? item.quantity;
    const discount = fields[`/lines/${i}/discount`].trim() || scaled(item.discount ?? "0", quantity, item.quantity, decimalsOf(order.total));
    return { quantity, unitPrice: item.unitPrice, discount };
  });
  return [...agreed, ...typedLines(items)];
}

/**
 * Names the kind of tax that a line has. It never has both.
 * @param {Item} item
 * @param {Order} order
 */
const taxOf = (item, order) => item.includedTax || !item.tax && order.includedTax ? "includedTax" : "tax";

/**
 * Returns the rate that most lines have.
 * @param {Order} order
 */
function usualRate({ items }) {
  const [most] = [...Map.groupBy(items, ({ taxRate = "" }) => taxRate)].sort(([, a], [, b]) => b.length - a.length);
  return most[0];
}

/** @param {string | undefined} value */
const hintOf = (value) => value ? `Now ${value}` : "None";

/**
 * @param {Fields} fields
 * @param {Order} order
 */
function agreedRows(fields, order) {
  const shipped = shippedUnits(order);
  const rows = fields.lineRows(order.items.length, (i) => {
    const item = order.items[i];
    const columns = /** @type {const} */ (["discount", "taxRate", ...fields.text("/calculateTax") === "typed" ? [taxOf(item, order)] : []]);
    return [
      el("p", { class: "product" }, productOf(item)),
      el("p", { class: "left muted" }, `${inUnits(item.quantity, item)} at ${grouped(item.unitPrice)}, ${shipped[i]} shipped`),
      fields.field(`/lines/${i}/quantity`, `Now ${item.quantity}`),
      ...columns.map((name) => fields.field(`/lines/${i}/${name}`, hintOf(item[/** @type {"tax"} */ (name)]))),
    ];
  });
  rows.classList.add("agreed");
  return rows;
}

/**
 * @param {Fields} fields
 * @param {Order} order
 */
function chargeFields(fields, order) {
  /** @type {Texts} */
  const now = {
    "/shipping": order.shipping ?? "", "/shippingTaxRate": order.shippingTaxRate ?? "", [ownPart.discount]: ownAmount(order, "discount"),
    ...fields.text("/calculateTax") === "typed" && { "/tax": order.tax ?? "", "/includedTax": order.includedTax ?? "" },
  };
  return el("div", { class: "grid" }, ...Object.entries(now).map(([pointer, value]) => fields.field(pointer, hintOf(value))), fields.field("/at"));
}

/**
 * The server asks for a tax that it cannot scale. If the lines have rates, it can work the tax out instead.
 * @param {Order} order
 * @param {Work} work
 * @returns {Question | undefined}
 */
function askForTax(order, { values }) {
  if (values.fields["/calculateTax"] !== "typed" || !order.items.some(({ taxRate }) => taxRate)) return undefined;
  return { title: "What is the tax now?", text: "This order's tax was typed by hand, and cannot follow your change. Type the new tax above, or choose here.", answers: [workOutTax(order)] };
}

/**
 * Returns what a typed tax depends on: the other fields of its line, or for the order's tax all of them.
 * @param {Values} values
 * @param {string} name
 */
function basisOf({ fields, items }, name) {
  const line = name.slice(0, name.lastIndexOf("/") + 1);
  const isBasis = (/** @type {string} */ pointer) => pointer === ownPart.discount || pointer.startsWith(line) && /(quantity|discount|axRate|shipping)$/.test(pointer);
  return JSON.stringify([pick(fields, isBasis), line === "/" && items]);
}

/**
 * @param {Work} work
 * @param {string} name
 */
function noteBasis(work, name) {
  if (isTax(name) && name in work.values.fields) work.typedFor[name] = basisOf(work.values, name);
}

/**
 * The server takes a tax that is sent as it is, and keeps the old one when only the shipping's rate changes.
 * @param {Work} work
 * @param {Order} order
 * @returns {Texts}
 */
function checkTypedTax({ values, typedFor }, order) {
  const { fields } = values;
  if (fields["/calculateTax"] !== "typed") return {};
  const outdated = Object.keys(pick(fields, (name) => isTax(name) && fields[name].trim() !== "" && typedFor[name] !== basisOf(values, name)));
  const lacksTax = fields["/shippingTaxRate"].trim() !== "" && (fields["/tax"] + fields["/includedTax"]).trim() === "";
  return {
    ...Object.fromEntries(outdated.map((name) => [name, "You changed what this was worked out for. Type it again, or empty it."])),
    ...faultIf(lacksTax, order.includedTax ? "/includedTax" : "/tax", "The shipping's rate changes. Type the order's new tax, or choose above how it is worked out."),
  };
}
