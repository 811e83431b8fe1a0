/** @param {string | undefined} id fetch would throw on each attempt, which looks like a lost answer. */
export function checkCorrelationId(id: string | undefined): void;
export class Transport {
    /**
     * @param {string | URL} url
     * @param {string} token
     */
    constructor(url: string | URL, token: string);
    /**
     * Returns a success, or throws Refused or Unavailable.
     * @param {Request} request
     * @param {number} patienceMs 0 makes one attempt.
     * @param {boolean} [inDoubt] An earlier attempt's outcome is unknown.
     */
    send(request: Request, patienceMs: number, inDoubt?: boolean): Promise<Answer>;
    /**
     * Sends a request once. It never throws.
     * @param {Request} request
     * @param {number} [timeoutMs]
     * @returns {Promise<Answer>}
     */
    attempt({ method, path, expects, body, key, correlationId, signal, waitsMs }: Request, timeoutMs?: number): Promise<Answer>;
    #private;
}
export type Schemas = import("./api.js").components["schemas"];
/**
 * The members of any answer, success or problem.
 */
export type Body = Partial<Schemas["StepAnswer"] & Schemas["OrderPage"] & Schemas["EventPage"] & Schemas["EntryPage"] & Schemas["Totals"] & Schemas["Caller"] & Schemas["Problem"]> & {
    file?: Blob;
};
export type Request = {
    method: string;
    /**
     * Relative to the server's URL, such as "api/orders".
     */
    path: string;
    /**
     * The member by which a success is known to be Onceward's.
     */
    expects: keyof Body;
    body?: string | undefined;
    key?: string | undefined;
    correlationId?: string | undefined;
    signal?: AbortSignal | undefined;
    /**
     * How long the server may hold it on purpose.
     */
    waitsMs?: number | undefined;
};
export type Answer = {
    /**
     * "misdirected" never reached the key or the order.
     */
    verdict: "success" | "refusal" | "misdirected" | "unknown";
    /**
     * 0 if no whole answer came.
     */
    status: number;
    /**
     * Unless it is a success, it has `error` and `detail`.
     */
    body: Body;
    replayed: boolean;
    retryAfterMs: number;
    /**
     * Why no answer came.
     */
    cause?: unknown;
};
