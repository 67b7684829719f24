// A chat that sticks to its end pushes whatever opens in it off the top of the screen.
import { useLayoutEffect, useRef } from "react";

/**
 * A `ref` for a toggle, and `arm()` for when it is pressed. Once what follows it `isShown`, as much of that as
 * fits is brought into view, from its start. What a parent opens by itself moves nothing.
 */
export function useReveal(isShown) {
  const ref = useRef(null);
  const armed = useRef(false);
  useLayoutEffect(() => {
    if (!armed.current || !isShown) return;
    armed.current = false;
    for (const element of [ref.current?.nextElementSibling, ref.current]) {
      element?.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  }, [isShown]);
  return { ref, arm: () => (armed.current = !isShown) };
}
