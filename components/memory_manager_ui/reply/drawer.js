import { useEffect, useId, useRef } from "react";
import { useControlled } from "../kit/controlled.js";
import { useProps, useSurface } from "../kit/surface.js";
import { excerpt } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { relianceOf } from "./reliance.js";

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
  const lastRemoved = useRef(removed);
  useEffect(() => {
    if (isOpen && removed === lastRemoved.current + 1) announce(label("removed_from_reply"));
    lastRemoved.current = removed;
  }, [removed]);
  return {
    ...list,
    isOpen,
    toggle: () => setOpen(!isOpen),
    panelId: useId(),
    count,
    summary,
    quote: best && excerpt(best.text),
    entries: list.arrange(items),
    canRegenerate: Boolean(can.regenerate) && items.some((item) => item.removed || item.changed),
  };
}
