// The server words its errors for programmers. This words them for a clerk.

/** @import { Schemas } from "./js/onceward.js" */
import { OutcomeUnknown, Refused } from "./js/onceward.js";

export const tokenRefused = "The server no longer accepts your token. Press Change token, and enter another. Whatever you typed is kept.";

const answerBelow = "Answer the question above the button.";

/** @type {Record<string, string>} By the fault's code. */
const faultWords = {
  rate_needed: "Enter the tax rate, or 0 if there is no tax.",
  amount_needed: "This amount cannot follow your change by itself. Type the new one.",
  tax_needed: "This rate has no tax. Type the tax, or have it worked out from the rates.",
  tax_mismatch: "The tax does not fit the rate and the price. A rate is a percentage, such as 19. Tax is either added or included, and not both.",
  tax_above_rate: "After the discount, the tax is too high for its rate. Type the lower tax, or have it worked out. A gift card is a payment, and no discount.",
  refund_too_large: "That is more than is left to refund for this. Lower it, and enter the rest as goodwill.",
  already_recorded: "The order has this reference already, so this was most likely recorded before.",
  refund_unassigned: `It is not clear what the refund is for. ${answerBelow}`,
  refund_may_overlap: `An earlier refund may be for the same thing. ${answerBelow}`,
  country_changes: `This would move the sales to another country. ${answerBelow}`,
};

/**
 * A fault that has a code would tell a programmer which members to send. The others are plain already.
 * @param {Schemas["Fault"]} fault
 */
export function faultInWords({ code = "", pointer = "", detail }) {
  if (pointer.endsWith("/at")) return "That is before the order was placed, or has not come yet. Check the year and the month.";
  return faultWords[code] ?? detail;
}

/**
 * Finds the server's refusal, which the client may have wrapped.
 * @param {unknown} error
 * @returns {Refused | undefined}
 */
function refusalIn(error) {
  if (error instanceof Refused) return error;
  return error instanceof Error ? refusalIn(error.cause) : undefined;
}

/** @param {unknown} error */
export function isTokenRefused(error) {
  return refusalIn(error)?.status === 401;
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  if (isTokenRefused(error)) return tokenRefused;
  if (error instanceof OutcomeUnknown) return messageOf(error.cause);
  const refusal = refusalIn(error);
  if (refusal?.status === 403) return "Your token does not allow this. Press Change token, and enter one that does.";
  if (refusal?.code === "order_not_found") return "There is no order with this ID.";
  if (refusal?.code === "reference_reused") return "The order already has this reference, with another amount or other lines. Check the reference, or reverse the earlier record first.";
  if (refusal?.errors.length) return refusal.errors.map(faultInWords).join(" ");
  const message = error instanceof Error ? error.message : String(error);
  return message.includes("was not Onceward's") ? "No answer came from the server." : message;
}
