// The API viewer. It has no token of its own: it acts as whoever the masthead names.

import { byId, el, replace } from "./dom.js";
import { newKey } from "./js/intention.js";
import { caller, token } from "./session.js";
import { askForToken, startSession, unknownToken, whoIsCalling } from "./signin.js";

/** @typedef {{url: string, loadSpec?: boolean, body?: string, headers: Record<string, string>, userFetch?: typeof fetchWithToken}} TriedRequest */
/** @typedef {{status: number}} TriedResponse */

/**
 * @typedef {object} ViewerOptions
 * @property {string} url
 * @property {HTMLElement} domNode
 * @property {null} validatorUrl
 * @property {boolean} tryItOutEnabled
 * @property {{components: Record<string, () => null>}[]} plugins
 * @property {(request: TriedRequest) => TriedRequest} requestInterceptor
 * @property {(response: TriedResponse) => TriedResponse} responseInterceptor
 */

const { SwaggerUIBundle } = /** @type {typeof globalThis & {SwaggerUIBundle: (options: ViewerOptions) => void}} */ (globalThis);

const [actingAs, viewer] = [el("p", { id: "acting-as", class: "callout doubt" }), el("div")];
byId("view").append(
  actingAs,
  el("p", { class: "muted" }, "If you leave Idempotency-Key empty, each try gets a new key. Fill it in to see a replay."),
  viewer);

await startSession(() => {
  replace(actingAs, caller ? `Requests tried here are real, and act as the owner ${whoIsCalling()}.` : "You are not signed in, so requests carry no token.");
}, { tokenIsOptional: true });

SwaggerUIBundle({
  url: new URL("openapi.yaml", location.href).href,
  domNode: viewer,
  validatorUrl: null, // The default is on another host.
  tryItOutEnabled: true,
  plugins: [{ components: { authorizeBtn: () => null, authorizeOperationBtn: () => null } }],
  requestInterceptor(request) {
    if (request.loadSpec) return request;
    // The document's paths begin at the root, but a proxy may serve them under a sub-path.
    const { pathname, search } = new URL(request.url, location.href);
    request.url = new URL(`.${pathname}${search}`, location.href).href;
    if (request.body && !hasRequestId(request.body)) request.headers["Idempotency-Key"] ||= `docs:${newKey()}`;
    // The viewer shows these headers in its Curl box, so the real token is put in only as the request leaves.
    if (caller && token) Object.assign(request, { headers: { ...request.headers, Authorization: "Bearer YOUR_TOKEN" }, userFetch: fetchWithToken });
    return request;
  },
  responseInterceptor(response) {
    if (response.status === 401 && caller) void askForToken(unknownToken);
    return response;
  },
});

/**
 * @param {string} url
 * @param {{headers: Record<string, string>}} request
 */
function fetchWithToken(url, request) {
  return fetch(url, { ...request, headers: { ...request.headers, Authorization: `Bearer ${token}` } });
}

/** @param {string} body */
function hasRequestId(body) {
  try {
    return Boolean(JSON.parse(body).requestId);
  } catch {
    return false; // The server will say what is wrong with it.
  }
}
