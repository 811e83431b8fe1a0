import { grouped } from "./money.js";

/** @typedef {Node | string | false | undefined} Child */

/**
 * Makes an element. Strings become text nodes, so users' text is never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined>} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  replace(element, ...children);
  return element;
}

/**
 * Replaces an element's children, leaving out those that are false or undefined.
 * @param {Element} element
 * @param {Child[]} children
 */
export function replace(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== undefined && child !== false));
}

/**
 * @param {string} label
 * @param {() => void} onPress
 * @param {Record<string, string | boolean>} [attributes]
 */
export function button(label, onPress, attributes = {}) {
  const element = el("button", { type: "button", class: "button", ...attributes }, label);
  element.addEventListener("click", () => onPress());
  return element;
}

/**
 * Each cell carries its heading, to show beside it on a narrow screen.
 * @param {string[]} headings One that starts with # is over numbers, whose digits are then grouped.
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const columns = headings.map((heading) => ({ label: heading.replace("#", ""), align: heading.startsWith("#") && "number" }));
  return el("table", { class: "table" },
    el("thead", {}, el("tr", {}, ...columns.map(({ label, align }) => el("th", { scope: "col", class: align }, label)))),
    el("tbody", {}, ...rows.map((row) =>
      el("tr", {}, ...row.map((cell, i) =>
        el("td", { class: columns[i].align, "data-label": columns[i].label }, columns[i].align && typeof cell === "string" ? grouped(cell) : cell))))));
}

/**
 * A table without the columns that no row uses.
 * @template Row
 * @param {Row[]} rows
 * @param {[heading: string, cell: (row: Row, index: number) => Child][]} columns
 */
export function sparseTable(rows, columns) {
  const used = columns.map(([heading, cell]) => ({ heading, cells: rows.map(cell) })).filter(({ cells }) => cells.some(Boolean));
  return table(used.map(({ heading }) => heading), rows.map((_, i) => used.map(({ cells }) => cells[i] || undefined)));
}

/**
 * Keeps long content within a box that the keyboard can scroll. A phone shows no scroll bar, so the box says where there is more.
 * @param {string} label
 * @param {Child} content
 */
export function scrolling(label, content) {
  const box = el("div", { class: "scroll", role: "region", "aria-label": label, tabindex: "0" }, content);
  const sayWhereIsMore = () => {
    const [below, beside] = [box.scrollHeight - box.clientHeight - box.scrollTop, box.scrollWidth - box.clientWidth - box.scrollLeft];
    box.dataset.more = below > 2 ? "More below ↓" : beside > 2 ? "More to the right →" : "";
  };
  box.addEventListener("scroll", sayWhereIsMore);
  const sizes = new ResizeObserver(sayWhereIsMore);
  for (const element of [box, ...box.children]) sizes.observe(element);
  return box;
}

/**
 * @param {[string, Child][]} pairs Those with no value are left out.
 * @param {string} [className]
 */
export function facts(pairs, className = "facts") {
  return el("dl", { class: className }, ...pairs.filter(([, value]) => value).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value))));
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", { tabindex: "-1" }, title), ...children);
}

/**
 * @param {"good" | "doubt" | "bad" | "plain"} tone
 * @param {string} title
 * @param {Child[]} children
 */
export function callout(tone, title, ...children) {
  return el("div", { class: `callout ${tone}` }, el("h2", {}, title), ...children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} status */
export function badge(status) {
  return el("span", { class: "badge", "data-status": status }, status);
}
