// One press is one action. The second half of a double click, and a held Enter, would otherwise land on
// whatever the first has brought under the pointer or the focus.
const SHIELD_MS = 500;
const PRESSABLE = "button, a[href]";
const LEAVES_ITS_PLACE = "[data-mm-key] button:not([aria-expanded], [role='menuitem']), .mm-conflict > button";

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Covers the spot for a moment, since two taps, or two slow clicks, are not counted as a double click. */
function shield(root, { clientX, clientY }) {
  const cover = Object.assign(document.createElement("div"), { className: "mm-shield", popover: "manual" });
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  for (const type of ["mousedown", "click"]) cover.addEventListener(type, swallow);
  root.append(cover);
  cover.showPopover?.();
  setTimeout(() => cover.remove(), SHIELD_MS);
}

export function guardPresses(root, signal) {
  function onClick(event) {
    const pressed = event.target.closest(PRESSABLE);
    if (!pressed || pressed.closest(".mm-root") !== root) return;
    if (event.detail > 1) swallow(event);
    else if (event.detail === 1 && pressed.matches(LEAVES_ITS_PLACE)) shield(root, event);
  }
  function onKeyDown(event) {
    if (event.repeat && event.key === "Enter" && event.target.matches(PRESSABLE)) swallow(event);
  }
  root.addEventListener("click", onClick, { signal, capture: true });
  root.addEventListener("keydown", onKeyDown, { signal, capture: true });
}
