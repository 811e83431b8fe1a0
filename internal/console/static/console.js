import { editorView } from "./editor.js";
import { pending } from "./intention.js";
import { listView } from "./list.js";
import { showDoubt } from "./notice.js";
import { orderView } from "./order.js";
import { startRouter } from "./router.js";

// The first click of a double click can be answered before the second, which
// would then land on whatever has taken the button's place.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest(".button:not([data-repeats]), a")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

const unsettled = pending();
if (unsettled) showDoubt(unsettled, "The page was loaded again before a final answer came.");

startRouter(async (route, refusal) => {
  const [, id, editing] = /^#\/orders\/([^/]+)(\/edit)?$/.exec(route) ?? [];
  if (route === "#/new") return editorView(route, undefined, refusal);
  if (editing) return editorView(route, decodeURIComponent(id), refusal);
  if (id) return orderView(route, decodeURIComponent(id), refusal);
  return listView(new URLSearchParams(route.split("?")[1]));
});
