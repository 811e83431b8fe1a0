// The API's shapes, as in openapi.yaml. Amounts are strings, and stay strings.

/**
 * @typedef {object} Item
 * @property {string} sku
 * @property {string} [name]
 * @property {number} quantity
 * @property {string} unitPrice
 * @property {string} total
 * @property {string} [tax]
 * @property {string} [discount]
 */

/** @typedef {{line: number, quantity: number}} Line */
/** @typedef {{number: number, at: string, lines: Line[], carrier?: string, trackingNumber?: string}} Shipment */
/** @typedef {{number: number, at: string, lines?: Line[], refund?: string, reason?: string}} Return */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} status
 * @property {number} revision
 * @property {string} currency
 * @property {Record<string, string>} [customer]
 * @property {string} total
 * @property {number} [itemCount] Only in a list.
 * @property {string} [placedAt]
 * @property {string} createdAt
 * @property {string} updatedAt
 */

/**
 * @typedef {object} Details
 * @property {Item[]} items
 * @property {string} subtotal
 * @property {string} [shipping]
 * @property {string} [tax]
 * @property {string} [includedTax]
 * @property {string} [discount]
 * @property {Record<string, string>} [billingAddress]
 * @property {Record<string, string>} [shippingAddress]
 * @property {Record<string, string>} [metadata]
 * @property {string} [note]
 * @property {Shipment[]} [shipments]
 * @property {Return[]} [returns]
 * @property {string} [cancelReason]
 * @property {string} [erasedAt]
 */

/** @typedef {Summary & Details} Order */

/**
 * @typedef {object} OrderEvent
 * @property {string} type
 * @property {number} revision
 * @property {string} at
 * @property {string} [actor]
 * @property {string} [idempotencyKey]
 * @property {string} [correlationId]
 */

/** @typedef {{owner: string, name: string, scopes: string[]}} Caller */
/** @typedef {{detail: string, pointer?: string, parameter?: string}} Fault */

/**
 * The members of any answer, success or problem.
 * @typedef {object} Body
 * @property {Order} [order]
 * @property {Summary[]} [orders]
 * @property {OrderEvent[]} [events]
 * @property {string} [nextCursor]
 * @property {{state: string, response?: {body: Body}}} [request]
 * @property {string} [owner]
 * @property {Blob} [file] An export.
 * @property {string} [error]
 * @property {string} [cause]
 * @property {string} [detail]
 * @property {boolean} [retryable]
 * @property {Fault[]} [errors]
 */

export {};
