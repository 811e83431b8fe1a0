/**
 * Returns JSON with the members in their own order. One that is undefined is absent, and a BigInt is its digits.
 * @param {unknown} given
 * @param {string} [place] A JSON Pointer.
 * @returns {string}
 */
export function encode(given: unknown, place?: string, depth?: number): string;
/**
 * Refuses what keeps its contents elsewhere than in its own members, as a Map or a Promise does.
 * @param {unknown} value
 * @param {string} [place]
 * @returns {Record<string, unknown>}
 */
export function membersOf(value: unknown, place?: string): Record<string, unknown>;
/**
 * Returns a value for a URL or a header.
 * @param {unknown} given
 * @param {string} place
 */
export function textOf(given: unknown, place: string): string;
