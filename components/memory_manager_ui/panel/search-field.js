// The browser owns the typed search: a value that comes back from the server late must not overwrite it.
import { useLayoutEffect, useRef, useState } from "react";
import { useEscape } from "../kit/keys.js";

const TYPING_MS = 1500;
const ECHO_MS = 30_000;

/** `clears` counts the times that "Clear filters" was pressed. */
export function useSearchField(query, clears, report) {
  const ref = useRef(null);
  const [draft, setDraft] = useState(query);
  const unanswered = useRef([]);

  useLayoutEffect(() => {
    const now = performance.now();
    const sent = unanswered.current.filter(({ at }) => now - at < ECHO_MS);
    const echo = sent.findIndex(({ text }) => text === query);
    // A parent that trims or lowers the query echoes text that was never sent.
    const typing =
      sent.length > 0 && now - sent.at(-1).at < TYPING_MS && document.activeElement === ref.current;
    if (echo >= 0 || typing) {
      unanswered.current = sent.slice(echo + 1);
    } else {
      unanswered.current = [];
      setDraft(query);
    }
  }, [query]);

  function type(text) {
    setDraft(text);
    unanswered.current.push({ text, at: performance.now() });
    report(text);
  }

  function clear() {
    ref.current.focus();
    if (draft || query) type("");
  }

  const seenClears = useRef(clears);
  useLayoutEffect(() => {
    if (seenClears.current !== clears) clear();
    seenClears.current = clears;
  }, [clears]);

  useEscape(ref, () => draft !== "" && type(""));
  return { draft, clear, input: { ref, value: draft, onChange: (event) => type(event.target.value) } };
}
