// The time left to undo. It stands still under the pointer, under keyboard focus, and in a background window.
import { useEffect, useLayoutEffect, useRef } from "react";
import { useEscape } from "../kit/keys.js";
import { useLatest } from "../kit/stable.js";

const TICK_MS = 100;

/** A ref for the element that `expire` dismisses, after `seconds` or on Escape. */
export function useDismissal(seconds, expire) {
  const ref = useRef(null);
  const latest = useLatest(expire);
  const offer = useRef(null);
  useLayoutEffect(() => void (offer.current = ref.current?.closest(".mm-grid-row") ?? ref.current));
  useEscape(offer, expire);

  useEffect(() => {
    let left = seconds * 1000;
    let last = performance.now();
    let background = !document.hasFocus();
    const listening = new AbortController();
    const listen = (target, type, handler) =>
      target.addEventListener(type, handler, { signal: listening.signal });

    // A row that left would move the rest of its list under the pointer.
    const room = () => ref.current.closest(".mm-toast, .mm-card") ?? ref.current;
    // A touch screen leaves :hover on whatever was tapped last.
    const hovered = () => matchMedia("(hover: hover)").matches && room().matches(":hover");
    const focused = () =>
      offer.current.matches(":focus-visible, [data-mm-keyboard] :focus-within") ||
      offer.current.querySelector(":focus-visible");
    const paused = () => background || document.hidden || hovered() || focused();
    const ticking = setInterval(() => {
      const now = performance.now();
      if (ref.current && !paused()) left -= now - last;
      last = now;
      if (left > 0) return;
      clearInterval(ticking);
      latest.current();
    }, TICK_MS);

    // Background ticks are throttled, so the first one after a return must not count the whole gap.
    const resume = () => (last = performance.now());
    listen(window, "blur", () => (background = true));
    listen(window, "focus", () => (background = false));
    listen(window, "focus", resume);
    listen(document, "visibilitychange", resume);
    return () => {
      clearInterval(ticking);
      listening.abort();
    };
  }, [seconds]);

  return ref;
}
