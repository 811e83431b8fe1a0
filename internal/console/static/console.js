import { zone } from "./dates.js";
import { byId, callout, el, replace } from "./dom.js";
import { createForm } from "./editor.js";
import { forgetWhatWasErased, readOrder } from "./erasure.js";
import { formView } from "./form.js";
import { ledgerView } from "./ledger.js";
import { listView } from "./list.js";
import { showDoubt } from "./notice.js";
import { orderView } from "./order.js";
import { guardPresses } from "./press.js";
import { draw, parseOrderRoute, startRouter } from "./router.js";
import { caller, hasScope, restart } from "./session.js";
import { signedOutView, startSession } from "./signin.js";
import { formFor } from "./steps.js";

// A page that Back brings back to life still holds its form, which may since have been saved from a later page.
addEventListener("pageshow", (event) => {
  if (event.persisted) restart();
});

guardPresses();
replace(byId("zone"), `Dates and times are in the time zone ${zone.replaceAll("_", " ")}.`);

startRouter(async (route) => {
  const [path, query] = route.split("?");
  const isLedger = path === "#/ledger";
  byId("orders-link").ariaCurrent = isLedger ? null : "page";
  byId("ledger-link").ariaCurrent = isLedger ? "page" : null;

  if (!caller) return signedOutView();
  if (!hasScope("read")) return callout("plain", "Your token cannot read orders", el("p", {}, "It is for the server's metrics. Press Change token, and enter another."));
  if (isLedger) return ledgerView(new URLSearchParams(query));
  if (route === "#/new") return formView(route, createForm, undefined);
  const { id, step = "" } = parseOrderRoute(route);
  if (!id) return listView(new URLSearchParams(query));
  const order = await readOrder(id);
  const form = formFor(step, order);
  return form ? formView(route, form, order) : orderView(order);
});

await startSession(() => {
  showDoubt();
  void draw();
  void forgetWhatWasErased();
});
