// Short names for the API's shapes, which are generated from openapi.yaml. Amounts are strings, and stay strings.

/** @import { Schemas } from "./js/onceward.js" */

/** @typedef {Schemas["Order"]} Order */
/** @typedef {Schemas["OrderSummary"]} Summary */
/** @typedef {Schemas["Item"]} Item */
/** @typedef {Schemas["Line"]} Line */
/** @typedef {Schemas["Shipment"]} Shipment */
/** @typedef {Schemas["Return"]} Return */
/** @typedef {Schemas["Payment"]} Payment */
/** @typedef {Schemas["Reversal"]} Reversal */
/** @typedef {Schemas["Event"]} OrderEvent */
/** @typedef {Schemas["Entry"]} Entry */
/** @typedef {Schemas["Total"]} Total */
/** @typedef {Schemas["Caller"]} Caller */

/** @typedef {Pick<Order, "revision" | "updatedAt">} Version After a loss of data, the number alone could name two. */

export {};
