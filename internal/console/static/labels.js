// Every field of every form, by its JSON Pointer. A * stands for any row. Rows of
// "items" can be added and removed, and those of "lines" are the order's own.

/**
 * @typedef {object} FieldSpec
 * @property {string} label
 * @property {"amount" | "quantity" | "rate" | "time" | "code" | "long"} [kind] A code is sent without spaces around it.
 * @property {string} [hint]
 */

/** @type {Record<string, string>} */
export const groupLabels = { customer: "Customer", billingAddress: "Bill to", shippingAddress: "Ship to" };

/** @type {Record<string, string>} */
export const rowNouns = { items: "Line", lines: "Line", metadata: "Metadata" };

/** @param {string} member */
function addressSpecs(member) {
  const labels = {
    name: "Name", company: "Company", line1: "Address line 1", line2: "Address line 2", city: "City",
    region: "Region", postalCode: "Postal code", country: "Country", phone: "Phone",
  };
  return Object.fromEntries(Object.entries(labels).map(([name, label]) => [`/${member}/${name}`, { label }]));
}

/** The amounts of an order that each line may have a share of. */
export const shares = /** @type {const} */ (["tax", "includedTax", "discount"]);

/**
 * @param {string} member
 * @returns {Record<string, FieldSpec>}
 */
function shareSpecs(member) {
  return {
    [`/${member}/*/tax`]: { label: "Tax", kind: "amount" },
    [`/${member}/*/includedTax`]: { label: "Included tax", kind: "amount" },
    [`/${member}/*/discount`]: { label: "Discount", kind: "amount" },
  };
}

/** @type {Record<string, FieldSpec>} */
const specs = {
  "/id": { label: "Order ID", kind: "code" },
  "/currency": { label: "Currency", kind: "code", hint: "Such as GBP" },
  "/placedAt": { label: "Date placed", kind: "time", hint: "Such as 2026-03-01" },
  "/shipping": { label: "Shipping", kind: "amount" },
  "/shippingTaxRate": { label: "Shipping's tax rate, %", kind: "rate" },
  "/tax": { label: "Tax", kind: "amount", hint: "Follows the lines" },
  "/includedTax": { label: "Tax included in the prices", kind: "amount", hint: "Follows the lines" },
  "/discount": { label: "Discount", kind: "amount", hint: "Follows the lines" },
  "/customer/id": { label: "ID" },
  "/customer/name": { label: "Name" },
  "/customer/company": { label: "Company" },
  "/customer/email": { label: "Email" },
  "/customer/phone": { label: "Phone" },
  ...addressSpecs("billingAddress"),
  ...addressSpecs("shippingAddress"),
  "/note": { label: "Note", kind: "long" },
  "/items/*/sku": { label: "SKU" },
  "/items/*/name": { label: "Name" },
  "/items/*/quantity": { label: "Quantity", kind: "quantity" },
  "/items/*/unit": { label: "Unit" },
  "/items/*/unitPrice": { label: "Unit price", kind: "amount" },
  "/items/*/taxRate": { label: "Tax rate, %", kind: "rate" },
  ...shareSpecs("items"),
  "/lines/*/quantity": { label: "Quantity", kind: "quantity" },
  ...shareSpecs("lines"),
  "/metadata/*/name": { label: "Name" },
  "/metadata/*/value": { label: "Value" },
  "/carrier": { label: "Carrier" },
  "/trackingNumber": { label: "Tracking number", kind: "code" },
  "/refund": { label: "Refund", kind: "amount" },
  "/taxRate": { label: "Tax rate of what is not for lines, %", kind: "rate" },
  "/amount": { label: "Amount", kind: "amount" },
  "/method": { label: "Method (optional)", hint: "Such as card or cash" },
  "/reference": { label: "Reference (optional)", kind: "code" },
  "/at": { label: "Date, if not now", kind: "time", hint: "YYYY-MM-DD HH:MM" },
  "/reason": { label: "Reason (optional)", kind: "long" },
};

/**
 * @param {string} pointer
 * @returns {FieldSpec | undefined}
 */
export function specOf(pointer) {
  return specs[pointer.replace(/\/\d+\//, "/*/")];
}

/**
 * Returns the last names of the fields under a pointer, such as "/customer" or "/items/*".
 * @param {string} parent
 */
export function namesUnder(parent) {
  return Object.keys(specs).filter((pointer) => pointer.startsWith(`${parent}/`)).map((pointer) => pointer.slice(parent.length + 1));
}

/**
 * Names a field with its group, or with its line of the order: "Ship to, City" or "Line 3, Quantity".
 * @param {string} pointer
 */
export function fullLabel(pointer) {
  const [, member, index] = pointer.split("/");
  return [member === "lines" ? `Line ${Number(index) + 1}` : groupLabels[member], specOf(pointer)?.label].filter(Boolean).join(", ");
}
