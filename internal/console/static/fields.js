/** @import { Child } from "./dom.js" */
/** @import { Kind } from "./labels.js" */
/** @import { Texts } from "./values.js" */
/** @import { Work } from "./work.js" */
import { button, el, replace } from "./dom.js";
import { rowNoun } from "./faults.js";
import { namesUnder, specOf } from "./labels.js";
import { blankCells } from "./values.js";

const rowsPerPage = 25;

/** @type {Partial<Record<Kind, string>>} What a phone shows. A discount gets the whole keyboard, since the one for decimals has no %. */
const keyboards = { amount: "decimal", rate: "decimal", quantity: "numeric", phone: "tel", email: "email" };

/** Makes a form's inputs, which write what is typed into its work. */
export class Fields {
  #work;
  #onChange;

  /** @type {Map<string, (key: number) => void>} By member, draws the page that holds a row. */
  #drawPage = new Map();

  /**
   * @param {Work} work
   * @param {(name?: string) => void} onChange Is told the field, if one was typed in.
   */
  constructor(work, onChange) {
    this.#work = work;
    this.#onChange = onChange;
  }

  /** @param {string} pointer */
  has(pointer) {
    return pointer in this.#work.values.fields;
  }

  /** @param {string} pointer */
  text(pointer) {
    return this.#work.values.fields[pointer];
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
   * Radio buttons.
   * @param {string} pointer
   * @param {string[]} [offered] Those of its values that can be chosen here.
   */
  choice(pointer, offered) {
    const { label, options = {} } = specOf(pointer) ?? {};
    return el("fieldset", { class: "choice" }, el("legend", {}, label),
      ...(offered ?? Object.keys(options)).map((value) => this.#box("radio", pointer, value, options[value])),
      ...this.#faults((name) => name === pointer));
  }

  /** @param {string} pointer */
  tick(pointer) {
    return el("div", { class: "choice" }, this.#box("checkbox", pointer, "yes", specOf(pointer)?.label));
  }

  /**
   * @param {"radio" | "checkbox"} type
   * @param {string} name
   * @param {string} value
   * @param {Child} label
   */
  #box(type, name, value, label) {
    const { fields } = this.#work.values;
    const input = el("input", { type, id: `field${name}:${value}`, name, value, checked: fields[name] === value, autocomplete: "off" });
    input.addEventListener("change", () => {
      fields[name] = input.checked ? value : "";
      this.#clearFault(name);
      this.#changed(name);
    });
    return el("label", {}, input, label);
  }

  /**
   * Types for the person, who is then asked nothing about it.
   * @param {Texts} texts By field.
   */
  fill(texts) {
    for (const [name, text] of Object.entries(texts)) {
      this.#work.values.fields[name] = this.#work.accepted[name] = text;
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
   * @param {string[]} [columns]
   * @param {Texts} [preset] What a new row begins with.
   */
  editableRows(member, columns = namesUnder(`/${member}/*`), preset = {}) {
    const rows = this.#work.values[member];
    const noun = rowNoun(member, this.#work.values).toLowerCase();
    /** @param {number} index */
    const show = (index) => {
      this.#changed();
      this.#drawPage.get(member)?.(rows[index]?.key);
      (inputNamed(`/${member}/${rows[index]?.key}/${columns[0]}`) ?? container).focus();
    };
    const add = () => {
      const key = Math.max(this.#work.base[member].length, ...rows.map((row) => row.key + 1));
      show(rows.push({ key, cells: { ...blankCells(member), ...preset } }) - 1);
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
    const { faults } = this.#work;
    // An <input> would drop a line break from text that has one.
    const input = el(kind === "long" || /[\r\n]/.test(holder[property]) ? "textarea" : "input", {
      id: `field${name}`, name, placeholder: hint, autocomplete: "off", inputmode: kind && keyboards[kind],
      "aria-invalid": faults[name] && "true", "aria-describedby": faults[name] && `fault${name}`,
    });
    input.value = holder[property];
    input.addEventListener("input", () => {
      holder[property] = input.value;
      this.#clearFault(name);
      this.#changed(name);
    });
    return el("div", { class: "field", "data-kind": kind }, el("label", { for: input.id }, label), input);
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

  /**
   * A fault that belongs to no field may be mended by any change.
   * @param {string} [typedIn]
   */
  #changed(typedIn) {
    for (const name of Object.keys(this.#work.faults)) {
      if (!specOf(name)) delete this.#work.faults[name];
    }
    this.#onChange(typedIn);
  }
}

/** @param {string} name */
function inputNamed(name) {
  return /** @type {HTMLInputElement | null} */ (document.getElementById(`field${name}`));
}
