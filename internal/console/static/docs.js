import { randomHex } from "./api.js";
import { byId, el } from "./dom.js";
import { token } from "./token.js";

/** @typedef {{body?: string, headers: Record<string, string>}} TriedRequest */

/**
 * @typedef {object} ViewerOptions
 * @property {string} url
 * @property {HTMLElement} domNode
 * @property {null} validatorUrl
 * @property {boolean} tryItOutEnabled
 * @property {(request: TriedRequest) => TriedRequest} requestInterceptor
 */

const { SwaggerUIBundle } = /** @type {typeof globalThis & {SwaggerUIBundle: (options: ViewerOptions) => void}} */ (globalThis);

const viewer = el("div");
byId("view").append(
  el("p", { class: "callout plain" },
    "Requests tried here are real. If you leave Idempotency-Key empty, each try gets a new key; fill it in to see a replay."),
  viewer);

SwaggerUIBundle({
  url: "/openapi.yaml",
  domNode: viewer,
  validatorUrl: null, // The default is on another host.
  tryItOutEnabled: true,
  requestInterceptor(request) {
    if (request.body && !request.body.includes('"requestId"')) request.headers["Idempotency-Key"] ||= `docs:${randomHex(16)}`;
    if (token()) request.headers.Authorization ||= `Bearer ${token()}`;
    return request;
  },
});
