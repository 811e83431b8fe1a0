// Between two presses in one place, the page can change: a quick answer draws new
// buttons, or rows move up. The second press was aimed at what stood there before,
// so it must not count. The keyboard needs no such guard, because the pages never
// move the focus to a button.

/** How far apart two presses can be, and still be aimed at one thing. A finger is less exact than a mouse. */
const [mouseSlackPx, fingerSlackPx] = [12, 100];
const timeToSeeMs = 1000;

/** @type {{press: PointerEvent, target: Element, top: number} | undefined} The last press that counted, until the person aims anew. */
let aim;
let changedAt = 0;
let isStray = false;

export function guardPresses() {
  new MutationObserver(() => {
    changedAt = performance.now();
  }).observe(document.body, { childList: true, subtree: true });

  addEventListener("pointerdown", (press) => {
    const target = /** @type {Element} */ (press.target);
    isStray = isNearAim(press) && target !== aim?.target && hasTargetLeft() && performance.now() - changedAt < timeToSeeMs;
    if (!isStray) aim = { press, target, top: target.getBoundingClientRect().top };
  });
  addEventListener("pointermove", (event) => {
    if (!isNearAim(event)) aim = undefined;
  });
  // A finger that scrolls ends in pointercancel.
  for (const type of ["keydown", "wheel", "pointercancel"]) {
    addEventListener(type, () => {
      [aim, isStray] = [undefined, false];
    });
  }
  addEventListener("click", (event) => {
    if (!isStray) return;
    isStray = false;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/** @param {PointerEvent} event */
function isNearAim({ clientX, clientY, pointerType }) {
  return aim !== undefined && Math.hypot(clientX - aim.press.clientX, clientY - aim.press.clientY) < (pointerType === "mouse" ? mouseSlackPx : fingerSlackPx);
}

function hasTargetLeft() {
  return !aim?.target.isConnected || aim.target.getBoundingClientRect().top !== aim.top;
}
