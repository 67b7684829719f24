import { useEffect, useRef } from "react";
import { useProps, useSurface } from "./surface.js";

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
  useEffect(() => (text ? announce(text) : undefined), [text]);
  return text;
}

let personHasActed = false;
for (const type of ["click", "keydown", "input"]) {
  globalThis.addEventListener?.(type, () => (personHasActed = true), { capture: true, once: true });
}

/** As `useAnnounced`, but what appears before the person has done anything is part of the page, and no news. */
export function useNews(text) {
  const { announce } = useSurface();
  const last = useRef(personHasActed ? null : text);
  useEffect(() => {
    if (text && text !== last.current) announce(text);
    last.current = text;
  }, [text]);
}

/** Announces the first `text` that there is, if the person has acted by then and `isNews()`. */
export function useArrival(text, isNews) {
  const { announce } = useSurface();
  const arrived = useRef(false);
  useEffect(() => {
    if (text && !arrived.current && personHasActed && isNews()) announce(text);
    arrived.current ||= Boolean(text);
  }, [text]);
}

/** The enclosing component's `action_error` in words, announced when it changes. */
export function useActionOutcome() {
  const { label } = useSurface();
  const { actionError } = useProps();
  const text =
    actionError && (label.has(`action_${actionError}`) ? label(`action_${actionError}`) : actionError);
  useChangeAnnouncement(text, actionError);
  return { text, isRemark: ["requested", "repeated", "repeated_changed", "shared_already"].includes(actionError) };
}

const ANSWER_MS = 10_000;

/** A text that waits for the parent to act. A failure, or too long a wait, drops it. */
function useAwaitedText(failure) {
  const { announce } = useSurface();
  const queued = useRef(null);
  useEffect(() => {
    if (failure) queued.current = null;
  }, [failure]);
  return {
    queue: (text) => (queued.current = { text, until: performance.now() + ANSWER_MS }),
    flush() {
      if (queued.current?.text && performance.now() < queued.current.until) announce(queued.current.text);
      queued.current = null;
    },
  };
}

/** A function that queues a text, to be announced once `evidence` changes, and so the parent has acted. */
export function useConfirmation(evidence, failure) {
  const { queue, flush } = useAwaitedText(failure);
  useEffect(flush, [evidence]);
  return queue;
}

/** A function that queues a text, to be announced once that row of `rows` has changed or left. */
export function useRowConfirmation(rows, failure) {
  const { queue, flush } = useAwaitedText(failure);
  const watched = useRef(null);
  const describe = (id) => JSON.stringify(rows.find((row) => row.id === id));
  useEffect(() => {
    if (!watched.current || describe(watched.current.id) === watched.current.before) return;
    watched.current = null;
    flush();
  });
  return (id, text) => {
    watched.current = { id, before: describe(id) };
    queue(text);
  };
}
