// Who the page acts as. A page serves one owner for as long as it is loaded. To
// act as another it starts afresh, so nothing on it can cross between owners.

/** @import { Caller } from "./types.js" */
import { Onceward } from "./js/onceward.js";

export const serverURL = new URL(".", location.href);

/** Servers at two sub-paths of one host share the browser's storage, so each has a prefix. */
export const storagePrefix = `onceward:${serverURL.pathname}:`;

const tokenKey = `${storagePrefix}token`;
const storedToken = () => sessionStorage.getItem(tokenKey) ?? "";

export let token = storedToken();

/** @type {Caller | undefined} Undefined until the server has named an owner. */
export let caller;

/** @param {string} scope */
export function hasScope(scope) {
  return caller?.scopes.includes(scope) ?? false;
}

/**
 * The client makes one attempt. Whether to make another is the person's choice.
 * @param {string} bearer
 */
export function clientFor(bearer) {
  return new Onceward({ url: serverURL, token: bearer, patienceMs: 0 });
}

/**
 * Asks the server whose token this is, and uses it only if the server knows it.
 * @param {string} candidate
 * @param {AbortSignal} [signal] Once it is aborted, the token is not used.
 * @returns {Promise<"signed-in" | "restarting">}
 */
export async function signIn(candidate, signal) {
  const named = await clientFor(candidate).me({ signal });
  signal?.throwIfAborted();
  sessionStorage.setItem(tokenKey, candidate);
  if (caller && caller.owner !== named.owner) {
    leaveOwner();
    return "restarting";
  }
  [token, caller] = [candidate, named];
  return "signed-in";
}

export function signOut() {
  sessionStorage.removeItem(tokenKey);
  leaveOwner();
}

/** The route is dropped, as it may name an order or a search of the owner who is leaving. */
function leaveOwner() {
  history.replaceState(null, "", location.pathname);
  restart();
}

/** Loads the page again. It is hidden first, so that nothing can be pressed meanwhile. */
export function restart() {
  document.body.hidden = true;
  location.reload();
}

// Back and Forward can bring a page back to life as it was, with the token that it had then.
addEventListener("pageshow", (event) => {
  if (event.persisted && token !== storedToken()) restart();
});
