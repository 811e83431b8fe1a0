// The forms that write a draft: create and edit.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
/** @import { Members, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { valueChanges } from "./changes.js";
import { toField } from "./dates.js";
import { itemsToSend, orderDiscount, typedLines } from "./discounts.js";
import { card, el } from "./dom.js";
import { newKey } from "./js/intention.js";
import { groupLabels, ownPart, sharedAmounts } from "./labels.js";
import { decimalsIn, sum } from "./money.js";
import { totalsList } from "./parts.js";
import { changesTable } from "./review.js";
import { askAboutOutdatedAmounts, askHowRatesApply, isCalculated, itemColumns, noteBasis, ownAmount, taxChoice, taxChoiceOf, typedRates } from "./tax.js";
import { blankCells, changed, fieldMembers, metadataOf, rowsOf, unlessEmpty, valuesOf } from "./values.js";

/** @type {Form<undefined>} */
export const createForm = {
  step: "create", link: "New order", verb: "Create", scope: "write", buttonLabel: "Create draft", hasItems: true,
  isAllowed: () => true,
  initial() {
    // With an ID of its own, what is typed here can never become two orders.
    const id = `${toField(new Date()).slice(0, 10).replaceAll("-", "")}-${newKey().slice(0, 8)}`;
    return { fields: { "/id": id, ...draftValues(undefined).fields }, items: rowsOf([blankCells("items")]), metadata: [] };
  },
  sections: (fields) => contentSections(fields, undefined, "/id", "/currency", "/placedAt"),
  ask: askHowRatesApply,
  summary: () => [],
  preview: (after) => [totalsList(after)],
  members({ base, values }) {
    const { id, calculateTax, ...members } = draftMembers(values);
    return { ...members, id: id || base.fields["/id"], ...typedRates(values).length > 0 && { calculateTax } };
  },
};

/** @type {Form} */
export const editForm = {
  step: "edit", link: "Edit", verb: "Edit", scope: "write", buttonLabel: "Save", hasItems: true,
  isAllowed: (order) => order.status === "draft",
  initial: draftValues,
  sections: (fields, order) => contentSections(fields, order, "/currency", "/placedAt"),
  onType: noteBasis,
  ask: (work, order) => askHowRatesApply(work) ?? askAboutOutdatedAmounts(work, order),
  summary: (work) => [typedChanges(work)],
  preview: (after) => [totalsList(after)],
  members({ base, values }) {
    const typed = draftMembers(values);
    const members = changed(draftMembers(base), typed);
    // With new lines, the server would let their amounts replace one that is not sent.
    for (const name of sharedAmounts.filter((name) => members.items && typed[name])) members[name] = typed[name];
    return unlessEmpty(members);
  },
};

/**
 * Leaves out the tax that the server works out, and the lines' parts of the order's amounts.
 * @param {Order | undefined} order
 * @returns {Values}
 */
function draftValues(order) {
  const values = valuesOf(order ?? {});
  values.fields["/calculateTax"] = order ? taxChoiceOf(order) : "";
  for (const name of sharedAmounts) {
    const isTyped = order && (name === "discount" || !order.calculateTax);
    delete values.fields[`/${name}`];
    values.fields[ownPart[name]] = isTyped ? ownAmount(order, name) : "";
    for (const { cells } of isTyped ? [] : values.items) cells[name] = "";
  }
  return values;
}

/**
 * An amount of the order is empty if it is only the sum of its lines'.
 * @param {Values} values
 * @returns {Members}
 */
function draftMembers({ fields, items, metadata }) {
  const { ownTax, ownIncludedTax, ownDiscount, calculateTax, ...members } = fieldMembers(fields);
  const [decimals, calculates] = [decimalsIn(fields["/currency"]), isCalculated(fields["/calculateTax"])];
  /** @type {(own: Members[string], name: string) => string} */
  const taxWith = (own, name) => own && !calculates ? sum([String(own), ...items.map(({ cells }) => cells[name])]) : "";
  return {
    ...members,
    items: itemsToSend(items, decimals, calculates),
    metadata: metadataOf(metadata),
    calculateTax: calculates ? calculateTax : "",
    tax: taxWith(ownTax, "tax"),
    includedTax: taxWith(ownIncludedTax, "includedTax"),
    discount: ownDiscount && orderDiscount(String(ownDiscount), typedLines(items), decimals),
  };
}

/**
 * @param {Fields} fields
 * @param {Order | undefined} order
 * @param {string[]} firstFields
 */
function contentSections(fields, order, ...firstFields) {
  const typedTax = fields.text("/calculateTax") === "typed" ? [ownPart.tax, ownPart.includedTax] : [];
  return [
    card("Order", fields.grid(...firstFields)),
    card("Items", fields.editableRows("items", itemColumns(fields))),
    card("Charges", fields.grid("/shipping", "/shippingTaxRate", ownPart.discount, ...typedTax), taxChoice(fields, order)),
    ...detailSections(fields),
  ];
}

/** @param {Fields} fields */
export function detailSections(fields) {
  return [
    ...Object.entries(groupLabels).map(([member, title]) => fields.has(`/${member}/name`) && card(title, fields.group(member))),
    card("Note and metadata", fields.field("/note"), fields.editableRows("metadata")),
  ];
}

/** @param {Work} work */
export function typedChanges({ base, values }) {
  return changesTable(valueChanges(base, values), "Now", "After saving") || el("p", { class: "muted" }, "You have changed nothing yet.");
}
