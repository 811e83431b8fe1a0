// The token prompt, and the part of the masthead that says who is signed in.

import { button, byId, callout, el, replace } from "./dom.js";
import { forgetSearches } from "./search.js";
import { caller, restart, signIn, signOut, token } from "./session.js";
import { joinOtherTabs, storedToken } from "./tabs.js";
import { isTokenRefused, messageOf } from "./wording.js";

export const unknownToken = "The server does not know that token.";
const needsToken = "This server needs a token.";

/** Why the server could not say who is calling, if it could not. */
let failure = "";

let drawPage = () => {};

/** @type {Promise<boolean> | undefined} */
let asking;

/**
 * Finds out who is calling, and then draws the page.
 * @param {() => void} draw Is called again after each new token, whose scopes may differ.
 * @param {{tokenIsOptional?: boolean}} [options]
 */
export async function startSession(draw, { tokenIsOptional = false } = {}) {
  drawPage = draw;
  await joinOtherTabs(restart);
  try {
    await signIn(storedToken());
  } catch (error) {
    if (isTokenRefused(error)) forgetSearches();
    else failure = messageOf(error);
  }
  drawAll();
  if (!caller && !failure && !tokenIsOptional) await askForToken(storedToken() ? unknownToken : needsToken);
}

/** Stands in for a page that has no caller. */
export function signedOutView() {
  return failure
    ? callout("bad", "This could not be shown", el("p", {}, failure), el("div", { class: "actions" }, button("Try again", restart)))
    : callout("plain", "You are not signed in", el("p", {}, "Press Sign in, and enter the token that you were given."));
}

/** Names the caller in a sentence. */
export function whoIsCalling() {
  return caller && `${caller.owner}${caller.name ? `, with the token ${caller.name}` : ""}`;
}

function drawAll() {
  const hasToken = caller !== undefined && token !== "";
  replace(byId("caller"),
    caller && el("span", { title: `Scopes: ${caller.scopes.join(", ")}` }, el("strong", {}, caller.owner), caller.name && ` · ${caller.name}`),
    caller?.scopes.length === 1 && el("span", { class: "badge plain" }, `${caller.scopes[0]} only`),
    hasToken && button("Change token", () => askForToken("It replaces the one in use.")),
    hasToken && button("Sign out", signOut),
    !caller && button("Sign in", () => askForToken(needsToken)));
  drawPage();
}

/**
 * Asks once, however many requests are waiting for the answer.
 * @param {string} why
 * @returns {Promise<boolean>} Whether the page now has a new token of the same owner.
 */
export function askForToken(why) {
  asking ??= new Promise((resolve) => {
    const dialog = tokenDialog(why);
    dialog.addEventListener("close", () => {
      const signedIn = dialog.returnValue === "signed-in";
      dialog.remove();
      asking = undefined;
      if (signedIn) drawAll();
      resolve(signedIn);
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}

/** @param {string} why */
function tokenDialog(why) {
  // A browser offers to save a password field, whatever autocomplete says. This one is masked by its style.
  const input = el("input", { name: "token", class: "masked", required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const fault = el("p", { class: "fault", role: "alert" });
  const dismissed = new AbortController();
  const dismiss = () => {
    dismissed.abort();
    dialog.close();
  };
  const form = el("form", { class: "stack" },
    el("h2", { id: "token-title" }, "Enter a token"),
    el("p", {}, why, " The person who runs the server can make you one. It is kept until you close the last tab."),
    el("label", { class: "field" }, "Token", input),
    fault,
    el("div", { class: "actions" }, el("button", { class: "button primary" }, "Continue"), button("Not now", dismiss)));
  const dialog = el("dialog", { class: "card", "aria-labelledby": "token-title" }, form);

  dialog.addEventListener("cancel", dismiss);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // A token is often copied from a header, or from a table's cell.
    const pasted = input.value.trim().replace(/^(Authorization:\s*)?Bearer\s+/i, "");
    try {
      if (!/^[!-~]+$/.test(pasted)) throw new Error("A token is one word, with no spaces or accents. Copy it again.");
      if (await signIn(pasted, dismissed.signal) === "signed-in") dialog.close("signed-in");
    } catch (error) {
      fault.textContent = isTokenRefused(error) ? `${unknownToken} Check it, and try again.` : messageOf(error);
      input.select();
    }
  });
  return dialog;
}
