// The API's shapes, as in openapi.yaml. Amounts are strings, and stay strings.

/**
 * @typedef {object} Item
 * @property {string} sku
 * @property {string} [name]
 * @property {number} quantity
 * @property {string} unitPrice
 * @property {string} total
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} status
 * @property {number} revision
 * @property {string} currency
 * @property {Record<string, string>} [customer]
 * @property {string} total
 * @property {number} [itemCount] Only in a list.
 * @property {string} createdAt
 * @property {string} updatedAt
 */

/**
 * @typedef {object} Details
 * @property {Item[]} items
 * @property {string} subtotal
 * @property {string} [shipping]
 * @property {string} [tax]
 * @property {string} [discount]
 * @property {Record<string, string>} [shippingAddress]
 * @property {Record<string, string>} [metadata]
 * @property {string} [note]
 * @property {string} [cancelReason]
 */

/** @typedef {Summary & Details} Order */

/**
 * @typedef {object} OrderEvent
 * @property {string} type
 * @property {number} revision
 * @property {string} at
 * @property {string} [idempotencyKey]
 * @property {string} [correlationId]
 */

/** @typedef {{detail: string, pointer?: string}} Fault */

/**
 * The members of any answer, success or problem.
 * @typedef {object} Body
 * @property {Order} [order]
 * @property {Summary[]} [orders]
 * @property {OrderEvent[]} [events]
 * @property {string} [nextCursor]
 * @property {{state: string, response?: {body: Body}}} [request]
 * @property {string} [error]
 * @property {string} [title]
 * @property {string} [detail]
 * @property {boolean} [retryable]
 * @property {Fault[]} [errors]
 */

export {};
