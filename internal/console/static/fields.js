/** @import { Child } from "./dom.js" */
/** @import { Row, Texts } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, el, replace } from "./dom.js";
import { namesUnder, rowNouns, specOf } from "./labels.js";
import { blankCells } from "./values.js";
import { rowOf } from "./work.js";

const rowsPerPage = 25;

/** Makes a form's inputs, which write what is typed into its work. */
export class Fields {
  #work;
  #onChange;

  /** @type {Map<string, (index: number) => void>} Draws the page that holds a row. */
  #drawPage = new Map();

  /**
   * @param {Work} work
   * @param {() => void} onChange
   */
  constructor(work, onChange) {
    this.#work = work;
    this.#onChange = onChange;
  }

  /** @param {string[]} pointers */
  grid(...pointers) {
    return el("div", { class: "grid" }, ...pointers.map((pointer) => this.field(pointer)));
  }

  /** @param {string} member Such as "customer". */
  group(member) {
    return this.grid(...namesUnder(`/${member}`).map((name) => `/${member}/${name}`));
  }

  /** @param {string} pointer */
  field(pointer) {
    return this.#input(pointer, this.#work.values.fields, pointer);
  }

  /**
   * @param {"items" | "metadata"} member
   * @param {Row} row
   * @param {string} column
   */
  cell(member, row, column) {
    return this.#input(`/${member}/${row.key}/${column}`, row.cells, column);
  }

  /**
   * Types for the person.
   * @param {Texts} texts By field: a line's quantity, or one that is in no row.
   */
  fill(texts) {
    const { values } = this.#work;
    for (const [name, text] of Object.entries(texts)) {
      const { index } = rowOf(name, values);
      if (index < 0) values.fields[name] = text;
      else values.items[index].cells.quantity = text;
      const input = inputNamed(name);
      if (input) input.value = text;
      this.#clearFault(name);
    }
    this.#changed();
  }

  /**
   * Takes the person to a field, on whichever page of rows it is.
   * @param {string} name
   */
  reveal(name) {
    const { member, index } = rowOf(name, this.#work.values);
    if (index >= 0) this.#drawPage.get(member)?.(index);
    inputNamed(name)?.focus();
  }

  /**
   * Shows rows a page at a time, so that a long order stays quick.
   * @param {"items" | "metadata"} member
   * @param {(row: Row, index: number) => Child[]} drawRow
   * @param {Child} action
   */
  pagedRows(member, drawRow, action) {
    const rows = this.#work.values[member];
    const [page, pager] = [el("div", { class: "page" }), el("select")];
    const pagerLabel = el("label", { class: "pager" }, "Showing", pager);
    /** @param {number} index */
    const draw = (index) => {
      const start = Math.max(0, index - index % rowsPerPage);
      replace(page, ...rows.slice(start, start + rowsPerPage).map((row, i) =>
        el("div", { class: "row", role: "group", "aria-label": `${rowNouns[member]} ${start + i + 1}` },
          el("span", { class: "index muted", "aria-hidden": "true" }, String(start + i + 1)), ...drawRow(row, start + i))));
      const starts = rows.map((_, i) => i).filter((i) => i % rowsPerPage === 0);
      replace(pager, ...starts.map((first) =>
        el("option", { value: String(first), selected: first === start }, `${first + 1} to ${Math.min(first + rowsPerPage, rows.length)} of ${rows.length}`)));
      pagerLabel.hidden = starts.length < 2;
    };
    pager.addEventListener("change", () => draw(Number(pager.value)));
    this.#drawPage.set(member, draw);
    draw(0);
    return el("div", { class: `rows ${member}`, tabindex: "-1" }, page, el("div", { class: "actions" }, action, pagerLabel));
  }

  /**
   * Rows that can be added and removed.
   * @param {"items" | "metadata"} member
   */
  editableRows(member) {
    const rows = this.#work.values[member];
    const noun = rowNouns[member].toLowerCase();
    const columns = namesUnder(`/${member}/*`);
    /** @param {number} index */
    const show = (index) => {
      this.#changed();
      this.#drawPage.get(member)?.(index);
      (inputNamed(`/${member}/${rows[index]?.key}/${columns[0]}`) ?? container).focus();
    };
    const add = () => {
      const key = Math.max(this.#work.base[member].length, ...rows.map((row) => row.key + 1));
      show(rows.push({ key, cells: blankCells(member) }) - 1);
    };
    /** @param {number} index */
    const remove = (index) => {
      const [{ key }] = rows.splice(index, 1);
      for (const column of columns) this.#clearFault(`/${member}/${key}/${column}`);
      show(Math.min(index, rows.length - 1));
    };
    const container = this.pagedRows(member, (row, index) => [
      ...columns.map((column) => this.cell(member, row, column)),
      button("Remove", () => remove(index), { "aria-label": `Remove ${noun} ${index + 1}` }),
    ], button(`Add ${noun}`, add));
    return container;
  }

  /**
   * @param {string} name
   * @param {Texts} holder
   * @param {string} property Where in holder the text is.
   */
  #input(name, holder, property) {
    const { label, kind, hint } = specOf(name) ?? {};
    const fault = this.#work.faults[name];
    // An <input> would drop a line break from text that has one.
    const input = el(kind === "long" || /[\r\n]/.test(holder[property]) ? "textarea" : "input", {
      id: `field${name}`, name, placeholder: hint, autocomplete: "off",
      inputmode: kind === "amount" ? "decimal" : kind === "quantity" && "numeric",
      "aria-invalid": fault && "true", "aria-describedby": fault && `fault${name}`,
    });
    input.value = holder[property];
    input.addEventListener("input", () => {
      holder[property] = input.value;
      this.#clearFault(name);
      this.#changed();
    });
    return el("div", { class: "field" }, el("label", { for: input.id }, label), input, fault && el("p", { id: `fault${name}`, class: "fault" }, fault));
  }

  /** @param {string} name */
  #clearFault(name) {
    delete this.#work.faults[name];
    inputNamed(name)?.removeAttribute("aria-invalid");
    document.getElementById(`fault${name}`)?.remove();
  }

  /** A fault that belongs to no field may be mended by any change. */
  #changed() {
    for (const name of Object.keys(this.#work.faults)) {
      if (!specOf(name)) delete this.#work.faults[name];
    }
    this.#onChange();
  }
}

/** @param {string} name */
function inputNamed(name) {
  return /** @type {HTMLInputElement | null} */ (document.getElementById(`field${name}`));
}
