// Saves a spreadsheet. A plain link could not carry the token, so the file is fetched and then handed to the browser.

/** @import { Texts } from "./values.js" */
import { call } from "./api.js";
import { zone } from "./dates.js";
import { button, el, replace } from "./dom.js";
import { messageOf } from "./wording.js";

/** @typedef {{name: string, route: "orders" | "ledger", rows?: string}} Sheet */

/**
 * @param {Sheet[]} sheets
 * @param {() => Texts} currentQuery It may throw, to say why there is none.
 */
export function exportControls(sheets, currentQuery) {
  const progress = el("p", { id: "export", class: "muted", role: "status" });
  let isRunning = false;
  /**
   * @param {Sheet} sheet
   * @param {"xlsx" | "csv"} format
   */
  async function download({ name, route, rows }, format) {
    if (isRunning) return;
    isRunning = true;
    replace(progress, "Exporting…");
    try {
      const query = currentQuery();
      const file = await call((shop) => shop.export(`${route}.${format}`, { ...query, rows, tz: zone }));
      const dates = [query.from && `-from-${query.from}`, query.to && `-to-${query.to}`].join("");
      const link = el("a", { href: URL.createObjectURL(file), download: `${name}${dates}.${format}` });
      link.click();
      URL.revokeObjectURL(link.href);
      replace(progress, `Exported as ${link.download}.`);
    } catch (error) {
      replace(progress, el("span", { class: "fault" }, `Nothing was exported. ${messageOf(error)}`));
    }
    isRunning = false;
  }
  return el("div", { class: "actions" }, progress, ...sheets.map((sheet) => el("div", { class: "pair", role: "group", "aria-label": `Export ${sheet.name}` },
    button(`Export ${sheet.name}`, () => download(sheet, "xlsx"), { title: "As an XLSX file, for Excel or LibreOffice" }),
    button("CSV", () => download(sheet, "csv"), { "aria-label": `Export ${sheet.name} as CSV` }))));
}
