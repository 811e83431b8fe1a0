// The form for a refund. The goods, the shipping, goodwill and the repayment are steps of one request.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Question } from "./questions.js" */
/** @import { Line, Order } from "./types.js" */
/** @import { Members, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, card, el, table } from "./dom.js";
import { askAboutReference, referenceMembers, reversedNote } from "./facts.js";
import { faultIf } from "./faults.js";
import { decimalsOf, grouped, isAmount, isPositive, isZero, money, negated, scaled, sum } from "./money.js";
import { moneyAfter, refunded } from "./parts.js";
import { leftToReturn, wasConfirmed } from "./progress.js";
import { chosenLines, chosenTable, noLinesChosen, quantityRows } from "./quantities.js";
import { answerWith } from "./questions.js";
import { hasScope } from "./session.js";
import { ownAmount } from "./tax.js";
import { fieldMembers } from "./values.js";

/** @type {Form} */
export const refundForm = {
  step: "refund", link: "Refund…", verb: "Refund", scope: "ship", buttonLabel: "Record the refund", waitsForPreview: true,
  alsoNeeds: () => ["write", "pay"],
  isAllowed: wasConfirmed,
  initial(order) {
    const values = noLinesChosen(order, "/refund", "/shippingRefund", "/goodwill", "/reason", "/reference", "/at", "/method", "/repaymentReference");
    values.fields["/repaid"] = "no";
    return values;
  },
  sections: (fields, order) => [goodsCard(fields, order), amountsCard(fields, order), hasScope("pay") && repaymentCard(fields)],
  check: ({ values }, order) => faultIf(isZero(sum(partsOf(values, order))), "/lines", "Enter what came back, or an amount to refund."),
  ask: (work, order) => askAboutReference(work, order, "return") ?? (isRepaid(work.values) ? askAboutReference(work, order, "payment", "/repaymentReference") : undefined),
  questions: { refund_unassigned: askWhatItIsFor },
  summary: ({ values }, order) => [
    chosenLines(values, order).length > 0 && chosenTable(values, order),
    reversedNote(values, order, "return"),
    isRepaid(values) && reversedNote(values, order, "payment", "/repaymentReference"),
    partsSentence(values, order),
  ],
  preview: (after, order) => [taxTable(after, order), ...moneyAfter(after, order)],
  members: (work, order) => ({ steps: stepsOf(work, order) }),
};

/** @param {Values} values */
const isRepaid = ({ fields }) => fields["/repaid"] === "yes";

/**
 * If the lines state their tax, the rest of the order's tax is the shipping's.
 * @param {Order} order
 */
function taxIsShippings({ shipping, items }) {
  return isPositive(shipping) && items.every((item) => item.tax ?? item.taxRate ?? isZero(item.total));
}

/**
 * Returns what the customer was charged for each line: with its tax, and less its part of any discount.
 * It only suggests the refund. The server divides that, and asks if it is more than the lines are worth.
 * @param {Order} order
 */
function linePrices(order) {
  const { items } = order;
  const decimals = decimalsOf(order.total);
  const discounted = items.map(({ total, discount = "0" }) => sum([total, negated(discount)]));
  const [goods, rest] = [sum(discounted), sum([taxIsShippings(order) ? "0" : ownAmount(order, "tax"), negated(ownAmount(order, "discount") || "0")])];
  return items.map(({ tax }, i) => sum([discounted[i], tax, scaled(rest, discounted[i], goods, decimals)]));
}

/**
 * @param {Line[]} lines
 * @param {Order} order
 */
function priceOf(lines, order) {
  const prices = linePrices(order);
  const price = sum(lines.map(({ line, quantity }) => scaled(prices[line - 1], quantity, order.items[line - 1].quantity, decimalsOf(order.total))));
  // Rounding, or earlier goodwill, must not take the suggestion past what is left.
  return isPositive(sum([price, negated(leftToRefund(order))])) ? leftToRefund(order) : price;
}

/** @param {Order} order */
const leftToRefund = (order) => sum([order.total, negated(refunded(order))]);

/**
 * Returns the refunds for the goods, for the shipping and as goodwill.
 * @param {Values} values
 * @param {Order} order
 */
function partsOf(values, order) {
  const [goods, ...others] = ["/refund", "/shippingRefund", "/goodwill"].map((name) => values.fields[name].trim());
  return [goods || priceOf(chosenLines(values, order), order), ...others];
}

/**
 * Each part is a return of its own, so that none is taken for another. The first has the reference.
 * @param {Work} work
 * @param {Order} order
 * @returns {Members[]}
 */
function stepsOf({ values, answer }, order) {
  const { reason, at, method } = fieldMembers(values.fields);
  const [[goods, shipping, goodwill], lines] = [partsOf(values, order), chosenLines(values, order)];
  const returns = [
    ...isZero(goods) && lines.length === 0 ? [] : [{ lines, ...!isZero(goods) && { refund: goods }, ...answer?.members }],
    ...isZero(shipping) ? [] : [{ refund: shipping, for: "shipping" }],
    ...isZero(goodwill) ? [] : [{ refund: goodwill, for: "order" }],
  ];
  const repayment = { step: "repay", amount: sum([goods, shipping, goodwill]), method, at, ...referenceMembers(values.fields["/repaymentReference"], order, "payment") };
  return [
    ...returns.map((members, i) => ({ step: "return", ...members, reason, at, ...i === 0 && referenceMembers(values.fields["/reference"], order, "return") })),
    ...isRepaid(values) ? [repayment] : [],
  ];
}

/**
 * @param {Fields} fields
 * @param {Order} order
 */
function goodsCard(fields, order) {
  const [left, prices] = [leftToReturn(order), linePrices(order)];
  return card("What came back", left.some((units) => units > 0)
    ? quantityRows(fields, order, left, "return", (i) => scaled(prices[i], 1, order.items[i].quantity, decimalsOf(order.items[i].unitPrice)))
    : el("p", { class: "muted" }, "Nothing is with the customer. To take off goods that will not be shipped, use Adjust or Cancel."));
}

/**
 * @param {Fields} fields
 * @param {Order} order
 */
function amountsCard(fields, order) {
  const refundedShipping = order.returns?.filter((earlier) => earlier.for === "shipping").map(({ refund }) => refund) ?? [];
  const shipping = sum([order.shipping, taxIsShippings(order) ? ownAmount(order, "tax") : "0", negated(sum(refundedShipping))]);
  const hasShipping = isPositive(order.shipping);
  return card("Refund",
    el("p", { class: "muted" }, `${money(leftToRefund(order), order.currency)} is left to refund. Each amount includes its tax.`),
    fields.grid("/refund", ...hasShipping ? ["/shippingRefund"] : [], "/goodwill"),
    hasShipping && isPositive(shipping) && button(`Refund the shipping, ${grouped(shipping)}`, () => fields.fill({ "/shippingRefund": shipping })),
    fields.field("/reason"),
    fields.grid("/reference", "/at"));
}

/** @param {Fields} fields */
function repaymentCard(fields) {
  return card("Repayment", fields.choice("/repaid"), fields.text("/repaid") === "yes" && fields.grid("/method", "/repaymentReference"));
}

/**
 * @param {Values} values
 * @param {Order} order
 */
function partsSentence(values, order) {
  const parts = partsOf(values, order);
  if (!parts.every(isAmount) || parts.every(isZero)) return undefined;
  const zero = sum([order.total, negated(order.total)]); // A sum with it has the currency's decimals.
  const named = ["for the goods", "for the shipping", "as goodwill"].flatMap((purpose, i) => isZero(parts[i]) ? [] : `${grouped(sum([zero, parts[i]]))} ${purpose}`);
  const exceedsPaid = isRepaid(values) && isPositive(sum([...parts, negated(order.paid ?? zero)]));
  return el("p", {}, el("strong", {}, `The refund is ${money(sum([zero, ...parts]), order.currency)}: `), `${named.join(", ")}.`,
    exceedsPaid && el("span", { class: "fault" }, ` That is more than the ${grouped(order.paid ?? zero)} that was paid. Has it really gone back?`));
}

/**
 * Shows the tax that the new refunds take back, at each rate.
 * @param {Order} after
 * @param {Order} order
 */
function taxTable(after, order) {
  const parts = after.returns?.slice(order.returns?.length ?? 0).flatMap(({ byRate = [] }) => byRate) ?? [];
  return parts.some(({ taxRate, tax }) => taxRate ?? !isZero(tax)) && table(["Tax rate", "#Refund", "#Tax in it"], [...Map.groupBy(parts, ({ taxRate }) => taxRate)]
    .map(([rate, atRate]) => [rate ? `${rate}%` : "None", sum(atRate.map(({ gross }) => gross)), sum(atRate.map(({ tax }) => tax))]));
}

/**
 * @param {Order} order
 * @param {Work} work
 * @returns {Question}
 */
function askWhatItIsFor(order, { values }) {
  const rates = new Set(order.items.flatMap(({ taxRate }) => taxRate ?? []));
  const [refund] = partsOf(values, order);
  return {
    title: `What is ${money(sum([refund, negated(priceOf(chosenLines(values, order), order))]), order.currency)} of this refund for?`,
    text: "It is not for a line that you chose above, and its tax depends on what it is for.",
    answers: [
      ...isPositive(order.shipping) ? [answerWith("The shipping", { for: "shipping" })] : [],
      answerWith("Goodwill on the whole order", { for: "order" }),
      ...[...rates].map((taxRate) => answerWith(`Goods at ${taxRate}%`, { taxRate })),
    ],
  };
}
