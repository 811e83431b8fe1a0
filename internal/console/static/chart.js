import { el } from "./dom.js";
import { isZero, toMillionths } from "./money.js";

/**
 * Draws a bar for each day. A day on which more was refunded than sold hangs below the line.
 * @param {{day: string, gross: string}[]} days
 * @param {string} currency
 */
export function salesChart(days, currency) {
  // Floats only size the bars. The amounts that are shown stay the server's text.
  const sizes = days.map(({ gross }) => Number(toMillionths(gross)));
  const [highest, lowest] = [Math.max(0, ...sizes), Math.min(0, ...sizes)];
  /** @param {number} size */
  const percent = (size) => `${100 * size / (highest - lowest || 1)}%`;

  const bars = days.map(({ day, gross }, i) => {
    const bar = el("span", { class: sizes[i] < 0 ? "bar bad" : "bar", hidden: isZero(gross) });
    Object.assign(bar.style, { height: percent(Math.abs(sizes[i])), bottom: percent(Math.min(0, sizes[i]) - lowest) });
    const text = `${day}: ${gross} ${currency}`;
    return el("li", { title: text, "aria-label": text }, bar, el("span", { class: "tick", "aria-hidden": "true" }, String(i + 1)));
  });
  const chart = el("ol", { class: "chart" }, ...bars);
  chart.style.setProperty("--zero", percent(-lowest));
  const best = days[sizes.indexOf(highest)];
  return el("figure", {}, el("figcaption", { class: "muted" }, "Gross sales by day.", highest > 0 && ` The highest is ${best.gross}, on day ${days.indexOf(best) + 1}.`), chart);
}
