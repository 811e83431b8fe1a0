// Reads typed numbers, and does exact sums with amounts, which are always text. An order's totals are the server's to work out.

const maxDecimals = 6;
const millionth = 10n ** BigInt(maxDecimals);

/** The fields take a point for decimals, so every amount is shown with one, whatever the browser's language. */
const groupFormat = new Intl.NumberFormat("en");

/**
 * Empty text is an amount too: none.
 * @param {string} text
 */
export function isAmount(text) {
  return /^(\d+(\.\d{0,6})?|\.\d{1,6})?$/.test(text.trim());
}

/** @param {string} [amount] */
export function isZero(amount = "") {
  return !/[1-9]/.test(amount);
}

/** @param {string} [amount] */
export function isPositive(amount = "") {
  return !isZero(amount) && !amount.startsWith("-");
}

/**
 * Reads "6" or "6.0". It returns undefined for anything else, also for "1.000", which in many countries is a thousand.
 * @param {string} text
 */
export function parseQuantity(text) {
  const [, digits] = /^(\d{1,15})(?:\.00?)?$/.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/**
 * Reads "10%" as "10". It returns undefined for anything else.
 * @param {string} text
 */
export function parsePercentage(text) {
  const [, number] = /^(.+)%$/.exec(text.trim()) ?? [];
  return number && isAmount(number) && toMillionths(number) <= 100n * millionth ? number.trim() : undefined;
}

/**
 * Groups the digits of the number that a text begins with: "1250.50 GBP" becomes "1,250.50 GBP".
 * @param {string} text
 */
export function grouped(text) {
  return text.replace(/^([-−]?)(\d+)/, (_, sign, whole) => sign + groupFormat.format(BigInt(whole)));
}

/**
 * @param {string} amount
 * @param {string} currency
 */
export function money(amount, currency) {
  return `${grouped(amount)} ${currency}`;
}

/** @param {string} amount */
export function decimalsOf(amount) {
  return amount.trim().split(".")[1]?.length ?? 0;
}

/**
 * Returns how many decimals a typed currency has, or 2 if it is none.
 * @param {string} currency
 */
export function decimalsIn(currency) {
  const code = currency.trim();
  return /^[a-z]{3}$/i.test(code) ? new Intl.NumberFormat("en", { style: "currency", currency: code }).resolvedOptions().maximumFractionDigits ?? 2 : 2;
}

/** @param {string} amount */
export function negated(amount) {
  return amount.startsWith("-") ? amount.slice(1) : `-${amount}`;
}

/** @param {string} amount */
function toMillionths(amount) {
  const [whole, fraction = ""] = amount.trim().split(".");
  return BigInt(whole + fraction.padEnd(maxDecimals, "0"));
}

/**
 * @param {bigint} millionths
 * @param {number} decimals
 */
function fromMillionths(millionths, decimals) {
  const digits = String(millionths < 0n ? -millionths : millionths).padStart(maxDecimals + 1, "0");
  const [whole, fraction] = [digits.slice(0, -maxDecimals), digits.slice(-maxDecimals).slice(0, decimals)];
  return `${millionths < 0n ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
}

/**
 * Adds exactly, and writes as many decimals as the amounts have. One that is absent counts as zero.
 * @param {(string | undefined)[]} amounts
 */
export function sum(amounts) {
  const present = amounts.map((amount) => amount ?? "");
  const total = present.reduce((soFar, amount) => soFar + toMillionths(amount), 0n);
  return fromMillionths(total, present.reduce((most, amount) => Math.max(most, decimalsOf(amount)), 0));
}

/**
 * Returns amount × by ÷ over, rounded half away from zero. It is zero if over is.
 * @param {string} amount
 * @param {string | number} by
 * @param {string | number} over
 * @param {number} decimals
 * @returns {string}
 */
export function scaled(amount, by, over, decimals) {
  if (amount.startsWith("-")) return sum([negated(scaled(negated(amount), by, over, decimals))]);
  const unit = 10n ** BigInt(maxDecimals - decimals);
  const [dividend, divisor] = [toMillionths(amount) * toMillionths(String(by)), toMillionths(String(over)) * unit];
  return fromMillionths(divisor === 0n ? 0n : (2n * dividend + divisor) / (2n * divisor) * unit, decimals);
}
