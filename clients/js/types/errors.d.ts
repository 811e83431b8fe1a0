/** @import { Intention } from "./intention.js" */
/** @typedef {import("./api.js").components["schemas"]["Problem"]} Problem */
/** The server's final answer is no. This attempt changed nothing. */
export class Refused extends Error {
    /**
     * @param {number} status
     * @param {Pick<Problem, "error" | "detail"> & Partial<Problem>} problem
     */
    constructor(status: number, problem: Pick<Problem, "error" | "detail"> & Partial<Problem>);
    /**
     * For a stale revision, the names of the members that differ from the reviewed order.
     * @type {string[] | undefined}
     */
    changed: string[] | undefined;
    /** What to branch on, such as "order_changed". */
    code: string;
    status: number;
    /** Each has a `code` if the server asks a question. */
    errors: {
        detail: string;
        pointer?: string;
        header?: string;
        parameter?: string;
        code?: string;
    }[];
    /** In a list of steps, the index of the one that was refused. */
    step: number | undefined;
    /** The order as it is now, in a conflict. */
    order: {
        id: import("./api.js").components["schemas"]["OrderID"];
        status: import("./api.js").components["schemas"]["Status"];
        revision: import("./api.js").components["schemas"]["Revision"];
        currency: import("./api.js").components["schemas"]["Currency"];
        customer?: import("./api.js").components["schemas"]["Customer"];
        shippingAddress?: import("./api.js").components["schemas"]["Address"];
        items: import("./api.js").components["schemas"]["Item"][];
        subtotal: import("./api.js").components["schemas"]["Amount"];
        shipping?: import("./api.js").components["schemas"]["Amount"];
        tax?: import("./api.js").components["schemas"]["Amount"];
        discount?: import("./api.js").components["schemas"]["Amount"];
        total: import("./api.js").components["schemas"]["Amount"];
        note?: string;
        metadata?: {
            [key: string]: string;
        };
        cancelReason?: string;
        billingAddress?: import("./api.js").components["schemas"]["Address"];
        includedTax?: import("./api.js").components["schemas"]["Amount"];
        placedAt?: string;
        shipments?: import("./api.js").components["schemas"]["Shipment"][];
        returns?: import("./api.js").components["schemas"]["Return"][];
        shippingTaxRate?: import("./api.js").components["schemas"]["Rate"];
        calculateTax?: string;
        payments?: import("./api.js").components["schemas"]["Payment"][];
        paid?: import("./api.js").components["schemas"]["Amount"];
        balance?: import("./api.js").components["schemas"]["Amount"];
        reversals?: import("./api.js").components["schemas"]["Reversal"][];
        erasedAt?: string;
        createdAt: string;
        updatedAt: string;
    } | undefined;
    /** In "cursor_expired", where to go on from. If it is undefined, go on from the start. */
    resumeCursor: string | undefined;
    problem: Pick<{
        type: string;
        title: string;
        status: number;
        detail: string;
        error: string;
        retryable: boolean;
        correlationId: string;
        errors?: import("./api.js").components["schemas"]["Fault"][];
        step?: number;
        cause?: string;
        resumeCursor?: string;
        original?: import("./api.js").components["schemas"]["OriginalRequest"];
        request?: import("./api.js").components["schemas"]["KeyedRequest"];
        order?: import("./api.js").components["schemas"]["Order"];
    }, "detail" | "error"> & Partial<{
        type: string;
        title: string;
        status: number;
        detail: string;
        error: string;
        retryable: boolean;
        correlationId: string;
        errors?: import("./api.js").components["schemas"]["Fault"][];
        step?: number;
        cause?: string;
        resumeCursor?: string;
        original?: import("./api.js").components["schemas"]["OriginalRequest"];
        request?: import("./api.js").components["schemas"]["KeyedRequest"];
        order?: import("./api.js").components["schemas"]["Order"];
    }>;
}
/** No final answer came in time. A read that fails so has changed nothing. */
export class Unavailable extends Error {
}
/** A write may or may not have taken effect. Pass its intention to `resume` or `giveUp`, in any process. */
export class OutcomeUnknown extends Error {
    /**
     * @param {Intention} intention
     * @param {unknown} cause
     */
    constructor(intention: Intention, cause: unknown);
    intention: Intention;
}
export type Problem = import("./api.js").components["schemas"]["Problem"];
import type { Intention } from "./intention.js";
