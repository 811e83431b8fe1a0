// The forms that record goods which left, and goods which came back with no refund.

/** @import { Form } from "./form.js" */
import { card, el } from "./dom.js";
import { askAboutReference, askAboutTrackingNumber, factMembers, reversedNote } from "./facts.js";
import { faultIf } from "./faults.js";
import { leftToReturn, leftToShip, wasConfirmed } from "./progress.js";
import { chosenLines, chosenTable, chosenUnits, noLinesChosen, quantityRows } from "./quantities.js";

const chooseLines = "Enter a quantity for at least one line, or press Fill in all that is left.";

/** @type {Form} */
export const shipForm = {
  step: "ship", link: "Ship…", verb: "Ship", scope: "ship", buttonLabel: "Record the shipment",
  isAllowed: (order) => order.status === "confirmed",
  initial: (order) => noLinesChosen(order, "/carrier", "/trackingNumber", "/reference", "/at"),
  sections: (fields, order) => [
    card("What is in this shipment", quantityRows(fields, order, leftToShip(order), "ship")),
    card("Parcel", fields.grid("/carrier", "/trackingNumber", "/reference", "/at")),
  ],
  check: ({ values }, order) => faultIf(chosenLines(values, order).length === 0, "/lines", chooseLines),
  ask: (work, order) => askAboutReference(work, order, "shipment") ?? askAboutTrackingNumber(work, order),
  summary({ values }, order) {
    const completes = leftToShip(order).every((left, i) => left === chosenUnits(values, i));
    return [
      chosenTable(values, order),
      completes && el("p", {}, "This is all that is left, so the order will be fulfilled."),
      reversedNote(values, order, "shipment"),
    ];
  },
  members: ({ values }, order) => ({ ...factMembers(values, order, "shipment"), lines: chosenLines(values, order) }),
};

/** @type {Form} */
export const returnForm = {
  step: "return", link: "Return without a refund…", verb: "Record a return for", scope: "ship", buttonLabel: "Record the return",
  isAllowed: async (order) => leftToReturn(order).some((units) => units > 0) && await wasConfirmed(order),
  initial: (order) => noLinesChosen(order, "/reason", "/reference", "/at"),
  sections: (fields, order) => [
    card("What came back", quantityRows(fields, order, leftToReturn(order), "return")),
    card("Why", fields.field("/reason"), fields.grid("/reference", "/at")),
  ],
  check: ({ values }, order) => faultIf(chosenLines(values, order).length === 0, "/lines", chooseLines),
  ask: (work, order) => askAboutReference(work, order, "return"),
  summary: ({ values }, order) => [chosenTable(values, order), el("p", {}, "Nothing is refunded."), reversedNote(values, order, "return")],
  members: ({ values }, order) => ({ ...factMembers(values, order, "return"), lines: chosenLines(values, order) }),
};
