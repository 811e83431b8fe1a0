/** @import { Child } from "./dom.js" */
/** @import { Item, Order } from "./types.js" */
import { button, callout, el, table } from "./dom.js";
import { labels, valuesOf } from "./values.js";

/**
 * Shows what differs from the version that was reviewed, and asks for a fresh review.
 * @param {Order} reviewed
 * @param {Order} current
 * @param {(() => void) | undefined} accept Left out if there is no way to go on.
 * @param {Child[]} notes
 */
export function reviewPanel(reviewed, current, accept, ...notes) {
  const rows = differences(reviewed, current);
  const panel = callout("doubt", "This order has changed since you reviewed it",
    el("div", { class: "scroll", role: "region", "aria-label": "Differences", tabindex: "0" },
      rows.length === 0
        ? el("p", {}, `It is now revision ${current.revision}, with the same contents.`)
        : table(["What", `Was (revision ${reviewed.revision})`, `Now (revision ${current.revision})`], rows)),
    ...notes,
    accept && el("div", { class: "actions" }, button(`I have reviewed revision ${current.revision}`, accept, { class: "button primary" })));
  panel.id = "review";
  return panel;
}

/**
 * @param {Order} order
 * @returns {Map<string, string>}
 */
function byLabel(order) {
  const { fields, metadata } = valuesOf(order);
  const described = new Map([["Status", order.status]]);
  for (const [pointer, label] of Object.entries(labels)) described.set(label, fields[pointer]);
  for (const { name, value } of metadata) described.set(`Metadata: ${name}`, value);
  return described.set("Cancel reason", order.cancelReason ?? "").set("Total", order.total);
}

/**
 * @param {Order} reviewed
 * @param {Order} current
 */
function differences(reviewed, current) {
  const [before, after] = [byLabel(reviewed), byLabel(current)];
  const members = [...new Set([...before.keys(), ...after.keys()])].map((label) => [label, before.get(label) ?? "", after.get(label) ?? ""]);
  return [...changedLines(reviewed.items.map(describe), current.items.map(describe)), ...members]
    .filter(([, was, is]) => was !== is)
    .map(([label, was, is]) => [label, was || "(none)", is || "(none)"]);
}

/** @param {Item} item */
function describe({ quantity, sku, name, unitPrice }) {
  return `${quantity} × ${sku}${name ? ` (${name})` : ""} at ${unitPrice}`;
}

/**
 * Pairs up lines, so that one added or removed does not show all after it as changed.
 * @param {string[]} before
 * @param {string[]} after
 */
function changedLines(before, after) {
  const rows = [];
  for (let b = 0, a = 0; b < before.length || a < after.length;) {
    const stays = after.includes(before[b], a);
    const wasThere = before.includes(after[a], b);
    if (stays && !wasThere) rows.push([`Line ${a + 1}, added`, "", after[a++]]);
    else if (wasThere && !stays) rows.push([`Line ${b + 1}, removed`, before[b++], ""]);
    else rows.push([`Line ${a + 1}`, before[b++] ?? "", after[a++] ?? ""]);
  }
  return rows;
}
