/** @import { Outcome } from "./intention.js" */
/** @import { Order } from "./types.js" */
/** @import { Row, Values } from "./values.js" */
import { orderPath, read } from "./api.js";
import { button, byId, card, el } from "./dom.js";
import { field, rowsEditor } from "./fields.js";
import { submit } from "./notice.js";
import { reviewPanel } from "./review.js";
import { go, orderRoute } from "./router.js";
import { forgetTyped, keepTyped, recallTyped } from "./typed.js";
import { changedMembers, labels, membersOf, pointersUnder, rebase, valuesOf } from "./values.js";

/** @typedef {{values: Values, reviewed?: Order}} Work What is typed, and the version that it began from. */

/**
 * The form for a new order, or for the draft with this ID.
 * @param {string} route
 * @param {string} [id]
 * @param {Outcome} [refusal]
 */
export async function editorView(route, id, refusal) {
  const current = id ? (await read(orderPath(id))).order : undefined;
  /** @type {Work} */
  const work = JSON.parse(recallTyped(route) || "null") ??
    { reviewed: current, values: current ? valuesOf(current) : { ...valuesOf({}), items: [{}] } };
  const review = current && work.reviewed && current.revision !== work.reviewed.revision && reviewOf(route, work.values, work.reviewed, current);
  const closed = current !== undefined && current.status !== "draft";
  const keep = () => keepTyped(route, JSON.stringify(work));
  const home = id ? orderRoute(id) : "#/";

  const form = el("form", { novalidate: true }, el("fieldset", { class: "writes stack" },
    ...sections(work.values, !id, faultsOf(work.values, refusal), keep),
    el("div", { class: "actions sticky" },
      el("button", { class: "button primary", disabled: Boolean(review) || closed }, id ? "Save" : "Create draft"),
      button("Discard", () => {
        forgetTyped(route);
        location.hash = home;
      }))));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dropBlankRows(work.values);
    keep();
    save(route, work);
  });
  return el("div", { class: "stack" },
    el("a", { href: home, class: "back" }, id ? "← The order" : "← All orders"),
    el("div", { class: "heading" },
      el("h1", { tabindex: "-1" }, id ? `Edit order ${id}` : "New order"),
      work.reviewed && el("p", { id: "state" }, `from revision ${work.reviewed.revision}`)),
    review,
    closed && el("p", { class: "callout bad" }, `This order is ${current.status}, and only a draft can be edited.`),
    form);
}

/**
 * @param {string} route
 * @param {Values} typed
 * @param {Order} reviewed
 * @param {Order} current
 */
function reviewOf(route, typed, reviewed, current) {
  const rebased = () => rebase(valuesOf(reviewed), typed, valuesOf(current));
  const { clashes } = rebased();
  const accept = async () => {
    keepTyped(route, JSON.stringify({ reviewed: current, values: rebased().values }));
    byId("notice").replaceChildren();
    await go(route);
    byId("view").querySelector("h1")?.focus();
  };
  return reviewPanel(reviewed, current, current.status === "draft" ? accept : undefined,
    el("p", {}, "What you typed is kept below. Nothing is sent until you save again."),
    clashes.length > 0 && el("p", {}, el("strong", {}, `You changed these too, and saving replaces their change: ${clashes.join(", ")}.`)));
}

/** @param {Values} values */
function dropBlankRows(values) {
  for (const rows of [values.items, values.metadata]) {
    rows.splice(0, rows.length, ...rows.filter((row) => Object.values(row).some((text) => text !== "")));
  }
}

/**
 * @param {string} route
 * @param {Work} work
 */
async function save(route, { values, reviewed }) {
  if (repeatedName(values.metadata) >= 0) {
    await go(route);
    /** @type {HTMLElement | null} */ (document.querySelector("[aria-invalid]"))?.focus();
  } else if (!reviewed) {
    submit({ request: { method: "POST", path: "/api/orders", body: JSON.stringify(membersOf(values)) }, label: "Create an order", route });
  } else {
    const changed = changedMembers(valuesOf(reviewed), values);
    const body = JSON.stringify({ expectedRevision: reviewed.revision, ...changed });
    if (Object.keys(changed).length > 0) {
      submit({ request: { method: "PATCH", path: orderPath(reviewed.id), body }, label: `Edit order ${reviewed.id}`, route });
    } else {
      forgetTyped(route);
      location.hash = orderRoute(reviewed.id);
    }
  }
}

/**
 * A JSON object cannot carry a name twice, so the server would never see this fault.
 * @param {Row[]} metadata
 */
function repeatedName(metadata) {
  const names = metadata.map(({ name = "" }) => name);
  return names.findIndex((name, i) => names.indexOf(name) < i);
}

/**
 * @param {Values} values
 * @param {Outcome} [refusal]
 */
function faultsOf({ metadata }, refusal) {
  const faults = new Map(refusal?.body.errors?.map(({ pointer = "", detail }) => {
    const row = metadata.findIndex(({ name = "" }) => pointer === `/metadata/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`);
    return [row < 0 ? pointer : `/metadata/${row}`, detail];
  }));
  if (refusal?.body.error === "order_exists") faults.set("/id", "Another order has this ID.");
  const repeated = repeatedName(metadata);
  if (repeated >= 0) faults.set(`/metadata/${repeated}/name`, "Use each name once.");
  return faults;
}

/**
 * @param {Values} values
 * @param {boolean} isNew
 * @param {Map<string, string>} faults
 * @param {() => void} keep
 */
function sections(values, isNew, faults, keep) {
  /**
   * @param {string} pointer
   * @param {{hint?: string, inputmode?: string, multiline?: boolean}} [options]
   */
  const input = (pointer, options) => field(
    { name: pointer, label: labels[pointer], value: values.fields[pointer], fault: faults.get(pointer), ...options },
    (value) => {
      values.fields[pointer] = value;
      keep();
    });
  /** @param {(HTMLElement | false)[]} inputs */
  const grid = (...inputs) => el("div", { class: "grid" }, ...inputs);
  /** @param {string} pointer */
  const fault = (pointer) => faults.has(pointer) && el("p", { class: "fault" }, faults.get(pointer));
  const itemColumns = [
    { name: "sku", label: "SKU" }, { name: "name", label: "Name" },
    { name: "quantity", label: "Quantity", inputmode: "numeric" }, { name: "unitPrice", label: "Unit price", inputmode: "decimal" },
  ];
  const metadataColumns = [{ name: "name", label: "Name" }, { name: "value", label: "Value" }];

  return [
    card("Order", grid(isNew && input("/id", { hint: "Optional" }), input("/currency", { hint: "Such as GBP" }))),
    card("Items", fault("/items"), rowsEditor({ member: "items", noun: "line", rows: values.items, columns: itemColumns, faults }, keep)),
    card("Charges", fault("/total"), grid(...["/shipping", "/tax", "/discount"].map((pointer) => input(pointer, { inputmode: "decimal" })))),
    card("Customer", grid(...pointersUnder("customer").map((pointer) => input(pointer)))),
    card("Ship to", grid(...pointersUnder("shippingAddress").map((pointer) => input(pointer)))),
    card("Note and metadata", input("/note", { multiline: true }), fault("/metadata"),
      rowsEditor({ member: "metadata", noun: "metadata", rows: values.metadata, columns: metadataColumns, faults }, keep)),
  ];
}
