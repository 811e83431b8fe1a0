// One month of the ledger: sales by day, totals by country and rate, and the entries.

/** @import { Entry, Total } from "./types.js" */
import { call } from "./api.js";
import { salesChart } from "./chart.js";
import { time, toField, zone } from "./dates.js";
import { button, callout, card, el, replace, scrolling, table } from "./dom.js";
import { exportControls } from "./export.js";
import { eventName } from "./history.js";
import { isZero, sum } from "./money.js";
import { amounts } from "./parts.js";
import { orderRoute, pushRoute } from "./router.js";
import { Slot } from "./storage.js";
import { messageOf } from "./wording.js";

const monthFormat = new Intl.DateTimeFormat(undefined, { month: "long", year: "numeric" });
const monthPattern = "[1-9]\\d{3}-(0[1-9]|1[0-2])";

/** @returns {Slot<{from: string, pages: number}>} How many pages of a month's entries were on the screen. */
const pagesShown = () => new Slot("entries");

/** @param {string} month */
const titleOf = (month) => monthFormat.format(dayIn(month, 1));

/**
 * The heading stays while another month loads, so that Earlier can be pressed several times in a row.
 * @param {URLSearchParams} query
 */
export async function ledgerView(query) {
  let month = query.get("month") ?? toField(new Date()).slice(0, 7);
  if (!new RegExp(`^${monthPattern}$`).test(month)) throw new Error("That is not a month. Write one such as 2026-03.");
  const heading = el("h1", { tabindex: "-1" }, `Ledger, ${titleOf(month)}`);
  const content = el("div", { class: "stack" }, ...await monthCards(month));

  /** @param {string} chosen */
  async function show(chosen) {
    month = chosen;
    heading.textContent = `Ledger, ${titleOf(month)}`;
    pushRoute(`#/ledger?month=${month}`, heading.textContent);
    replace(content, el("p", { class: "muted loading", role: "status" }, "Loading…"));
    const cards = await monthCards(chosen).catch((error) => [callout("bad", "This could not be shown", el("p", {}, messageOf(error)))]);
    if (chosen === month) replace(content, ...cards);
  }
  return el("div", { class: "stack" }, el("div", { class: "heading ledger" }, heading, monthPicker(month, show)), content);
}

/** @param {string} month */
async function monthCards(month) {
  const days = daysOf(month);
  const dates = { from: days[0], to: days[days.length - 1] };
  const totals = await call((shop) => shop.totals({ ...dates, by: "day", tz: zone }));
  if (totals.length === 0) return [callout("plain", `Nothing was sold or paid in ${titleOf(month)}`, el("p", {}, "An order enters the ledger when it is confirmed or paid."))];
  return [...[...Map.groupBy(totals, ({ currency }) => currency)].map(([currency, rows]) => currencyCard(currency, rows, days)), await entriesCard(dates)];
}

/**
 * Day 0 is the last of the month before, and a day past the month's end is in the next.
 * @param {string} month
 * @param {number} day
 */
function dayIn(month, day) {
  return new Date(Number(month.slice(0, 4)), Number(month.slice(5)) - 1, day, 12);
}

/** @param {string} month */
function daysOf(month) {
  return Array.from({ length: 31 }, (_, i) => toField(dayIn(month, i + 1)).slice(0, 10)).filter((day) => day.startsWith(month));
}

/**
 * @param {string} month
 * @param {(month: string) => void} show
 */
function monthPicker(month, show) {
  // A browser with no picker for months shows a text field, which the pattern checks.
  const input = el("input", { name: "month", type: "month", value: month, required: true, pattern: monthPattern, placeholder: "2026-03" });
  /** @param {number} day */
  const moveTo = (day) => {
    input.value = month = toField(dayIn(month, day)).slice(0, 7);
    show(month);
  };
  const form = el("form", { class: "actions bottom" },
    el("label", { class: "field" }, "Month", input), el("button", { class: "button" }, "Show"),
    el("div", { class: "pair" }, button("Earlier", () => moveTo(0)), button("Later", () => moveTo(32))));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    month = input.value;
    show(month);
  });
  return form;
}

/**
 * @param {Total[]} totals
 * @param {"net" | "tax" | "gross" | "paid"} member
 */
const sumOf = (totals, member) => sum(totals.map((total) => total[member]));

/**
 * @param {string} currency
 * @param {Total[]} totals
 * @param {string[]} days
 */
function currencyCard(currency, totals, days) {
  // Payments have no country and no rate, so they stay out of the table.
  const sales = totals.filter(({ gross, tax, paid }) => !isZero(gross) || !isZero(tax) || isZero(paid));
  const groups = [...Map.groupBy(sales, ({ country, taxRate }) => JSON.stringify([country, taxRate])).values()]
    .sort(([a], [b]) => (a.country ?? "").localeCompare(b.country ?? "") || Number(a.taxRate ?? -1) - Number(b.taxRate ?? -1));
  const section = card(`In ${currency}`,
    amounts([["Net", sumOf(totals, "net")], ["Tax", sumOf(totals, "tax")], ["Gross", sumOf(totals, "gross")], ["Paid", sumOf(totals, "paid")]], "figures"),
    sales.length > 0 && salesChart(days.map((day) => ({ day, gross: sumOf(sales.filter(({ period }) => period === day), "gross") })), currency),
    sales.length > 0 && scrolling(`Sales in ${currency} by country and rate`, table(["Country", "#Tax rate", "#Net", "#Tax", "#Gross"], groups.map((group) => [
      group[0].country ?? "None", group[0].taxRate ? `${group[0].taxRate}%` : "None", sumOf(group, "net"), sumOf(group, "tax"), sumOf(group, "gross"),
    ]))));
  section.id = `ledger-${currency}`;
  return section;
}

/**
 * Shows as many entries as the person last saw of this month, so that Back finds their place.
 * @param {{from: string, to: string}} dates
 */
async function entriesCard(dates) {
  const [list, footer] = [el("div", { id: "entries", tabindex: "-1" }), el("div", { class: "actions" })];
  let [cursor, pages] = ["", 0];

  /** @returns {Promise<boolean>} Whether there are more. */
  async function loadPage() {
    const loadNext = () => {
      list.focus({ preventScroll: true });
      void loadPage();
    };
    replace(footer, el("p", { class: "muted" }, "Loading…"));
    try {
      const { entries, nextCursor = "" } = await call((shop) => shop.ledgerPage({ ...dates, tz: zone, cursor, limit: 50 }));
      const page = table(["When", "Order", "Step", "Country", "#Tax rate", "#Net", "#Tax", "#Gross", "#Paid", "Currency"], entries.map(entryCells));
      if (cursor) list.querySelector("tbody")?.append(...page.tBodies[0].rows);
      else replace(list, scrolling("Entries", page));
      [cursor, pages] = [nextCursor, pages + 1];
      pagesShown().set({ from: dates.from, pages });
      replace(footer, cursor !== "" && button("Show later entries", loadNext));
      return cursor !== "";
    } catch (error) {
      replace(footer, el("p", { class: "fault" }, `The entries could not be read. ${messageOf(error)}`), button("Try again", loadNext));
      return false;
    }
  }
  const last = pagesShown().get();
  const wanted = last?.from === dates.from ? last.pages : 1;
  let hasMore = true;
  while (hasMore && pages < wanted) hasMore = await loadPage();
  return card("Entries", list, el("div", { class: "heading" }, footer, exportControls([{ name: "ledger", route: "ledger" }], () => dates)));
}

/** @param {Entry} entry */
function entryCells({ at, orderId, type, reference, country, taxRate, net, tax, gross, paid, currency }) {
  const amounts = isZero(paid) ? [net, tax, gross, undefined] : [undefined, undefined, undefined, paid];
  return [
    time(at), el("a", { href: orderRoute(orderId), class: "id" }, orderId), [eventName(type), reference].filter(Boolean).join(", "),
    country, taxRate && `${taxRate}%`, ...amounts, currency,
  ];
}
