// Every field of every form, by its JSON Pointer. A * stands for any row. Rows of
// "items" can be added and removed, and those of "lines" are the order's own.

/**
 * @typedef {object} FieldSpec
 * @property {string} label
 * @property {Kind} [kind]
 * @property {string} [hint]
 * @property {Record<string, string>} [options] For a choice, what each value is called.
 */

/**
 * A code is sent without spaces around it. A discount is an amount or a percentage. A tick is "yes" or empty.
 * @typedef {"amount" | "discount" | "quantity" | "rate" | "time" | "code" | "email" | "phone" | "long" | "choice" | "tick"} Kind
 */

/** @type {Record<string, string>} */
export const groupLabels = { customer: "Customer", billingAddress: "Bill to", shippingAddress: "Ship to" };

/** @type {Record<string, string>} */
export const rowNouns = { items: "Line", lines: "Line", metadata: "Metadata" };

/**
 * @param {string} member
 * @returns {Record<string, FieldSpec>}
 */
function addressSpecs(member) {
  const labels = {
    name: "Name", company: "Company", line1: "Address line 1", line2: "Address line 2", city: "City",
    region: "Region", postalCode: "Postal code", country: "Country",
  };
  return {
    ...Object.fromEntries(Object.entries(labels).map(([name, label]) => [`/${member}/${name}`, { label }])),
    [`/${member}/phone`]: { label: "Phone", kind: "phone" },
  };
}

/** The amounts of an order that each line may have a part of. */
export const sharedAmounts = /** @type {const} */ (["tax", "includedTax", "discount"]);

/** A form shows only the part of each that belongs to no line, so that typing a line's never replaces it. */
export const ownPart = { tax: "/ownTax", includedTax: "/ownIncludedTax", discount: "/ownDiscount" };

/**
 * @param {string} member
 * @returns {Record<string, FieldSpec>}
 */
function lineAmountSpecs(member) {
  return {
    [`/${member}/*/tax`]: { label: "Tax", kind: "amount" },
    [`/${member}/*/includedTax`]: { label: "Included tax", kind: "amount" },
    [`/${member}/*/discount`]: { label: "Discount", kind: "discount" },
    [`/${member}/*/taxRate`]: { label: "Tax rate, %", kind: "rate" },
  };
}

/** @type {Record<string, FieldSpec>} */
const specs = {
  "/id": { label: "Order ID", kind: "code" },
  "/currency": { label: "Currency", kind: "code", hint: "Such as GBP" },
  "/placedAt": { label: "Date placed", kind: "time", hint: "Such as 2026-03-01" },
  "/shipping": { label: "Shipping", kind: "amount" },
  "/shippingTaxRate": { label: "Shipping's tax rate, %", kind: "rate" },
  "/calculateTax": { label: "Tax", kind: "choice", options: { included: "The prices include tax", added: "Tax is added to the prices", typed: "The tax is typed by hand" } },
  "/tax": { label: "Tax", kind: "amount" },
  "/includedTax": { label: "Tax included in the prices", kind: "amount" },
  "/discount": { label: "Discount", kind: "amount" },
  "/ownTax": { label: "Tax, besides the lines'", kind: "amount" },
  "/ownIncludedTax": { label: "Included tax, besides the lines'", kind: "amount" },
  "/ownDiscount": { label: "Discount, besides the lines'", kind: "discount", hint: "Such as 5.00 or 10%" },
  "/customer/id": { label: "ID" },
  "/customer/name": { label: "Name" },
  "/customer/company": { label: "Company" },
  "/customer/email": { label: "Email", kind: "email" },
  "/customer/phone": { label: "Phone", kind: "phone" },
  ...addressSpecs("billingAddress"),
  ...addressSpecs("shippingAddress"),
  "/note": { label: "Note", kind: "long" },
  "/items/*/sku": { label: "SKU" },
  "/items/*/name": { label: "Name" },
  "/items/*/quantity": { label: "Quantity", kind: "quantity" },
  "/items/*/unit": { label: "Unit" },
  "/items/*/unitPrice": { label: "Unit price", kind: "amount" },
  ...lineAmountSpecs("items"),
  "/lines/*/quantity": { label: "Quantity", kind: "quantity" },
  ...lineAmountSpecs("lines"),
  "/metadata/*/name": { label: "Name" },
  "/metadata/*/value": { label: "Value" },
  "/carrier": { label: "Carrier" },
  "/trackingNumber": { label: "Tracking number", kind: "code" },
  "/refund": { label: "For the goods", kind: "amount", hint: "Their price" },
  "/shippingRefund": { label: "For the shipping", kind: "amount" },
  "/goodwill": { label: "Goodwill", kind: "amount" },
  "/repaid": { label: "Has the money gone back?", kind: "choice", options: { no: "Not yet", yes: "Yes, record the repayment too" } },
  "/repaymentReference": { label: "Bank's reference (optional)", kind: "code" },
  "/keepBillingAddress": { label: "Keep the billing address, because an invoice must show it", kind: "tick" },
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
 * Returns a choice as it is called, and any other text as it is.
 * @param {string} pointer
 * @param {string} text
 */
export function shownText(pointer, text) {
  return specOf(pointer)?.options?.[text] ?? text;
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
