import { useEffect, useRef } from "react";
import { useSurface } from "./surface.js";

/** Announces `text` whenever `cause` changes after the first render. */
export function useChangeAnnouncement(text, cause = text) {
  const { announce } = useSurface();
  const last = useRef(cause);
  useEffect(() => {
    if (text && cause !== last.current) announce(text);
    last.current = cause;
  }, [cause]);
}

/** Announces `text` as its component appears, and when it changes. Returns it. */
export function useAnnounced(text) {
  const { announce } = useSurface();
  useEffect(() => {
    if (text) announce(text);
  }, [text]);
  return text;
}
