/** @typedef {import("./api.js").components["schemas"]["Order"]} Order */
/**
 * One thing that is meant to happen once. It is plain JSON, and holds no token. The clients' README gives its form.
 * @typedef {object} Intention
 * @property {string} key
 * @property {string} method
 * @property {string} path
 * @property {string} body JSON, as text, so that every attempt sends the same bytes.
 * @property {Record<string, number>} [reviewed] A checksum of each member of the order that was reviewed.
 */
/** Returns 128 random bits as text. crypto.randomUUID is missing on pages of plain HTTP. */
export function newKey(): string;
/** @param {string} key Any other key came from a body's requestId, and is still there. */
export function fitsHeader(key: string): boolean;
/**
 * Checksums let another process name what has changed, without a copy of the customer's data.
 * @param {object} order
 */
export function checksumsOf(order: object): {
    [k: string]: number;
};
/**
 * Returns undefined if the checksums are of another kind, which the ID's shows, since that never changes.
 * @param {Record<string, number>} reviewed
 * @param {Order} current
 */
export function changedSince(reviewed: Record<string, number>, current: Order): string[] | undefined;
export type Order = import("./api.js").components["schemas"]["Order"];
/**
 * One thing that is meant to happen once. It is plain JSON, and holds no token. The clients' README gives its form.
 */
export type Intention = {
    key: string;
    method: string;
    path: string;
    /**
     * JSON, as text, so that every attempt sends the same bytes.
     */
    body: string;
    /**
     * A checksum of each member of the order that was reviewed.
     */
    reviewed?: Record<string, number> | undefined;
};
