// Who the page acts as. A page serves one owner for as long as it is loaded. To
// act as another it starts afresh, so nothing on it can cross between owners.

/** @import { Caller } from "./types.js" */
import { Onceward } from "./js/onceward.js";
import { serverURL, storeToken, storedToken } from "./tabs.js";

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
  if (candidate !== storedToken()) storeToken(candidate);
  if (caller && caller.owner !== named.owner) {
    restart();
    return "restarting";
  }
  [token, caller] = [candidate, named];
  return "signed-in";
}

export function signOut() {
  storeToken("");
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
