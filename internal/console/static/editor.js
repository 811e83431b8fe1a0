// The forms that write an order's contents: create, edit and amend.

/** @import { Fields } from "./fields.js" */
/** @import { Form } from "./form.js" */
/** @import { Order } from "./types.js" */
/** @import { Row, Texts } from "./values.js" */
/** @import { Work } from "./work.js" */
import { valueChanges } from "./changes.js";
import { toField } from "./dates.js";
import { card, el } from "./dom.js";
import { newKey } from "./js/intention.js";
import { groupLabels, shares } from "./labels.js";
import { isZero } from "./money.js";
import { totalsList } from "./parts.js";
import { changesTable } from "./review.js";
import { blankCells, changed, fieldMembers, filled, metadataOf, orderMembers, pick, rowsOf, same, unlessEmpty, valuesOf } from "./values.js";

/** @type {Form<undefined>} */
export const createForm = {
  step: "create", link: "New order", verb: "Create", scope: "write", buttonLabel: "Create draft", hasItems: true,
  isAllowed: () => true,
  initial() {
    // With an ID of its own, what is typed here can never become two orders.
    const id = `${toField(new Date()).slice(0, 10).replaceAll("-", "")}-${newKey().slice(0, 8)}`;
    return { fields: { "/id": id, ...valuesOf({}).fields }, items: rowsOf([blankCells("items")]), metadata: [] };
  },
  sections: (fields) => contentSections(fields, "/id", "/currency", "/placedAt"),
  summary: () => [],
  preview: (after) => [totalsList(after)],
  members({ base, values }) {
    const members = orderMembers(values);
    return { ...members, id: members.id || base.fields["/id"] };
  },
};

/** @type {Form} */
export const editForm = {
  step: "edit", link: "Edit", verb: "Edit", scope: "write", buttonLabel: "Save", hasItems: true,
  isAllowed: (order) => order.status === "draft",
  initial(order) {
    const values = valuesOf(order);
    // An amount that the lines share is left empty and not sent, so that the server has it follow them.
    for (const name of shares.filter((name) => isShared(values.items, name))) values.fields[`/${name}`] = "";
    return values;
  },
  sections: (fields) => contentSections(fields, "/currency", "/placedAt"),
  check: staleAmounts,
  summary: (work) => [typedChanges(work)],
  preview: (after) => [totalsList(after)],
  members: ({ base, values }) => unlessEmpty(changed(orderMembers(base), orderMembers(values))),
};

/** @type {Form} */
export const amendForm = {
  step: "amend", link: "Amend", verb: "Amend", scope: "write", buttonLabel: "Save",
  isAllowed: () => true,
  initial(order) {
    const { fields, metadata } = valuesOf(order);
    const members = ["customer", "billingAddress", "note", ...isOpen(order) ? ["shippingAddress"] : []];
    return { fields: pick(fields, (pointer) => members.includes(pointer.split("/")[1])), items: [], metadata };
  },
  sections: detailSections,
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

/** @param {Order} order */
export function isOpen({ status }) {
  return status === "draft" || status === "confirmed";
}

/**
 * @param {Fields} fields
 * @param {string[]} firstFields
 */
function contentSections(fields, ...firstFields) {
  return [
    card("Order", fields.grid(...firstFields)),
    card("Items", fields.editableRows("items")),
    card("Charges", fields.grid("/shipping", "/shippingTaxRate", "/tax", "/includedTax", "/discount")),
    ...detailSections(fields),
  ];
}

/** @param {Fields} fields */
function detailSections(fields) {
  return [
    ...Object.entries(groupLabels).map(([member, title]) => fields.has(`/${member}/name`) && card(title, fields.group(member))),
    card("Note and metadata", fields.field("/note"), fields.editableRows("metadata")),
  ];
}

/** @param {Work} work */
export function typedChanges({ base, values }) {
  return changesTable(valueChanges(base, values), "Now", "After saving") || el("p", { class: "muted" }, "You have changed nothing yet.");
}

/**
 * @param {Row[]} items
 * @param {string} name
 */
function isShared(items, name) {
  return items.some(({ cells }) => cells[name].trim() !== "");
}

/**
 * Asks for each tax or discount that was worked out for other quantities or prices. An edit would keep it as it is.
 * @param {Work} work
 */
function staleAmounts({ base, values, typedIn }) {
  /** @type {Texts} */
  const faults = {};
  /** @type {(name: string, was: string, now: string, cause: string) => void} */
  const askIfUntouched = (name, was, now, cause) => {
    if (now === was && !isZero(now) && !typedIn.includes(name)) faults[name] = `${cause} Type the new amount, or type ${now} again if it stays.`;
  };
  /** @param {Row} row */
  const basis = ({ cells }) => [cells.quantity.trim(), cells.unitPrice.trim()];

  const items = filled(values.items);
  for (const row of items.filter((row) => base.items[row.key] && !same(basis(row), basis(base.items[row.key])))) {
    for (const name of shares) askIfUntouched(`/items/${row.key}/${name}`, base.items[row.key].cells[name], row.cells[name], "The line's quantity or price has changed.");
  }
  if (!same(items.map(basis), base.items.map(basis))) {
    for (const name of shares.filter((name) => !isShared(items, name))) {
      askIfUntouched(`/${name}`, base.fields[`/${name}`], values.fields[`/${name}`], "The lines have changed.");
    }
  }
  return faults;
}
