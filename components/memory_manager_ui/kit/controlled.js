import { useState } from "react";
import { useSurface } from "./surface.js";

/**
 * `[value, request]`. With `event` wired, the value is the prop and a request only reports the wish.
 * Without it, the browser keeps the value until the prop next changes.
 */
export function useControlled(prop, event) {
  const { can, emit } = useSurface();
  const [own, setOwn] = useState({ prop, value: prop });
  if (own.prop !== prop) setOwn({ prop, value: prop });
  if (can[event]) return [prop, (...args) => emit(event, ...args)];
  return [own.prop === prop ? own.value : prop, (value) => setOwn({ prop, value })];
}
