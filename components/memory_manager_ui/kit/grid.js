// The keys of every list with controls, after React Aria's GridList. A list is one Tab stop. Up and Down move
// between its rows, and Left and Right between a row's controls, whoever drew them. grid.py has the markup.
import { isTab } from "./keys.js";

const ITEM = "[role=row], [data-mm-item]";
const LIST = "[role=grid], [role=toolbar]";
const CONTROL = "button, a[href], input, select, textarea, summary, [tabindex], [contenteditable]";
const OVERLAY = "dialog, [role=menu]";
const NEEDS_ARROWS = `input:not([type=checkbox], [type=button], [type=submit]), select, textarea, [contenteditable],
  [role=combobox], [role=radio], [role=slider], [role=spinbutton], [role=tab], [role=textbox]`;
const PAGE = 10;

const visited = new WeakMap();
const skipped = new Map();

/** Lists that lie in one `data-mm-lists`, such as a panel's categories, are crossed as one. */
const listOf = (item) => item.closest("[data-mm-lists]") ?? item.closest(LIST);
const itemsOf = (list) => [...list.querySelectorAll(ITEM)].filter((item) => listOf(item) === list);
const keyOf = (item) => (item.querySelector("[data-mm-key]") ?? item.closest("[data-mm-key]"))?.dataset.mmKey;

/** What takes the focus for a row: the row, unless it is all about one control, such as its checkbox. */
const stopOf = (item) => item.querySelector("[data-mm-stop]:enabled") ?? item;

/** An editor, or a dialog or menu that a row has opened, has keys of its own. */
function isApart(element, item) {
  const container = element.closest(`form, ${OVERLAY}`);
  return container !== null && item.contains(container);
}

const controlsOf = (item) =>
  [...item.querySelectorAll(CONTROL)].filter(
    (control) => control.tabIndex >= 0 && !control.disabled && !isApart(control, item),
  );

function itemAround(element) {
  const item = element.closest?.(ITEM);
  return item?.closest(".mm-root") && listOf(item) ? item : null;
}

/** The row or control that this key leads to in another row, if it is such a key. */
export function stopAfter({ key, target }) {
  const item = itemAround(target);
  const items = item ? itemsOf(listOf(item)) : [];
  const [at, last] = [items.indexOf(item), items.length - 1];
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + PAGE, PageUp: at - PAGE, Home: 0, End: last };
  return item && key in moves ? stopOf(items[Math.max(0, Math.min(moves[key], last))]) : null;
}

function controlAfter({ key, target }, item) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!step) return null;
  const inLine = item.matches("[data-mm-item]") ? itemsOf(listOf(item)) : [stopOf(item), ...controlsOf(item)];
  const stops = [...new Set(inLine)].filter((stop) => stop.getClientRects().length > 0);
  const onward = getComputedStyle(item).direction === "rtl" ? -step : step;
  return stops.at((Math.max(stops.indexOf(target), 0) + onward) % stops.length);
}

function move(event) {
  const { target, defaultPrevented, altKey, metaKey, ctrlKey, key } = event;
  const item = itemAround(target);
  if (!item || defaultPrevented || altKey || metaKey || (ctrlKey && key.startsWith("Page"))) return;
  if (target.matches(NEEDS_ARROWS) || isApart(target, item)) return;
  const next = stopAfter(event) ?? controlAfter(event, item);
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function restoreTabOrder() {
  for (const [element, tabIndex] of skipped) {
    if (tabIndex === null) element.removeAttribute("tabindex");
    else element.setAttribute("tabindex", tabIndex);
  }
  skipped.clear();
}

/** What Tab may land on in a list: the row last visited, or from within, the rest of a row that has a field. */
function tabStopsOf(list, items) {
  const focused = items.find((item) => item.contains(document.activeElement));
  if (focused) return focused.querySelector(NEEDS_ARROWS) ? [stopOf(focused), ...controlsOf(focused)] : [];
  const { item, key } = visited.get(list) ?? {};
  // A search hands a row's element to another memory.
  return [stopOf(items.includes(item) && keyOf(item) === key ? item : items[0])];
}

/**
 * Takes the rest out of the tab order for the length of one press. React and a host's controls keep their own
 * `tabindex`, the browser still moves the focus, and a screen reader hears of no stop on the way.
 */
function narrowTabOrder(event) {
  restoreTabOrder();
  if (!isTab(event)) return;
  const lists = new Set([...document.querySelectorAll(`.mm-root :is(${LIST})`)].map(listOf));
  for (const list of lists) {
    const items = itemsOf(list);
    const stops = items.length > 0 ? tabStopsOf(list, items) : [];
    for (const element of items.flatMap((item) => [item, ...controlsOf(item)])) {
      if (stops.includes(element) || skipped.has(element)) continue;
      skipped.set(element, element.getAttribute("tabindex"));
      element.tabIndex = -1;
    }
  }
}

function noteVisit({ target }) {
  const item = itemAround(target);
  if (item) visited.set(listOf(item), { item, key: keyOf(item) });
}

/** One set of listeners serves the whole page, since Tab enters a list from anywhere. */
export function listenForListKeys() {
  window.addEventListener("keydown", narrowTabOrder, true);
  window.addEventListener("keyup", restoreTabOrder, true);
  window.addEventListener("focusin", noteVisit, true);
  // After React's handlers, so that a host's control can claim a key.
  window.addEventListener("keydown", move);
}
