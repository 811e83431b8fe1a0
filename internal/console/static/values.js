// An order as a form holds it: every value is text, named by its JSON Pointer.

/** @import { Order } from "./types.js" */

/** @typedef {Record<string, string>} Row */
/** @typedef {{fields: Row, items: Row[], metadata: Row[]}} Values */

/** @type {Record<string, string>} */
export const labels = {
  "/id": "Order ID",
  "/currency": "Currency",
  "/customer/id": "Customer ID",
  "/customer/name": "Customer name",
  "/customer/email": "Email",
  "/shippingAddress/name": "Recipient",
  "/shippingAddress/line1": "Address line 1",
  "/shippingAddress/line2": "Address line 2",
  "/shippingAddress/city": "City",
  "/shippingAddress/region": "Region",
  "/shippingAddress/postalCode": "Postal code",
  "/shippingAddress/country": "Country",
  "/shipping": "Shipping",
  "/tax": "Tax",
  "/discount": "Discount",
  "/note": "Note",
};

/** @param {string} member */
export function pointersUnder(member) {
  return Object.keys(labels).filter((pointer) => pointer.startsWith(`/${member}/`));
}

/** @param {string} pointer */
const lastName = (pointer) => pointer.slice(pointer.lastIndexOf("/") + 1);

/**
 * @param {Partial<Order>} order
 * @returns {Values}
 */
export function valuesOf({ id, currency, shipping, tax, discount, note, customer, shippingAddress, items = [], metadata = {} }) {
  /** @type {Row} */
  const fields = {};
  for (const [name, value] of Object.entries({ id, currency, shipping, tax, discount, note })) fields[`/${name}`] = value ?? "";
  for (const [name, object] of Object.entries({ customer, shippingAddress })) {
    for (const pointer of pointersUnder(name)) fields[pointer] = object?.[lastName(pointer)] ?? "";
  }
  return {
    fields,
    items: items.map(({ sku, name = "", quantity, unitPrice }) => ({ sku, name, quantity: String(quantity), unitPrice })),
    metadata: Object.entries(metadata).map(([name, value]) => ({ name, value })),
  };
}

/**
 * The members to send. The server takes "" for absent, and is the judge of the rest.
 * @param {Values} values
 */
export function membersOf({ fields, items, metadata }) {
  /** @param {string} member */
  const object = (member) => Object.fromEntries(pointersUnder(member).map((pointer) => [lastName(pointer), fields[pointer]]));
  return {
    ...Object.fromEntries(["id", "currency", "shipping", "tax", "discount"].map((name) => [name, fields[`/${name}`].trim()])),
    customer: object("customer"),
    shippingAddress: object("shippingAddress"),
    items: items.map(({ sku = "", name = "", quantity = "", unitPrice = "" }) =>
      ({ sku, name, quantity: /^\s*\d{1,9}\s*$/.test(quantity) ? Number(quantity) : 0, unitPrice: unitPrice.trim() })),
    note: fields["/note"],
    metadata: Object.fromEntries(metadata.map(({ name = "", value = "" }) => [name, value])),
  };
}

/**
 * @template T
 * @param {T} a
 * @param {T} b
 */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Only what the person changed, so that an edit replaces nothing else.
 * @param {Values} before
 * @param {Values} after
 */
export function changedMembers(before, after) {
  const old = new Map(Object.entries(membersOf(before)));
  return Object.fromEntries(Object.entries(membersOf(after)).filter(([name, value]) => !same(value, old.get(name))));
}

/**
 * Keeps what the person changed, and takes the rest from the order as it is now.
 * @param {Values} reviewed
 * @param {Values} typed
 * @param {Values} current
 * @returns {{values: Values, clashes: string[]}} Clashes are what both have changed.
 */
export function rebase(reviewed, typed, current) {
  /** @type {string[]} */
  const clashes = [];
  /**
   * @template T
   * @param {string} label
   * @param {(values: Values) => T} part
   */
  function choose(label, part) {
    if (same(part(typed), part(reviewed))) return part(current);
    if (!same(part(current), part(reviewed)) && !same(part(current), part(typed))) clashes.push(label);
    return part(typed);
  }
  const fields = Object.fromEntries(Object.entries(labels).map(([pointer, label]) => [pointer, choose(label, (v) => v.fields[pointer])]));
  return { values: { fields, items: choose("Items", (v) => v.items), metadata: choose("Metadata", (v) => v.metadata) }, clashes };
}
