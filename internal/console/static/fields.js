/** @import { Row } from "./values.js" */
import { button, el } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} value
 * @property {string} [fault] What is wrong with the value.
 * @property {string} [hint]
 * @property {string} [inputmode]
 * @property {boolean} [multiline]
 */

let fieldCount = 0;

/**
 * @param {Field} spec
 * @param {(value: string) => void} onInput
 */
export function field({ name, label, value, fault, hint, inputmode, multiline }, onInput) {
  const id = `field-${++fieldCount}`;
  const input = el(multiline ? "textarea" : "input", {
    id, name, inputmode, placeholder: hint, autocomplete: "off", "aria-invalid": fault && "true", "aria-describedby": fault && `${id}-fault`,
  });
  input.value = value;
  input.addEventListener("input", () => onInput(input.value));
  return el("div", { class: "field" }, el("label", { for: id }, label), input, fault && el("p", { id: `${id}-fault`, class: "fault" }, fault));
}

const rowsPerPage = 25;

/**
 * Edits rows in place, a page at a time, so that a long order stays quick.
 * @param {object} spec
 * @param {string} spec.member
 * @param {string} spec.noun
 * @param {Row[]} spec.rows
 * @param {{name: string, label: string, inputmode?: string}[]} spec.columns
 * @param {Map<string, string>} spec.faults By pointers such as /items/3/sku.
 * @param {() => void} onInput
 */
export function rowsEditor({ member, noun, rows, columns, faults }, onInput) {
  const container = el("div", { class: `rows ${member}` });
  // Faults stay with their rows when others are removed.
  const sentAs = new Map(rows.map((row, i) => [row, `/${member}/${i}`]));
  const faulty = rows.filter((_, i) => [...faults.keys()].some((pointer) => `${pointer}/`.startsWith(`/${member}/${i}/`)));

  /**
   * @param {Row} row
   * @param {number} index
   */
  function drawRow(row, index) {
    const fault = faults.get(sentAs.get(row) ?? "none");
    return el("div", { class: "row", role: "group", "aria-label": `${noun} ${index + 1}`, "data-index": String(index) },
      el("span", { class: "index muted", "aria-hidden": "true" }, String(index + 1)),
      ...columns.map(({ name, label, inputmode }) => field(
        { name: `/${member}/${index}/${name}`, label, inputmode, value: row[name] ?? "", fault: faults.get(`${sentAs.get(row)}/${name}`) },
        (value) => {
          row[name] = value;
          onInput();
        })),
      button("Remove", () => {
        rows.splice(index, 1);
        onInput();
        reveal(Math.min(index, rows.length - 1));
      }, { "aria-label": `Remove ${noun} ${index + 1}` }),
      fault && el("p", { class: "fault" }, fault));
  }

  /** @param {number} index A row that the page must hold. */
  function draw(index) {
    const pages = Array.from({ length: Math.ceil(rows.length / rowsPerPage) }, (_, page) => page * rowsPerPage);
    const start = Math.max(0, index - index % rowsPerPage);
    const pager = el("select", {}, ...pages.map((first) => {
      const page = rows.slice(first, first + rowsPerPage);
      const marked = page.some((row) => faulty.includes(row)) ? " (has wrong values)" : "";
      return el("option", { value: String(first), selected: first === start }, `${first + 1} to ${first + page.length} of ${rows.length}${marked}`);
    }));
    pager.addEventListener("change", () => {
      draw(Number(pager.value));
      container.querySelector("select")?.focus();
    });
    container.replaceChildren(
      ...rows.slice(start, start + rowsPerPage).map((row, i) => drawRow(row, start + i)),
      el("div", { class: "actions" },
        button(`Add ${noun}`, () => reveal(rows.push({}) - 1), { "data-repeats": true }),
        pages.length > 1 && el("label", { class: "pager" }, "Showing", pager)));
  }

  /** @param {number} index */
  function reveal(index) {
    draw(index);
    /** @type {HTMLElement | null} */ (container.querySelector(`[data-index="${index}"] input, .actions button`))?.focus();
  }

  draw(rows.indexOf(faulty[0]));
  return container;
}
