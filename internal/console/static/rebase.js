// Carries what a person typed over to a version of the order that they have yet to review.

/** @import { Order, Version } from "./types.js" */
/** @import { Row, Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { describeItem, valueChanges } from "./changes.js";
import { el, scrolling } from "./dom.js";
import { sharedAmounts } from "./labels.js";
import { canPair, merge } from "./merge.js";
import { changesTable, reviewPanel, versionOf } from "./review.js";
import { filled, pick } from "./values.js";
import { hasChanges, newWork, workSlot } from "./work.js";

/**
 * Returns the work as it will be, and the panel whose button stores it.
 * @param {string} route
 * @param {Work} old
 * @param {Version} reviewed
 * @param {{order: Order, fresh: Values, hasItems?: boolean}} now The order, and what its form would hold if it were opened afresh.
 */
export async function rebase(route, old, reviewed, { order, fresh, hasItems }) {
  // The order's new status may have taken some fields out of the form.
  const [base, typed] = [old.base, old.values].map(({ fields, items, metadata }) => ({
    inForm: { fields, items: hasItems ? items : [], metadata },
    outside: { fields: pick(fields, (pointer) => !(pointer in fresh.fields)), items: hasItems ? [] : items, metadata: [] },
  }));
  const lost = valueChanges(base.outside, typed.outside);
  const myLines = filled(typed.inForm.items);
  const isCertain = canPair(base.inForm.items, myLines, fresh.items);
  const { values, clashes } = merge(base.inForm, isCertain ? typed.inForm : { ...typed.inForm, items: base.inForm.items }, fresh);

  const work = { ...newWork(fresh, versionOf(order), order.erasedAt), values };
  // None of the person's rows is known to be one of the order's. So each gets a new key, and its typed amounts are asked about.
  const items = myLines.map(({ cells }, i) => ({ key: fresh.items.length + i, cells }));
  const typedFor = Object.fromEntries(items.flatMap(({ key }) => sharedAmounts.map((name) => [`/items/${key}/${name}`, ""])));
  const withMyLines = { ...work, values: { ...values, items }, typedFor };
  const choices = isCertain
    ? [{ onAccept: () => workSlot(route).set(work) }]
    : [{ label: "Keep my lines", onAccept: () => workSlot(route).set(withMyLines) }, { label: "Keep their lines", onAccept: () => workSlot(route).set(work) }];
  const review = await reviewPanel(reviewed, order, choices,
    !isCertain && el("div", { id: "both-versions", class: "stack" },
      el("p", {}, el("strong", {}, "You both changed the lines, and it is not certain which is which. Choose one version, and then mend it.")),
      el("div", { class: "halves" }, linesList("My lines", myLines), linesList("Their lines", fresh.items))),
    lost.length > 0 && el("div", { id: "lost" },
      el("p", {}, el("strong", {}, `The order is now ${order.status}, so these changes of yours cannot be saved here.`)), changesTable(lost, "Stays", "You typed")),
    hasChanges(work) && el("p", {}, `${lost.length > 0 ? "The rest of what" : "What"} you typed is kept. Nothing is sent until you press the button at the end of the form.`),
    clashes.length > 0 && el("p", {}, el("strong", {}, `You changed these too, and yours will stand: ${clashes.join("; ")}.`)));
  return { work, review };
}

/**
 * @param {string} title
 * @param {Row[]} rows
 */
function linesList(title, rows) {
  return el("div", {}, el("h3", {}, title), scrolling(title, el("ol", {}, ...rows.map(({ cells }) => el("li", {}, describeItem(cells))))));
}
