// What came of an action on many memories, and its Undo.
import { useEffect, useRef, useState } from "react";
import { useSurface } from "../kit/surface.js";

const ANSWER_MS = 60_000;
const rowKey = (key) => `batch:${key}`;

export function useBatches({ batches, undoSeconds }) {
  const { announce, can, emit, focus, label } = useSurface();
  const [dismissed, setDismissed] = useState([]);
  const given = (batches ?? []).filter(({ key }) => !dismissed.includes(key));
  const words = ({ action, count, leaves_at: date }) =>
    [label(`batch_${action}`, { count }), date && label("share_restored_until", { date })].filter(Boolean).join(" ");
  const newest = batches?.at(-1);
  const seen = useRef(new Set(given.map(({ key }) => key)));
  const expectedUntil = useRef(0);

  useEffect(() => {
    if (!newest || seen.current.has(newest.key)) return;
    seen.current.add(newest.key);
    announce(words(newest));
    if (performance.now() > expectedUntil.current) return;
    if (newest.action !== "working") expectedUntil.current = 0;
    if (focus.isHeld() && !document.activeElement?.matches("input, textarea")) focus.focusRow(rowKey(newest.key));
  }, [newest?.key]);

  const expect = () => (expectedUntil.current = performance.now() + ANSWER_MS);
  return {
    expect,
    toasts: given.map((batch) => ({
      key: rowKey(batch.key),
      text: words(batch),
      seconds: batch.action === "working" ? Infinity : (undoSeconds ?? 10),
      canUndo: Boolean(batch.undoable && can.undoBatch),
      undo() {
        expect();
        emit("undoBatch", batch.key);
      },
      expire() {
        setDismissed((keys) => [...keys, batch.key]);
        emit("batchExpired", batch.key);
      },
    })),
  };
}
