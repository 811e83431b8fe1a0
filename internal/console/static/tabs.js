// Open tabs share signing in and out. The token itself is only ever in a tab's own storage, so it ends with the last tab.

import { newKey } from "./js/intention.js";

export const serverURL = new URL(".", location.href);

/** Servers at two sub-paths of one host share the browser's storage, so each has a prefix. */
export const storagePrefix = `onceward:${serverURL.pathname}:`;

const tokenKey = `${storagePrefix}token`;

/** Each signing in or out gets a random name, which all tabs can read. A tab that slept through one sees that its token is out of date. */
const sessionKey = `${storagePrefix}session`;

const otherTabs = new BroadcastChannel(storagePrefix);
const patienceMs = 300;

export function storedToken() {
  if (sessionStorage.getItem(sessionKey) !== localStorage.getItem(sessionKey)) sessionStorage.removeItem(tokenKey);
  return sessionStorage.getItem(tokenKey) ?? "";
}

/** @param {string} token Empty to sign out. */
export function storeToken(token) {
  const session = newKey();
  keep({ token, session });
  localStorage.setItem(sessionKey, session);
}

/** @param {{token: string, session: string}} signedIn */
function keep({ token, session }) {
  sessionStorage.setItem(tokenKey, token);
  sessionStorage.setItem(sessionKey, session);
}

/** @type {() => void} */
let onToken = () => {};

otherTabs.addEventListener("message", ({ data }) => {
  if (data === "who has a token?") {
    if (storedToken()) otherTabs.postMessage({ token: storedToken(), session: sessionStorage.getItem(sessionKey) });
  } else if (!storedToken() && data.session === localStorage.getItem(sessionKey)) {
    keep(data);
    onToken();
  }
});

/**
 * Asks the other tabs for their token, and waits a moment for it.
 * @param {() => void} onChange Is called if the token changes after that: a late answer, or a tab that signs in or out.
 */
export async function joinOtherTabs(onChange) {
  addEventListener("storage", ({ key }) => {
    if (key === sessionKey) onChange();
  });
  if (!storedToken() && localStorage.getItem(sessionKey)) {
    otherTabs.postMessage("who has a token?");
    await new Promise((resolve) => {
      onToken = () => resolve(undefined);
      setTimeout(resolve, patienceMs);
    });
  }
  onToken = onChange;
}
