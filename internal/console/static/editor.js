// The forms that write an order's contents: create, edit and amend.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
/** @import { Members, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { valueChanges } from "./changes.js";
import { card, el } from "./dom.js";
import { randomHex } from "./http.js";
import { groupLabels } from "./labels.js";
import { currencyDigits, digitsOf, formatAmount, lineTotal, parseAmount, sum } from "./money.js";
import { totalsList } from "./parts.js";
import { changesTable } from "./review.js";
import { blankCells, changed, fieldMembers, filled, metadataOf, orderMembers, rowsOf, valuesOf } from "./values.js";

/** @type {Form<undefined>} */
export const createForm = {
  name: "new", verb: "Create", scope: "write", buttonLabel: "Create draft",
  isAllowed: () => true,
  initial() {
    // With an ID of its own, what is typed here can never become two orders.
    const id = `${new Date().toISOString().slice(0, 10).replaceAll("-", "")}-${randomHex(4)}`;
    return { fields: { "/id": id, ...valuesOf({}).fields }, items: rowsOf([blankCells("items")]), metadata: [] };
  },
  sections: (fields) => contentSections(fields, "/id", "/currency", "/placedAt"),
  summary: ({ values }) => [totalsOrHint(values)],
  runningTotal: ({ values }) => runningTotal(values),
  members({ base, values }) {
    const members = orderMembers(values);
    return { ...members, id: members.id || base.fields["/id"], total: totalsOf(values)?.total };
  },
};

/** @type {Form} */
export const editForm = {
  name: "edit", verb: "Edit", scope: "write", buttonLabel: "Save",
  isAllowed: (order) => order.status === "draft",
  initial(order) {
    const values = valuesOf(order);
    // An amount that is just the lines' sum is left empty, so that it follows them.
    for (const name of ["tax", "discount"]) {
      const shares = sumOfShares(values, name);
      if (shares !== 0n && shares === parseAmount(values.fields[`/${name}`])) values.fields[`/${name}`] = "";
    }
    return values;
  },
  sections: (fields) => contentSections(fields, "/currency", "/placedAt"),
  summary: (work, order) => [typedChanges(work), totalsOrHint(work.values, order)],
  runningTotal: ({ values }, order) => runningTotal(values, order),
  members({ base, values }, order) {
    const typed = orderMembers(values);
    const members = changed(orderMembers(base), typed);
    // With new lines the server would work out these two itself. The total has it check what the person saw.
    const amounts = members.items && { tax: typed.tax, discount: typed.discount };
    return unlessEmpty(members) && { ...members, ...amounts, total: totalsOf(values, order)?.total };
  },
};

/** @type {Form} */
export const amendForm = {
  name: "amend", verb: "Amend", scope: "write", buttonLabel: "Save",
  isAllowed: () => true,
  initial: (order) => ({ ...valuesOf(order), items: [] }),
  sections: (fields, { status }) => detailSections(fields, status === "draft" || status === "confirmed"),
  summary: (work) => [typedChanges(work)],
  members({ base, values }) {
    const members = changed(fieldMembers(base.fields), fieldMembers(values.fields));
    // The server merges metadata by name, and removes a name whose value is empty.
    const before = metadataOf(base.metadata);
    const removed = Object.fromEntries(Object.keys(before).map((name) => [name, ""]));
    const metadata = changed(before, { ...removed, ...metadataOf(values.metadata) });
    return unlessEmpty({ ...members, ...unlessEmpty(metadata) && { metadata } });
  },
};

/** @param {Members} members */
function unlessEmpty(members) {
  return Object.keys(members).length > 0 ? members : undefined;
}

/**
 * @param {Fields} fields
 * @param {string[]} firstFields
 */
function contentSections(fields, ...firstFields) {
  return [
    card("Order", fields.grid(...firstFields)),
    card("Items", fields.editableRows("items")),
    card("Charges", fields.grid("/shipping", "/tax", "/discount", "/includedTax")),
    ...detailSections(fields, true),
  ];
}

/**
 * @param {Fields} fields
 * @param {boolean} withShippingAddress
 */
function detailSections(fields, withShippingAddress) {
  return [
    ...Object.entries(groupLabels).map(([member, title]) => (member !== "shippingAddress" || withShippingAddress) && card(title, fields.group(member))),
    card("Note and metadata", fields.field("/note"), fields.editableRows("metadata")),
  ];
}

/** @param {Work} work */
function typedChanges({ base, values }) {
  return changesTable(valueChanges(base, values), "Now", "After saving") || el("p", { class: "muted" }, "You have changed nothing yet.");
}

/**
 * @param {Values} values
 * @param {string} name "tax" or "discount".
 */
function sumOfShares({ items }, name) {
  return sum(items.map(({ cells }) => parseAmount(cells[name])));
}

/**
 * Prices what is typed, as the server will. It returns undefined while some of it cannot be read.
 * @param {Values} values
 * @param {Order} [order]
 */
function totalsOf(values, order) {
  const { fields } = values;
  const currency = fields["/currency"].trim().toUpperCase();
  // An order keeps its digits even if its currency has been retired.
  const digits = currency === order?.currency ? digitsOf(order.total) : currencyDigits[currency];
  if (digits === undefined) return undefined;

  const subtotal = sum(filled(values.items).map(({ cells }) => lineTotal(cells.quantity, cells.unitPrice, digits)));
  const [shipping, tax, discount] = ["shipping", "tax", "discount"].map((name) =>
    name === "shipping" || fields[`/${name}`].trim() ? parseAmount(fields[`/${name}`]) : sumOfShares(values, name));
  if (subtotal === undefined || shipping === undefined || tax === undefined || discount === undefined) return undefined;
  /** @param {bigint} amount */
  const unlessZero = (amount) => amount === 0n ? undefined : formatAmount(amount, digits);
  return {
    currency, subtotal: formatAmount(subtotal, digits), shipping: unlessZero(shipping), tax: unlessZero(tax), discount: unlessZero(discount),
    total: formatAmount(subtotal + shipping + tax - discount, digits),
  };
}

/**
 * @param {Values} values
 * @param {Order} [order]
 */
function totalsOrHint(values, order) {
  const totals = totalsOf(values, order);
  return totals ? totalsList(totals) : el("p", { class: "muted" }, "The total shows once the currency, the quantities and the amounts can be read.");
}

/**
 * @param {Values} values
 * @param {Order} [order]
 */
function runningTotal(values, order) {
  const totals = totalsOf(values, order);
  return el("p", {}, "Total ", el("strong", { id: "running-total" }, totals ? `${totals.total} ${totals.currency}` : "–"));
}
