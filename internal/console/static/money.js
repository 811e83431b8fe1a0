// Exact arithmetic on amounts, as whole numbers of millionths.

const maxDecimals = 6;

/** @type {Record<string, number>} The server's own table, since browsers disagree with it on some currencies. */
export const currencyDigits = await (await fetch("static/currencies.json")).json();

/**
 * Returns undefined for text that is not an amount. Empty text is zero.
 * @param {string} [text]
 */
export function parseAmount(text = "") {
  const [, whole, fraction = ""] = /^(\d*)(?:\.(\d{0,6})0*)?$/.exec(text.trim()) ?? [];
  return whole === undefined || text.trim() === "." ? undefined : BigInt(whole + fraction.padEnd(maxDecimals, "0"));
}

/**
 * Reads "6" or "6.0". It returns undefined for anything else.
 * @param {string} text
 */
export function parseQuantity(text) {
  const [, digits] = /^(\d{1,15})(?:\.0+)?$/.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/**
 * Writes at least the currency's digits, and more if the amount needs them.
 * @param {bigint} amount
 * @param {number} digits
 */
export function formatAmount(amount, digits) {
  const text = String(amount < 0n ? -amount : amount).padStart(maxDecimals + 1, "0");
  const fraction = text.slice(-maxDecimals).replace(/0+$/, "").padEnd(digits, "0");
  return `${amount < 0n ? "-" : ""}${text.slice(0, -maxDecimals)}${fraction && `.${fraction}`}`;
}

/**
 * Reads a currency's digits off an amount that the server wrote.
 * @param {string} amount
 */
export function digitsOf(amount) {
  return amount.split(".")[1]?.length ?? 0;
}

/**
 * The sum is undefined if any amount is.
 * @param {(bigint | undefined)[]} amounts
 */
export function sum(amounts) {
  return amounts.reduce((a, b) => a === undefined || b === undefined ? undefined : a + b, 0n);
}

/**
 * Multiplies, and rounds half up to the currency's digits, as the server does.
 * @param {string} quantityText
 * @param {string} priceText
 * @param {number} digits
 */
export function lineTotal(quantityText, priceText, digits) {
  const [quantity, price] = [parseQuantity(quantityText), parseAmount(priceText)];
  if (quantity === undefined || price === undefined) return undefined;
  const minorUnit = 10n ** BigInt(maxDecimals - digits);
  return (BigInt(quantity) * price + minorUnit / 2n) / minorUnit * minorUnit;
}
