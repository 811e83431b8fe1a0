// A quick answer can put a new button under the pointer between two presses. The
// second press was aimed at what stood there before, so it must not count.

const samePlacePx = 12;
const timeToSeeMs = 1000;

/** @type {PointerEvent | undefined} The last press, until the pointer leaves it. */
let lastPress;
let pressedInPlace = false;

/** @param {PointerEvent} event */
function isAtLastPress({ clientX, clientY }) {
  return lastPress !== undefined && Math.hypot(clientX - lastPress.clientX, clientY - lastPress.clientY) < samePlacePx;
}

addEventListener("pointerdown", (event) => {
  pressedInPlace = isAtLastPress(event);
  lastPress = event;
});
addEventListener("pointermove", (event) => {
  if (!isAtLastPress(event)) lastPress = undefined;
});
// The keyboard needs no such guard, because the pages never move the focus to a button.
addEventListener("keydown", () => {
  pressedInPlace = false;
});

/**
 * Reports whether the current press came before the person could see its button.
 * @param {number} drawnAt When the button was made, by performance.now.
 */
export function isStrayPress(drawnAt) {
  return pressedInPlace && performance.now() - drawnAt < timeToSeeMs;
}
