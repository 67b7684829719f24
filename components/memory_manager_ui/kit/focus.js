// Focus recovery. Rows carry `data-mm-key`. When the focused control leaves the page, focus goes to the same
// key's new form (its `data-mm-focus` control), else the next row, else the previous, else the container.
// A control may name another key to try first with `data-mm-next`, and stand in for a key
// that has no row (a closed form) with `data-mm-home`. Pressing one marked `data-mm-more` sends focus
// to the first row that it brings.
import { guardPresses } from "./presses.js";

const keyOf = (element) => element.dataset.mmKey;
// In a grid, what takes the focus is the row around the element that has the key.
const focusableOf = (keyed) => keyed?.closest("[tabindex]");
export const keyedAt = (element) =>
  element.matches(".mm-grid-row, li") ? element.querySelector("[data-mm-key]") : element.closest("[data-mm-key]");

export function createFocusKeeper() {
  let root = null;
  let held = null;
  let place = null;
  let awaited = null;
  let paging = null;

  const rows = () => [...root.querySelectorAll("[data-mm-key]")];

  function focusRow(key) {
    const forms = root ? rows().filter((row) => keyOf(row) === key) : [];
    const field = forms.map((row) => row.querySelector("textarea")).find(Boolean);
    const home = () =>
      [...(root?.querySelectorAll("[data-mm-home]") ?? [])].find((button) => button.dataset.mmHome === key);
    const target = field ?? forms[0]?.querySelector("[data-mm-focus]") ?? focusableOf(forms[0]) ?? home();
    target?.focus();
    return Boolean(target);
  }

  function hold(element) {
    const row = keyedAt(element);
    // A toast sits after the list, but the rows around it are those of the row that it replaced.
    if (row && !(row.matches(".mm-toast") && place?.key === keyOf(row))) {
      // One that replaced no row has none around it. The last of a long list would scroll the page to its end.
      const all = rows().filter((other) => !row.matches(".mm-toast") || other.matches(".mm-toast"));
      const at = all.indexOf(row);
      place = {
        key: keyOf(row),
        neighbours: [...all.slice(at + 1), ...all.slice(0, at).reverse()].map(keyOf),
      };
    }
    const own = [element.dataset.mmNext, row && keyOf(row)].filter(Boolean);
    held = { element, own, neighbours: row ? place.neighbours : [] };
  }

  // A Radix focus trap moves lost focus to its own container.
  const isLost = () =>
    !document.activeElement || (document.activeElement.contains(root) && document.activeElement !== root);

  function enterNextPage() {
    const { button, known, last } = paging;
    if (document.activeElement !== button && (button.isConnected || !isLost())) paging = null;
    const all = paging ? rows() : [];
    const first = all.slice(all.map(keyOf).indexOf(last) + 1).find((row) => !known.has(keyOf(row)));
    if (!first) return;
    paging = null;
    // The row and not its button, which a second Enter would press.
    (first.querySelector("input[data-mm-focus]:enabled") ?? focusableOf(first)).focus();
  }

  function recover() {
    if (paging) enterNextPage();
    if (held && !held.element.isConnected && isLost()) {
      const { own, neighbours } = held;
      if (own.some(focusRow)) return;
      if (!neighbours.some(focusRow)) root.focus({ preventScroll: true });
      // A parent may remove a row in one update and send its Undo in the next.
      awaited = { keys: own, standIn: document.activeElement, until: performance.now() + 3000 };
    } else if (awaited?.standIn === document.activeElement && performance.now() < awaited.until) {
      if (awaited.keys.some(focusRow)) awaited = null;
    } else if (held?.element === document.activeElement) {
      hold(held.element);
    }
  }

  function release({ target }) {
    // Chromium also fires focusout for a control that is being removed, so look again afterwards.
    setTimeout(() => {
      if (held?.element === target && document.activeElement !== target) held = null;
    });
  }

  function noteClick({ target, defaultPrevented, detail }) {
    if (defaultPrevented) return;
    const button = target.closest("button");
    // Safari does not focus a button that is clicked. Enter in a field clicks the form's button too.
    if (detail > 0 || button?.type !== "submit") button?.focus({ preventScroll: true });
    if (!button?.matches("[data-mm-more]")) return;
    paging = { button, known: new Set(rows().map(keyOf)), last: button.dataset.mmNext };
  }

  function watch(element) {
    root = element;
    const listening = new AbortController();
    const { signal } = listening;
    root.addEventListener("focusin", ({ target }) => hold(target), { signal });
    root.addEventListener("focusout", release, { signal });
    guardPresses(root, signal);
    // After a click, WebKit gives no :focus-visible to what a script focuses for an arrow key.
    for (const type of ["keydown", "pointerdown"]) {
      const noteKeys = ({ key }) => root.toggleAttribute("data-mm-keyboard", Boolean(key));
      root.addEventListener(type, noteKeys, { signal, capture: true });
    }
    root.addEventListener("click", noteClick, { signal, capture: true });
    const observer = new MutationObserver(recover);
    observer.observe(root, { childList: true, subtree: true });
    return () => {
      listening.abort();
      observer.disconnect();
      root = held = awaited = paging = null;
    };
  }

  const heightOf = (key) => root && rows().find((row) => keyOf(row) === key)?.getBoundingClientRect().height;

  return { watch, focusRow, heightOf, isHeld: () => held !== null };
}
