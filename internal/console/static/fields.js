/** @import { Child } from "./dom.js" */
/** @import { Texts } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, el, replace } from "./dom.js";
import { rowNoun } from "./faults.js";
import { namesUnder, specOf } from "./labels.js";
import { blankCells } from "./values.js";

const rowsPerPage = 25;

/** Makes a form's inputs, which write what is typed into its work. */
export class Fields {
  #work;
  #onChange;

  /** @type {Map<string, (key: number) => void>} By member, draws the page that holds a row. */
  #drawPage = new Map();

  /**
   * @param {Work} work
   * @param {() => void} onChange
   */
  constructor(work, onChange) {
    this.#work = work;
    this.#onChange = onChange;
  }

  /** @param {string} pointer */
  has(pointer) {
    return pointer in this.#work.values.fields;
  }

  /** @param {string[]} pointers */
  grid(...pointers) {
    return el("div", { class: "grid" }, ...pointers.map((pointer) => this.field(pointer)));
  }

  /** @param {string} member Such as "customer". */
  group(member) {
    return this.grid(...namesUnder(`/${member}`).map((name) => `/${member}/${name}`));
  }

  /**
   * @param {string} pointer
   * @param {string} [hint] Shown in place of the field's usual one.
   */
  field(pointer, hint) {
    const field = this.#input(pointer, this.#work.values.fields, pointer, hint);
    if (!pointer.startsWith("/lines/")) field.append(...this.#faults((name) => name === pointer));
    return field;
  }

  /**
   * Types for the person.
   * @param {Texts} texts By field.
   */
  fill(texts) {
    for (const [name, text] of Object.entries(texts)) {
      this.#work.values.fields[name] = text;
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
    const [, member, key] = name.split("/");
    this.#drawPage.get(member)?.(Number(key));
    inputNamed(name)?.focus();
  }

  /**
   * A row for each of the order's own lines.
   * @param {number} count
   * @param {(index: number) => Child[]} drawRow
   * @param {Child} [action]
   */
  lineRows(count, drawRow, action) {
    return this.#pagedRows("lines", () => [...Array(count).keys()], drawRow, action);
  }

  /**
   * Rows that can be added and removed.
   * @param {"items" | "metadata"} member
   */
  editableRows(member) {
    const rows = this.#work.values[member];
    const noun = rowNoun(member, this.#work.values).toLowerCase();
    const columns = namesUnder(`/${member}/*`);
    /** @param {number} index */
    const show = (index) => {
      this.#changed();
      this.#drawPage.get(member)?.(rows[index]?.key);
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
    const container = this.#pagedRows(member, () => rows.map(({ key }) => key), (index) => [
      ...columns.map((column) => this.#input(`/${member}/${rows[index].key}/${column}`, rows[index].cells, column)),
      button("Remove", () => remove(index), { "aria-label": `Remove ${noun} ${index + 1}` }),
    ], button(`Add ${noun}`, add));
    return container;
  }

  /**
   * Shows rows a page at a time, so that a long order stays quick.
   * @param {string} member
   * @param {() => number[]} currentKeys
   * @param {(index: number) => Child[]} drawRow
   * @param {Child} action
   */
  #pagedRows(member, currentKeys, drawRow, action) {
    const [page, pager] = [el("div", { class: "page" }), el("select")];
    const pagerLabel = el("label", { class: "pager" }, "Showing", pager);
    const noun = rowNoun(member, this.#work.values);
    /** @param {number} index */
    const draw = (index) => {
      const keys = currentKeys();
      const start = Math.max(0, index - index % rowsPerPage);
      replace(page, ...keys.slice(start, start + rowsPerPage).map((key, i) =>
        el("div", { class: "row", role: "group", "aria-label": `${noun} ${start + i + 1}` },
          el("span", { class: "index muted", "aria-hidden": "true" }, String(start + i + 1)), ...drawRow(start + i),
          // A row's fields are too narrow to hold their faults.
          ...this.#faults((name) => name.startsWith(`/${member}/${key}/`)))));
      const starts = [...keys.keys()].filter((i) => i % rowsPerPage === 0);
      replace(pager, ...starts.map((first) =>
        el("option", { value: String(first), selected: first === start }, `${first + 1} to ${Math.min(first + rowsPerPage, keys.length)} of ${keys.length}`)));
      pagerLabel.hidden = starts.length < 2;
    };
    pager.addEventListener("change", () => draw(Number(pager.value)));
    this.#drawPage.set(member, (key) => draw(currentKeys().indexOf(key)));
    draw(0);
    return el("div", { class: `rows ${member}`, tabindex: "-1" }, page, el("div", { class: "actions" }, action, pagerLabel));
  }

  /**
   * @param {string} name
   * @param {Texts} holder
   * @param {string} property Where in holder the text is.
   * @param {string} [hint]
   */
  #input(name, holder, property, hint = specOf(name)?.hint) {
    const { label, kind } = specOf(name) ?? {};
    const { faults, typedIn } = this.#work;
    // An <input> would drop a line break from text that has one.
    const input = el(kind === "long" || /[\r\n]/.test(holder[property]) ? "textarea" : "input", {
      id: `field${name}`, name, placeholder: hint, autocomplete: "off",
      inputmode: kind === "amount" || kind === "rate" ? "decimal" : kind === "quantity" && "numeric",
      "aria-invalid": faults[name] && "true", "aria-describedby": faults[name] && `fault${name}`,
    });
    input.value = holder[property];
    input.addEventListener("input", () => {
      holder[property] = input.value;
      if (!typedIn.includes(name)) typedIn.push(name);
      this.#clearFault(name);
      this.#changed();
    });
    return el("div", { class: "field" }, el("label", { for: input.id }, label), input);
  }

  /** @param {(name: string) => boolean} isWanted */
  #faults(isWanted) {
    return Object.entries(this.#work.faults).filter(([name]) => isWanted(name)).map(([name, fault]) => el("p", { id: `fault${name}`, class: "fault" }, fault));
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
