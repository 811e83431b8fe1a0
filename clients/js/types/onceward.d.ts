export class Onceward {
    /**
     * @param {object} settings
     * @param {string | URL} settings.url
     * @param {string} [settings.token]
     * @param {number} [settings.patienceMs] How long a call is retried. 0 makes one attempt.
     */
    constructor({ url, token, patienceMs }: {
        url: string | URL;
        token?: string | undefined;
        patienceMs?: number | undefined;
    });
    /**
     * @param {Omit<Schemas["NewOrder"], "steps"> & {steps?: Step[]} & WriteOptions} body
     * @param {WriteOptions} [options]
     */
    create(body: Omit<Schemas["NewOrder"], "steps"> & {
        steps?: Step[];
    } & WriteOptions, options?: WriteOptions): Promise<{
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
    }>;
    /** @type {Decision<"OrderEdit">} */
    edit: Decision<"OrderEdit">;
    /** @type {BareDecision<"Step">} */
    confirm: BareDecision<"Step">;
    /** @type {BareDecision<"Cancellation">} */
    cancel: BareDecision<"Cancellation">;
    /** @type {Decision<"Amendment">} */
    amend: Decision<"Amendment">;
    /** @type {Decision<"Adjustment">} */
    adjust: Decision<"Adjustment">;
    /** @type {BareDecision<"Step">} */
    reopen: BareDecision<"Step">;
    /** @type {BareDecision<"Step">} */
    fulfill: BareDecision<"Step">;
    /** @type {BareDecision<"Erasure">} */
    erase: BareDecision<"Erasure">;
    /** @type {Fact<"NewShipment">} */
    ship: Fact<"NewShipment">;
    /** @type {Fact<"NewReturn">} */
    return: Fact<"NewReturn">;
    /** @type {Fact<"NewPayment">} */
    pay: Fact<"NewPayment">;
    /** @type {Fact<"NewPayment">} */
    repay: Fact<"NewPayment">;
    /** @type {Correction<"ShipmentAmendment">} */
    amendShipment: Correction<"ShipmentAmendment">;
    /** @type {Correction<"NewReversal">} */
    reverseShipment: Correction<"NewReversal">;
    /** @type {Correction<"NewReversal">} */
    reverseReturn: Correction<"NewReversal">;
    /** @type {Correction<"NewReversal">} */
    reversePayment: Correction<"NewReversal">;
    /**
     * Takes several steps in one request. All of them take effect, or none.
     * With an ID, each must be a fact with a reference, and it is a success if all are there already.
     * @param {Reviewed | ID} order
     * @param {Step[]} steps
     * @param {WriteOptions} [options]
     */
    steps(order: Reviewed | ID, steps: Step[], options?: WriteOptions): Promise<{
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
    }>;
    /**
     * Takes any step by its name in the API, such as "confirm" or "payments/1/reverse".
     * @param {string} name
     * @param {Reviewed | ID} order
     * @param {object} [body]
     * @param {WriteOptions} [options]
     */
    step(name: string, order: Reviewed | ID, body?: object, options?: WriteOptions): Promise<{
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
    }>;
    /**
     * Sends an intention of unknown outcome again.
     * @param {Intention} intention
     * @param {SendOptions} [options]
     */
    resume(intention: Intention, options?: SendOptions): Promise<{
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
    }>;
    /**
     * Makes sure that an intention never takes effect, and returns null. If it already has, it returns its order.
     * @param {Intention} intention
     * @param {SendOptions} [options]
     */
    giveUp(intention: Intention, options?: SendOptions): Promise<{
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
    } | null>;
    /**
     * @param {ID} id
     * @param {Options & {revision?: number}} [options] With a revision, it returns the order as it stood then.
     */
    get(id: ID, { revision, ...options }?: Options & {
        revision?: number;
    }): Promise<{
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
    }>;
    /**
     * Yields the summary of every order that passes the filters, the newest first. `limit` is the size of a page.
     * @param {Query<"listOrders">} [query]
     */
    list(query?: Query<"listOrders">): AsyncGenerator<{
        id: import("./api.js").components["schemas"]["OrderID"];
        status: import("./api.js").components["schemas"]["Status"];
        revision: import("./api.js").components["schemas"]["Revision"];
        currency: import("./api.js").components["schemas"]["Currency"];
        customer?: import("./api.js").components["schemas"]["Customer"];
        total: import("./api.js").components["schemas"]["Amount"];
        paid?: import("./api.js").components["schemas"]["Amount"];
        balance?: import("./api.js").components["schemas"]["Amount"];
        itemCount: number;
        placedAt?: string;
        order?: import("./api.js").components["schemas"]["Order"];
        createdAt: string;
        updatedAt: string;
    }, void, unknown>;
    /**
     * Returns one page of the list, with its `nextCursor`.
     * @param {Query<"listOrders">} [query]
     * @returns {Promise<Schemas["OrderPage"]>}
     */
    page(query?: Query<"listOrders">): Promise<Schemas["OrderPage"]>;
    /**
     * Yields the ledger's entries, the oldest first.
     * @param {Query<"listEntries">} [query]
     */
    ledger(query?: Query<"listEntries">): AsyncGenerator<{
        at: string;
        recordedAt: string;
        type: import("./api.js").components["schemas"]["EventType"];
        orderId: import("./api.js").components["schemas"]["OrderID"];
        revision: import("./api.js").components["schemas"]["Revision"];
        currency: import("./api.js").components["schemas"]["Currency"];
        country?: string;
        taxRate?: import("./api.js").components["schemas"]["Rate"];
        net: import("./api.js").components["schemas"]["Amount"];
        tax: import("./api.js").components["schemas"]["Amount"];
        gross: import("./api.js").components["schemas"]["Amount"];
        paid: import("./api.js").components["schemas"]["Amount"];
        reference?: string;
        method?: string;
    }, void, unknown>;
    /**
     * Returns one page of the ledger, with its `nextCursor`.
     * @param {Query<"listEntries">} [query]
     * @returns {Promise<Schemas["EntryPage"]>}
     */
    ledgerPage(query?: Query<"listEntries">): Promise<Schemas["EntryPage"]>;
    /** @param {Query<"getTotals">} [query] */
    totals(query?: Query<"getTotals">): Promise<{
        period?: string;
        currency: import("./api.js").components["schemas"]["Currency"];
        country?: string;
        taxRate?: import("./api.js").components["schemas"]["Rate"];
        net: import("./api.js").components["schemas"]["Amount"];
        tax: import("./api.js").components["schemas"]["Amount"];
        gross: import("./api.js").components["schemas"]["Amount"];
        paid: import("./api.js").components["schemas"]["Amount"];
    }[]>;
    /**
     * @param {`${"orders" | "ledger"}.${"csv" | "xlsx"}`} file
     * @param {Query<"exportOrders"> | Query<"exportLedger">} [query]
     */
    export(file: `${"orders" | "ledger"}.${"csv" | "xlsx"}`, query?: Query<"exportOrders"> | Query<"exportLedger">): Promise<Blob>;
    /**
     * Yields the events that there are now, the oldest first.
     * @param {Query<"listEvents">} [query]
     */
    events(query?: Query<"listEvents">): AsyncGenerator<{
        id: string;
        type: import("./api.js").components["schemas"]["EventType"];
        orderId: import("./api.js").components["schemas"]["OrderID"];
        revision: import("./api.js").components["schemas"]["Revision"];
        status: import("./api.js").components["schemas"]["Status"];
        at: string;
        occurredAt?: string;
        idempotencyKey?: string;
        correlationId?: string;
        actor?: string;
        order?: import("./api.js").components["schemas"]["Order"];
    }, void, unknown>;
    /**
     * Yields every event as it comes, until the signal is aborted. It waits out a server that is down.
     * Store an event's cursor once you have handled it. Resuming from one may repeat events, and never skips one.
     * @param {Omit<Query<"listEvents">, "wait">} [query]
     */
    follow({ cursor, signal, correlationId, ...query }?: Omit<Query<"listEvents">, "wait">): AsyncGenerator<{
        event: {
            id: string;
            type: import("./api.js").components["schemas"]["EventType"];
            orderId: import("./api.js").components["schemas"]["OrderID"];
            revision: import("./api.js").components["schemas"]["Revision"];
            status: import("./api.js").components["schemas"]["Status"];
            at: string;
            occurredAt?: string;
            idempotencyKey?: string;
            correlationId?: string;
            actor?: string;
            order?: import("./api.js").components["schemas"]["Order"];
        };
        cursor: string;
    }, void, unknown>;
    /**
     * Asks who the token speaks for.
     * @param {Options} [options]
     */
    me(options?: Options): Promise<{
        owner: string;
        name: string;
        scopes: string[];
    }>;
    #private;
}
export type Body = import("./transport.js").Body;
export type Schemas = import("./api.js").components["schemas"];
export type Operations = import("./api.js").operations;
export type Order = Schemas["Order"];
export type Intention = import("./intention.js").Intention;
/**
 * An order, or a list's summary of one.
 */
export type Reviewed = Pick<Order, "id" | "revision" | "updatedAt">;
/**
 * An order's ID. A whole number stands for its digits.
 */
export type ID = string | number | bigint;
export type Options = {
    signal?: AbortSignal;
    correlationId?: string;
};
/**
 * onReplay is called if an earlier request had done it.
 */
export type SendOptions = Options & {
    onReplay?: () => void;
};
export type IntentionOptions = {
    /**
     * A name for the intention that you can make again. The default is a random one.
     */
    key?: string | undefined;
    /**
     * Store nothing, and return the order as the write would leave it.
     */
    preview?: boolean | undefined;
    /**
     * May store the intention. If it throws, nothing is sent.
     */
    beforeSend?: ((intention: Intention) => void | Promise<void>) | undefined;
};
export type WriteOptions = SendOptions & IntentionOptions;
/**
 * A step's members, without those that the reviewed order stands for. Its options may be among them, or follow them.
 */
export type Members<Name extends keyof Schemas> = Omit<Schemas[Name], "expectedRevision" | "expectedUpdatedAt"> & WriteOptions;
export type Decision<Name extends keyof Schemas> = (order: Reviewed, body: Members<Name>, options?: WriteOptions) => Promise<Order>;
export type BareDecision<Name extends keyof Schemas> = (order: Reviewed, body?: Members<Name>, options?: WriteOptions) => Promise<Order>;
/**
 * With an ID in place of an order, the body needs a reference. A fact that is there already is a success.
 */
export type Fact<Name extends keyof Schemas> = (order: Reviewed | ID, body: Members<Name>, options?: WriteOptions) => Promise<Order>;
export type Correction<Name extends keyof Schemas> = (order: Reviewed, number: number, body?: Members<Name>, options?: WriteOptions) => Promise<Order>;
export type Listed<Path extends string, Name extends keyof Schemas> = {
    step: Path;
} & Omit<Schemas[Name], "requestId" | "expectedRevision" | "expectedUpdatedAt">;
/**
 * One step of a list, with the members that its own method takes.
 */
export type Step = Listed<"edit", "OrderEdit"> | Listed<"confirm" | "fulfill" | "reopen", "Step"> | Listed<"cancel", "Cancellation"> | Listed<"amend", "Amendment"> | Listed<"adjust", "Adjustment"> | Listed<"ship", "NewShipment"> | Listed<"return", "NewReturn"> | Listed<"pay" | "repay", "NewPayment"> | Listed<`shipments/${number}/amend`, "ShipmentAmendment"> | Listed<`${"shipments" | "returns" | "payments"}/${number}/reverse`, "NewReversal">;
export type Query<Name extends keyof Operations> = NonNullable<Operations[Name]["parameters"]["query"]> & Options;
import { OutcomeUnknown } from "./errors.js";
import { Refused } from "./errors.js";
import { Unavailable } from "./errors.js";
export { OutcomeUnknown, Refused, Unavailable };
