// Reflex sends fresh objects with every update. These keep identities, so that unchanged rows skip rendering.
import { useLayoutEffect, useMemo, useRef } from "react";

/** `value`, with the same identity for as long as its JSON is the same. */
export const useStable = (value) => useMemo(() => value, [JSON.stringify(value)]);

/** A ref to the value of the latest committed render. */
export function useLatest(value) {
  const ref = useRef(value);
  useLayoutEffect(() => {
    ref.current = value;
  });
  return ref;
}

/** An object of functions that never changes, each calling its namesake of the latest render. */
export function useStableCalls(calls) {
  const latest = useLatest(calls);
  const forward = (name) => [name, (...args) => latest.current[name](...args)];
  return useMemo(() => Object.fromEntries(Object.keys(calls).map(forward)), []);
}

/** A function that swaps an entry for an equal one from the previous render. */
export function useInterning() {
  const fresh = new Map();
  const previous = useLatest(fresh);
  return (entry) => {
    const json = JSON.stringify(entry);
    fresh.set(json, previous.current.get(json) ?? entry);
    return fresh.get(json);
  };
}
