// The server words its errors for programmers. This words them for a clerk.

import { OutcomeUnknown, Refused } from "./js/onceward.js";

/** @type {[RegExp, string][]} Applied in order. */
const rewrites = [
  [/send "total": "[\d.]+"/g, "enter the order's tax too"],
  [/\{?"(\w+)": "?([\d.]+\d|\d)"?\}?/g, "$1 $2"],
  [/"(tax|includedTax)"/g, "$1"],
  [/\bincludedTax\b/g, "included tax"],
  [/\btaxRate\b/g, "tax rate"],
  [/\bunitPrice\b/g, "unit price"],
  [/\bplacedAt\b/g, "date"],
  [/\bsku\b/g, "SKU"],
  [/\bSend\b/g, "Enter"],
  [/\bsend\b/g, "enter"],
];

/**
 * Names fields as the form does, and leaves out the JSON around them.
 * @param {string} detail
 */
export function inPlainWords(detail) {
  return rewrites.reduce((text, [pattern, words]) => text.replace(pattern, words), detail);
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
  if (isTokenRefused(error)) return "The server no longer accepts your token. Press Change token, and enter another. Whatever you typed is kept.";
  if (error instanceof OutcomeUnknown) return messageOf(error.cause);
  const refusal = refusalIn(error);
  if (refusal?.status === 403) return "Your token does not allow this. Press Change token, and enter one that does.";
  if (refusal?.code === "order_not_found") return "There is no order with this ID.";
  if (refusal?.code === "reference_reused") return "The order already has this reference, with another amount or other lines. Check the reference, or reverse the earlier record first.";
  if (refusal?.errors.length) return refusal.errors.map(({ detail }) => inPlainWords(detail)).join(" ");
  const message = error instanceof Error ? error.message : String(error);
  return message.includes("was not Onceward's") ? "No answer came from the server." : message;
}
