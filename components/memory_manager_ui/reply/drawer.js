import { useEffect, useId, useRef, useState } from "react";
import { useArrival } from "../kit/changes.js";
import { useControlled } from "../kit/controlled.js";
import { useProps, useSurface } from "../kit/surface.js";
import { excerpt } from "../row/memory.js";
import { attribution, isQuote } from "../row/quote.js";
import { useRows } from "../row/rows.js";
import { relianceOf, wasPreloaded } from "./reliance.js";
import { useReveal } from "./reveal.js";

function previewOf(item, label) {
  const text = excerpt(item.text);
  return isQuote(item) ? label("from_quote", { said: attribution(item, label), text }) : label("from_memory", { text });
}

/** The rows that a reply relied on, and under a fold those that it was merely given. */
function useFold(entries, items, editingId) {
  const { label } = useSurface();
  const [unfolded, setUnfolded] = useState(false);
  const given = new Set(items.filter(wasPreloaded).map((item) => item.id));
  // With nothing above it, a fold would only cost a press.
  const folds = items.some((item) => !given.has(item.id) && !item.removed);
  const folded = folds ? entries.filter((entry) => given.has(entry.key)) : [];
  const isOpen = unfolded || given.has(editingId);
  const reveal = useReveal(isOpen);
  return {
    entries: folds ? entries.filter((entry) => !given.has(entry.key)) : entries,
    background: folded.length > 0 && {
      entries: folded.map((entry) => ({ ...entry, inBackground: true })),
      summary: label("loaded_as_background", { count: folded.length }),
      isOpen,
      ref: reveal.ref,
      toggle() {
        reveal.arm();
        setUnfolded(!isOpen);
      },
    },
  };
}

export function useRecalled() {
  const props = useProps();
  const { can, label, announce } = useSurface();
  const [isOpen, setOpen] = useControlled(Boolean(props.open), "openChange");
  const { items, count, removed, best, summary } = relianceOf(props, label);
  const list = useRows(props, items, {
    confirmDelete: props.confirmDelete,
    showScope: true,
    showScore: true,
    hideCategory: true,
  });
  const reveal = useReveal(isOpen && props.status !== "loading" && items.length > 0);
  const fold = useFold(list.arrange(items), items, list.editingId);
  // Of a whole conversation that is opened at once, only the last reply speaks.
  const isLast = () => [...document.querySelectorAll("[data-mm-part=recalled]")].at(-1).contains(reveal.ref.current);
  useArrival(count > 0 && summary, isLast);
  const lastRemoved = useRef(removed);
  useEffect(() => {
    if (isOpen && removed === lastRemoved.current + 1) announce(label("removed_from_reply"));
    lastRemoved.current = removed;
  }, [removed]);
  return {
    ...list,
    ...fold,
    isOpen,
    ref: reveal.ref,
    toggle() {
      reveal.arm();
      setOpen(!isOpen);
    },
    panelId: useId(),
    count,
    summary,
    preview: best && previewOf(best, label),
    canRegenerate: Boolean(can.regenerate) && items.some((item) => item.removed || item.changed),
  };
}
