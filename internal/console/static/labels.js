// Every field of every form, by its JSON Pointer. A * stands for any row.

/**
 * @typedef {object} FieldSpec
 * @property {string} label
 * @property {"amount" | "quantity" | "code" | "long"} [kind] A code is sent without spaces around it.
 * @property {string} [hint]
 */

/** @type {Record<string, string>} */
export const groupLabels = { customer: "Customer", billingAddress: "Bill to", shippingAddress: "Ship to" };

/** @type {Record<string, string>} */
export const rowNouns = { items: "Line", metadata: "Metadata" };

/** @param {string} member */
function addressSpecs(member) {
  const labels = {
    name: "Name", company: "Company", line1: "Address line 1", line2: "Address line 2", city: "City",
    region: "Region", postalCode: "Postal code", country: "Country", phone: "Phone",
  };
  return Object.fromEntries(Object.entries(labels).map(([name, label]) => [`/${member}/${name}`, { label }]));
}

/** @type {Record<string, FieldSpec>} */
const specs = {
  "/id": { label: "Order ID", kind: "code" },
  "/currency": { label: "Currency", kind: "code", hint: "Such as GBP" },
  "/placedAt": { label: "Date placed", kind: "code", hint: "Such as 2026-03-01" },
  "/shipping": { label: "Shipping", kind: "amount" },
  "/tax": { label: "Tax", kind: "amount", hint: "The lines' sum" },
  "/discount": { label: "Discount", kind: "amount", hint: "The lines' sum" },
  "/includedTax": { label: "Tax included in the prices", kind: "amount" },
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
  "/items/*/unitPrice": { label: "Unit price", kind: "amount" },
  "/items/*/tax": { label: "Tax", kind: "amount" },
  "/items/*/discount": { label: "Discount", kind: "amount" },
  "/metadata/*/name": { label: "Name" },
  "/metadata/*/value": { label: "Value" },
  "/carrier": { label: "Carrier" },
  "/trackingNumber": { label: "Tracking number", kind: "code" },
  "/refund": { label: "Refund", kind: "amount" },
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
 * Names a field that is not in a row, with its group: "Ship to, City".
 * @param {string} pointer
 */
export function fullLabel(pointer) {
  return [groupLabels[pointer.split("/")[1]], specOf(pointer)?.label].filter(Boolean).join(", ");
}
