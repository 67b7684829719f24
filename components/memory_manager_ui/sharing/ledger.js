// The ledger's rows. A fact that the person has just retracted keeps its place, with Undo.
import { useState } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { allows, excerpt, isShared } from "../row/memory.js";
import { useOutcome } from "./actions.js";
import { useReachBadge } from "./audiences.js";

/** The badge, the owner and the leaver's window of a fact. */
export function useOwnership(row) {
  const { label } = useSurface();
  const reach = useReachBadge(label)(row);
  const owned = row.owned ?? !isShared(row);
  const gone = row.deleted_at;
  return {
    reach,
    owner: owned || row.owner ? label("owner", { form: owned ? "you" : "other", name: row.owner }) : "",
    removed: gone ? label(`${row.deleted_reason ?? "retracted"}_on`, { date: gone }) : "",
    ownerLeft: gone ? "" : row.leaves_at ? label("owner_left", { date: row.leaves_at }) : row.owner_left ? label("owner_gone") : "",
  };
}

export function useLedger() {
  const { label, can, emit } = useSurface();
  const props = useProps();
  const facts = props.facts ?? [];
  const removed = (props.removed ?? []).filter((row) => can.restore && allows(row, "restore"));
  const [retracted, setRetracted] = useState([]);
  const expect = useOutcome(props);

  const entry = (row, extra) => ({ key: row.id, row, text: row.text, name: excerpt(row.text), ...extra });
  const entries = facts.map((row) => entry(row));
  const placed = new Set(facts.map((row) => row.id));
  for (const { id, before } of retracted) {
    const row = removed.find((other) => other.id === id);
    if (!row || placed.has(id)) continue;
    const after = before.findLast((other) => placed.has(other));
    entries.splice(entries.findIndex(({ key }) => key === after) + 1, 0, entry(row, { undoable: true }));
    placed.add(id);
  }
  const isLive = (now, id) => (now.facts ?? []).some((row) => row.id === id);

  return {
    entries,
    lastKey: entries.at(-1)?.key,
    removed: removed.filter((row) => !placed.has(row.id)).map((row) => entry(row)),
    total: props.total ?? facts.length,
    noteRetraction({ id, text }) {
      const keys = entries.map(({ key }) => key);
      setRetracted([...retracted.filter((other) => other.id !== id), { id, before: keys.slice(0, keys.indexOf(id)) }]);
      expect((now) => !isLive(now, id) && label("share_retracted_announcement", { text }));
    },
    restore({ id, text }) {
      const isRemoved = (now) => (now.removed ?? []).some((row) => row.id === id);
      expect((now) => !isRemoved(now) && label("restored_announcement", { text }));
      emit("restore", id);
    },
  };
}
