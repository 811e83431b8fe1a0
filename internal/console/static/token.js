import { button, byId, el } from "./dom.js";

const stored = "onceward:token";

/** @type {Promise<boolean> | undefined} */
let asking;

/** The token lasts as long as the tab. */
export function token() {
  return sessionStorage.getItem(stored) ?? "";
}

/**
 * Asks once, however many requests are waiting for it.
 * @param {string} why
 * @returns {Promise<boolean>} Whether a token was given.
 */
export function askForToken(why) {
  asking ??= new Promise((resolve) => {
    const input = el("input", { name: "token", type: "password", required: true, pattern: " *[!-~]+ *", autocomplete: "off" });
    const form = el("form", { class: "stack" },
      el("h2", { id: "token-title" }, "Enter a token"),
      el("p", {}, why, " The operator makes one with the server's ", el("code", {}, "token"), " subcommand. It is kept in this tab only."),
      el("label", { class: "field" }, "Token", input),
      el("div", { class: "actions" }, el("button", { class: "button primary" }, "Continue"), button("Not now", () => dialog.close())));
    const dialog = el("dialog", { class: "card", "aria-labelledby": "token-title" }, form);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      sessionStorage.setItem(stored, input.value.trim());
      byId("change-token").hidden = false;
      dialog.close("given");
    });
    dialog.addEventListener("close", () => {
      dialog.remove();
      asking = undefined;
      resolve(dialog.returnValue === "given");
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}

byId("change-token").hidden = token() === "";
byId("change-token").addEventListener("click", async () => {
  if (await askForToken("It replaces the one in use.")) location.reload();
});
