// The form that changes who an order is for, and its notes.

/** @import { Form } from "./form.js" */
/** @import { Question } from "./questions.js" */
/** @import { Order } from "./types.js" */
/** @import { Members } from "./values.js" */
/** @import { Work } from "./work.js" */
import { adjustForm, isAddress } from "./adjust.js";
import { detailSections, typedChanges } from "./editor.js";
import { isOpen } from "./progress.js";
import { answerByLeaving, answerWith } from "./questions.js";
import { orderRoute } from "./router.js";
import { changed, fieldMembers, metadataOf, pick, unlessEmpty, valuesOf } from "./values.js";
import { newWork, workSlot } from "./work.js";

/** @type {Form} */
export const amendForm = {
  step: "amend", link: "Amend…", verb: "Amend", scope: "write", buttonLabel: "Save",
  isAllowed: () => true,
  initial(order) {
    const { fields, metadata } = valuesOf(order);
    const members = ["customer", "billingAddress", "note", ...isOpen(order) ? ["shippingAddress"] : []];
    return { fields: pick(fields, (pointer) => members.includes(pointer.split("/")[1])), items: [], metadata };
  },
  sections: detailSections,
  questions: { country_changes: askAboutCountry },
  summary: (work) => [typedChanges(work)],
  preview: () => [],
  members(work) {
    if (!work.answer) return unlessEmpty(amendment(work));
    // Only an adjustment can move the sales.
    const { billingAddress, shippingAddress, ...others } = amendment(work);
    const addresses = { ...billingAddress && { billingAddress }, ...shippingAddress && { shippingAddress } };
    return { steps: [{ step: "adjust", ...addresses }, ...unlessEmpty(others) ? [{ step: "amend", ...others }] : []] };
  },
};

/**
 * @param {Work} work
 * @returns {Members}
 */
function amendment({ base, values }) {
  const members = changed(fieldMembers(base.fields), fieldMembers(values.fields));
  // The server merges metadata by name, and removes a name whose value is empty.
  const before = metadataOf(base.metadata);
  const removed = Object.fromEntries(Object.keys(before).map((name) => [name, ""]));
  const metadata = changed(before, { ...removed, ...metadataOf(values.metadata) });
  return { ...members, ...unlessEmpty(metadata) && { metadata } };
}

/**
 * @param {Order} order
 * @param {Work} work
 * @returns {Question}
 */
function askAboutCountry(order, work) {
  const keep = {
    label: "No, keep the old country",
    /** @param {Work} answered */
    apply: ({ base, values }) => void Object.assign(values.fields, pick(base.fields, (pointer) => pointer.endsWith("/country"))),
  };
  const moves = order.status === "cancelled"
    ? [answerByLeaving("Yes, reopen the order first", orderRoute(order.id, "reopen"))]
    : [answerWith("Yes, at the same tax rates", {}), { label: "Yes, at other tax rates…", leave: () => carryToAdjust(order, work) }];
  return { title: "Do the sales move to another country?", text: "The ledger has this order's sales and their tax under the old country.", answers: [keep, ...moves] };
}

/**
 * Takes the typed addresses to Adjust, which has the rates. Anything else that was typed stays in Amend.
 * @param {Order} order
 * @param {Work} work
 */
function carryToAdjust(order, work) {
  const route = orderRoute(order.id, "adjust");
  const adjustment = workSlot(route).get() ?? newWork(adjustForm.initial(order), work.reviewed, work.erasedAt);
  Object.assign(adjustment.values.fields, pick(work.values.fields, isAddress));
  Object.assign(work.values.fields, pick(work.base.fields, isAddress));
  workSlot(route).set(adjustment);
  workSlot(orderRoute(order.id, "amend")).set({ ...work, faults: {} });
  location.hash = route;
}
