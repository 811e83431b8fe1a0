// Carries what a person typed over to a version of the order that they have yet to review.

/** @import { Order, Version } from "./types.js" */
/** @import { Values } from "./values.js" */
/** @import { Work } from "./work.js" */
import { valueChanges } from "./changes.js";
import { el } from "./dom.js";
import { merge } from "./merge.js";
import { changesTable, reviewPanel, versionOf } from "./review.js";
import { pick } from "./values.js";
import { hasChanges, workSlot } from "./work.js";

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
  const { values, clashes } = merge(base.inForm, typed.inForm, fresh);

  /** @type {Work} */
  const work = { reviewed: versionOf(order), erasedAt: order.erasedAt, base: fresh, values, typedIn: [], faults: {} };
  const review = await reviewPanel(reviewed, order, () => workSlot(route).set(work),
    lost.length > 0 && el("div", { id: "lost" },
      el("p", {}, el("strong", {}, `The order is now ${order.status}, so these changes of yours cannot be saved here.`)), changesTable(lost, "Stays", "You typed")),
    hasChanges(work) && el("p", {}, `${lost.length > 0 ? "The rest of what" : "What"} you typed is kept. Nothing is sent until you press the button at the end of the form.`),
    clashes.length > 0 && el("p", {}, el("strong", {}, `You changed these too, and yours will stand: ${clashes.join("; ")}.`)));
  return { work, review };
}
