/** @import { Body } from "./types.js" */

/**
 * @typedef {object} ApiRequest
 * @property {string} method
 * @property {string} path Relative, such as "api/orders", so that it works behind a proxy at any sub-path.
 * @property {string} [body] JSON, as text, so that a retry sends the same bytes.
 * @property {string} [key]
 * @property {string} [correlationId]
 * @property {boolean} [wantsFile] A success is a file, which may take any time to arrive.
 */

/**
 * @typedef {object} Answer
 * @property {number} status 0 if no whole answer came, or none that Onceward could have sent.
 * @property {boolean} replayed
 * @property {Body} body
 */

const timeoutMs = 20_000;

/**
 * Sends a request once. It never throws.
 * @param {ApiRequest} request
 * @param {string} token
 * @returns {Promise<Answer>}
 */
export async function attempt({ method, path, body, key, correlationId, wantsFile }, token) {
  try {
    const headers = new Headers();
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (body) headers.set("Content-Type", "application/json");
    if (key) headers.set("Idempotency-Key", key);
    if (correlationId) headers.set("X-Correlation-ID", correlationId);
    const response = await fetch(path, { method, headers, body, signal: wantsFile ? undefined : AbortSignal.timeout(timeoutMs) });
    return {
      status: response.status,
      replayed: response.headers.has("Idempotent-Replayed"),
      body: wantsFile && response.ok ? { file: await response.blob() } : await response.json(),
    };
  } catch {
    return { status: 0, replayed: false, body: { detail: "No answer came from the server." } };
  }
}

/**
 * Returns random hex digits. crypto.randomUUID is missing on plain HTTP.
 * @param {number} bytes
 */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
