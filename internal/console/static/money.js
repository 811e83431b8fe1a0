// Reads typed numbers, and adds up amounts that the server wrote. Prices and totals are the server's to work out.

const maxDecimals = 6;

/**
 * Empty text is an amount too: none.
 * @param {string} text
 */
export function isAmount(text) {
  return /^(\d+(\.\d*)?|\.\d+)?$/.test(text.trim());
}

/** @param {string} [amount] */
export function isZero(amount = "") {
  return !/[1-9]/.test(amount);
}

/**
 * Reads "6" or "6.0". It returns undefined for anything else, also for "1.000", which in many countries is a thousand.
 * @param {string} text
 */
export function parseQuantity(text) {
  const [, digits] = /^(\d{1,15})(?:\.00?)?$/.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** @param {string} amount */
export function negated(amount) {
  return amount.startsWith("-") ? amount.slice(1) : `-${amount}`;
}

/** @param {string} amount */
export function toMillionths(amount) {
  const [whole, fraction = ""] = amount.split(".");
  return BigInt(whole + fraction.padEnd(maxDecimals, "0"));
}

/**
 * Adds exactly, and writes as many decimals as the amounts have.
 * @param {string[]} amounts
 */
export function sum(amounts) {
  const total = amounts.reduce((soFar, amount) => soFar + toMillionths(amount), 0n);
  const decimals = amounts.reduce((most, amount) => Math.max(most, amount.split(".")[1]?.length ?? 0), 0);
  const digits = String(total < 0n ? -total : total).padStart(maxDecimals + 1, "0");
  const [whole, fraction] = [digits.slice(0, -maxDecimals), digits.slice(-maxDecimals).slice(0, decimals)];
  return `${total < 0n ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
}
