// Asks the server what a form would do, as it is typed. The console has no copy of the rules of pricing.

/** @import { Write } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Order } from "./types.js" */
/** @import { Texts, Values } from "./values.js" */
import { sendWrite } from "./api.js";
import { button, el } from "./dom.js";
import { faultsOf, labelOf } from "./faults.js";
import { Refused } from "./js/onceward.js";
import { specOf } from "./labels.js";
import { draw } from "./router.js";
import { clientFor, token } from "./session.js";
import { messageOf } from "./wording.js";

/**
 * @typedef {object} Preview
 * @property {Order} [after] The order as the form would leave it.
 * @property {Child} [obstacle] Why there is no such order.
 * @property {boolean} [failed] The server gave no verdict.
 */

const typingPauseMs = 150;

/**
 * Waits for a pause in the typing, and asks. It never prompts for a token, which would take the next keys typed.
 * @param {Write} write
 * @param {Values} values
 * @param {AbortSignal} signal
 * @returns {Promise<Preview>}
 */
export async function askForPreview(write, values, signal) {
  await new Promise((resolve) => setTimeout(resolve, typingPauseMs));
  try {
    const after = await sendWrite(clientFor(token), write, { preview: true, signal });
    // For a reference that is there already, the client returns the order as it is.
    return after.revision === write.reviewed?.revision ? { obstacle: el("p", {}, "The order has this reference already, so nothing will be added.") } : { after };
  } catch (error) {
    if (!(error instanceof Refused) || error.status === 401 || error.status === 403) {
      return { failed: true, obstacle: el("p", {}, `The amounts could not be worked out. ${messageOf(error)} `, button("Try again", draw, { class: "link" })) };
    }
    if (error.problem.cause === "revision") return { obstacle: el("p", {}, "Someone has changed this order meanwhile. ", button("See what changed", draw, { class: "link" })) };
    return blockedBy(faultsOf(error, values, JSON.stringify(write.members)), values) ?? { obstacle: el("p", {}, messageOf(error)) };
  }
}

/**
 * Names the first fault, if there is one.
 * @param {Texts} faults
 * @param {Values} values
 * @returns {Preview | undefined}
 */
export function blockedBy(faults, values) {
  const [name] = Object.keys(faults);
  return name === undefined ? undefined : { obstacle: el("p", { class: "muted" }, specOf(name) && `${labelOf(name, values)}: `, faults[name]) };
}
