import { el } from "./dom.js";
import { isZero, money } from "./money.js";

const axisFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Draws a bar for each day. A day on which more was refunded than sold hangs below the line.
 * @param {{day: string, gross: string}[]} days
 * @param {string} currency
 */
export function salesChart(days, currency) {
  // Floats only size the bars and the axis. The amounts that are shown stay the server's text.
  const sizes = days.map(({ gross }) => Number(gross));
  const marks = axisMarks(Math.min(0, ...sizes), Math.max(0, ...sizes));
  const [lowest, highest] = [marks[0], marks[marks.length - 1]];
  /** @param {number} size */
  const percent = (size) => `${100 * size / (highest - lowest || 1)}%`;

  const bars = days.map(({ day, gross }, i) => {
    const bar = el("span", { class: sizes[i] < 0 ? "bar bad" : "bar", hidden: isZero(gross) });
    Object.assign(bar.style, { height: percent(Math.abs(sizes[i])), bottom: percent(Math.min(0, sizes[i]) - lowest) });
    const text = `${day}: ${money(gross, currency)}`;
    return el("li", { title: text, "aria-label": text }, bar, el("span", { class: "tick", "aria-hidden": "true" }, String(i + 1)));
  });
  const axis = marks.map((mark) => {
    const line = el("div", { class: mark === 0 ? "mark zero" : "mark" }, el("span", {}, axisFormat.format(mark)));
    line.style.bottom = percent(mark - lowest);
    return line;
  });
  return el("figure", {}, el("figcaption", { class: "muted" }, `Gross sales by day, in ${currency}`),
    el("div", { class: "plot" }, el("div", { class: "axis", "aria-hidden": "true" }, ...axis), el("ol", { class: "chart" }, ...bars)));
}

/**
 * Returns a few round numbers, zero among them, that span a range.
 * @param {number} lowest
 * @param {number} highest
 */
function axisMarks(lowest, highest) {
  const rough = (highest - lowest || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor(lowest / step), Math.ceil(highest / step)];
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step || 0);
}
