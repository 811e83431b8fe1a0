// The form that changes what was agreed. An amount that is left empty is the server's to keep or to scale.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Item, Order } from "./types.js" */
import { inUnits, productOf, valueChanges } from "./changes.js";
import { card, el } from "./dom.js";
import { shares } from "./labels.js";
import { moneyAfter } from "./parts.js";
import { changesTable } from "./review.js";
import { shippedUnits } from "./shipping.js";
import { blankFields, changed, fieldMembers, itemMembers, lineMembers, onlyFields, pick, valuesOf } from "./values.js";

const charges = /** @type {const} */ (["shipping", "shippingTaxRate", ...shares]);

/** @type {Form} */
export const adjustForm = {
  step: "adjust", link: "Adjust…", verb: "Adjust", scope: "write", buttonLabel: "Record the adjustment", hasItems: true, waitsForPreview: true,
  isAllowed: ({ status }) => status === "confirmed" || status === "fulfilled",
  initial: ({ items }) => onlyFields({
    ...Object.fromEntries(items.flatMap((item, i) =>
      [[`/lines/${i}/quantity`, String(item.quantity)], ...amountsOf(item).map((name) => [`/lines/${i}/${name}`, ""])])),
    ...blankFields(...charges.map((name) => `/${name}`), "/at"),
  }),
  sections: (fields, order) => [
    card("Lines",
      el("p", { class: "muted" }, "A line's tax and discount follow its quantity, unless you type them. To remove a line, make its quantity 0. To lower its price, give it a discount."),
      agreedRows(fields, order)),
    card("New lines", fields.editableRows("items")),
    card("Charges", el("div", { class: "grid" }, ...charges.map((name) => fields.field(`/${name}`, hintOf(order[name]))), fields.field("/at"))),
  ],
  summary: () => [],
  preview: (after, order) => [
    changesTable(valueChanges(valuesOf(order), valuesOf(after)), "Now", "Afterwards") || el("p", { class: "muted" }, "You have changed nothing yet."),
    ...moneyAfter(after, order),
  ],
  members({ base, values }) {
    const typed = pick(changed(base.fields, values.fields), (pointer) => values.fields[pointer].trim() !== "");
    const [{ at, ...amounts }, lines, add] = [fieldMembers(typed), lineMembers(typed), itemMembers(values.items)];
    const members = { ...amounts, ...lines.length > 0 && { lines }, ...add.length > 0 && { add } };
    return Object.keys(members).length > 0 ? { ...members, at } : undefined;
  },
};

/**
 * A line has a tax or an included tax, and never both.
 * @param {Item} item
 * @returns {(typeof shares)[number][]}
 */
const amountsOf = (item) => [item.includedTax ? "includedTax" : "tax", "discount"];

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
    return [
      el("p", { class: "product" }, productOf(item)),
      el("p", { class: "left muted" }, `${inUnits(item.quantity, item)} at ${item.unitPrice}, ${shipped[i]} shipped`),
      fields.field(`/lines/${i}/quantity`, `Now ${item.quantity}`),
      ...amountsOf(item).map((name) => fields.field(`/lines/${i}/${name}`, hintOf(item[name]))),
    ];
  });
  rows.classList.add("agreed");
  return rows;
}
