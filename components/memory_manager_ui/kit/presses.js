// One press is one action. The second half of a double click, and a held Enter, would otherwise land on
// whatever the first has brought under the pointer or the focus.
const SHIELD_MS = 500;
const PRESSABLE = "button, a[href]";
const LEAVES_ITS_PLACE = `[role="menuitem"], .mm-conflict > button,
  :is([data-mm-key], dialog, .mm-toast, .mm-selection, .mm-deleted-tools) button:not([aria-expanded])`;

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** Covers the spot for a moment, since two taps, or two slow clicks, are not counted as a double click. */
function shield(root, { clientX, clientY }) {
  const cover = Object.assign(document.createElement("div"), { className: "mm-shield", popover: "manual" });
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  for (const type of ["mousedown", "click"]) cover.addEventListener(type, swallow);
  // The press may open or close a modal dialog, outside which the cover would be inert.
  function stayOnTop() {
    const parent = root.querySelector("dialog:modal") ?? root;
    if (cover.parentNode === parent || !parent.isConnected) return;
    parent.append(cover);
    cover.showPopover?.();
  }
  const dialogs = new MutationObserver(stayOnTop);
  dialogs.observe(root, { subtree: true, childList: true, attributeFilter: ["open"] });
  stayOnTop();
  setTimeout(() => {
    dialogs.disconnect();
    cover.remove();
  }, SHIELD_MS);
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
