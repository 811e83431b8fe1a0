import { byId, replace } from "./dom.js";
import { createForm } from "./editor.js";
import { formView } from "./form.js";
import { pending } from "./intention.js";
import { listView } from "./list.js";
import { doubtNotice } from "./notice.js";
import { orderView } from "./order.js";
import { draw, startRouter } from "./router.js";
import { caller, restart } from "./session.js";
import { signedOutView, startSession } from "./signin.js";
import { stepForms } from "./steps.js";

// A page that Back brings back to life still holds its form, which may since have been saved from a later page.
addEventListener("pageshow", (event) => {
  if (event.persisted) restart();
});

startRouter(async (route) => {
  if (!caller) return signedOutView();
  if (route === "#/new") return formView(route, createForm);
  const [, id, step] = /^#\/orders\/([^/]+)(?:\/(\w+))?$/.exec(route) ?? [];
  const form = stepForms.find(({ name }) => name === step);
  if (form) return formView(route, form, decodeURIComponent(id));
  if (id) return orderView(decodeURIComponent(id));
  return listView(new URLSearchParams(route.split("?")[1]));
});

await startSession(() => {
  const intention = pending();
  if (intention && !byId("notice").hasChildNodes()) {
    replace(byId("notice"), doubtNotice(intention, "The page was loaded again before a final answer came."));
  }
  void draw();
});
