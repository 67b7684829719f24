// Double presses, and Enter and Escape that are safe during IME composition and inside a host's drawer.
import { useEffect } from "react";
import { useLatest } from "./stable.js";

// Safari ends the composition before the keydown that confirms it; only key code 229 tells.
export const isComposing = (event) => (event.nativeEvent ?? event).isComposing || event.keyCode === 229;

// WebKitGTK calls Shift+Tab "Unidentified".
export const isTab = (event) => event.key === "Tab" || event.keyCode === 9;

/** Two presses closer than this, with no answer between them, are one. */
export const DOUBLE_PRESS_MS = 1000;

const escapeHandlers = new WeakMap();

function dispatchEscape(event) {
  if (event.key !== "Escape") return;
  for (let element = event.target; element; element = element.parentElement) {
    const handler = escapeHandlers.get(element);
    if (!handler) continue;
    if (isComposing(event)) return event.stopPropagation();
    if (handler.current() === false) continue;
    event.preventDefault();
    return event.stopPropagation();
  }
}

/** Escape inside `ref` calls `handler` and goes no further, unless the handler returns false. */
export function useEscape(ref, handler) {
  const latest = useLatest(handler);
  useEffect(() => {
    // Radix takes Escape on `document` while capturing; only `window` comes earlier.
    window.addEventListener("keydown", dispatchEscape, true);
    const element = ref.current;
    if (!element) return undefined;
    escapeHandlers.set(element, latest);
    return () => escapeHandlers.get(element) === latest && escapeHandlers.delete(element);
  });
}
