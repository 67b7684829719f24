// The ledger's rows. A fact that the person has just retracted keeps its place, with Undo, and one that
// they have restored keeps its place among the removed, with what became of it.
import { useState } from "react";
import { useControlled } from "../kit/controlled.js";
import { matcher } from "../kit/matching.js";
import { useProps, useSurface } from "../kit/surface.js";
import { useCountAnnouncement } from "../panel/filters.js";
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

const entry = (row, extra) => ({ key: row.id, row, text: row.text, name: excerpt(row.text), ...extra });
const withId = (rows, id) => rows?.find((row) => row.id === id);

/** The pressed rows, each with the ids that were above it. `note(row, entries)` adds one. */
function usePlaces() {
  const [places, setPlaces] = useState([]);
  function note(row, entries) {
    const ids = entries.map((other) => other.row.id);
    setPlaces([...places.filter((other) => other.row.id !== row.id), { row, before: ids.slice(0, ids.indexOf(row.id)) }]);
  }
  return [places, note];
}

/** `entries`, and in its old place whatever `standIn` gives for each pressed row that has left them. */
function keepingPlaces(entries, places, standIn) {
  const all = [...entries];
  const position = (id) => all.findIndex((other) => other.row.id === id);
  for (const { row, before } of places) {
    const kept = position(row.id) < 0 && standIn(row);
    if (kept) all.splice(position(before.findLast((id) => position(id) >= 0)) + 1, 0, kept);
  }
  return all;
}

/** A restored fact as it is now, or nothing if the parent has not said. */
function restoredRow({ facts, restored }, { id, text, owner }) {
  const result = withId(facts, id) ?? withId(restored, id);
  return result && { text, owner, ...result };
}

function useSearch(props) {
  const { can } = useSurface();
  const [query, setQuery] = useControlled(props.query ?? "", "queryChange");
  const [clears, setClears] = useState(0);
  const byParent = Boolean(can.queryChange) && props.total != null;
  const hasWords = matcher(query);
  return { query, setQuery, clears, clear: () => setClears(clears + 1), hasWords, filters: !byParent && query.trim() !== "" };
}

export function useLedger() {
  const { label, can, emit } = useSurface();
  const props = useProps();
  const search = useSearch(props);
  const found = (rows) => (search.filters ? rows.filter(search.hasWords) : rows);
  const restorable = (props.removed ?? []).filter((row) => can.restore && allows(row, "restore"));
  const [facts, removed] = [found(props.facts ?? []), found(restorable)];
  const [retractions, noteRetraction] = usePlaces();
  const [restorations, noteRestoration] = usePlaces();
  const expect = useOutcome(props);

  const undo = ({ id }) => withId(removed, id) && entry(withId(removed, id), { undoable: true });
  const entries = keepingPlaces(facts.map((row) => entry(row)), retractions, undo);
  const listed = new Set(entries.map(({ key }) => key));
  const waiting = removed.filter((row) => !listed.has(row.id)).map((row) => entry(row, { resultKey: `restored:${row.id}` }));
  const removedEntries = keepingPlaces(waiting, restorations, (pressed) => {
    const row = !withId(restorable, pressed.id) && search.hasWords(pressed) && restoredRow(props, pressed);
    // The result gives the deadline.
    return row && entry(row.leaves_at ? { ...row, leaves_at: null, owner_left: false } : row, { key: `restored:${row.id}`, result: resultOf(row) });
  });

  function resultOf(row) {
    if (row.leaves_at) return label("share_restored_until", { date: row.leaves_at });
    return label(row.owned ? "share_restored_yours" : "share_restored");
  }

  const total = search.filters ? facts.length : (props.total ?? facts.length);
  const shared = total - facts.filter((row) => !isShared(row)).length;
  useCountAnnouncement(search.query, total + waiting.length, (props.status ?? "ready") === "ready", "share_matches", "share_no_matches");

  return {
    entries,
    lastKey: entries.at(-1)?.key,
    removed: removedEntries,
    removedCount: waiting.length,
    sharedCount: search.filters ? shared : (props.sharedCount ?? shared),
    search,
    searchable: search.query !== "" || (props.facts ?? []).length + restorable.length + removedEntries.length > 0,
    searching: search.query.trim() !== "",
    noteRetraction(row) {
      noteRetraction(row, entries);
      expect((now) => !withId(now.facts, row.id) && label("share_retracted_announcement", { text: row.text }));
    },
    restore({ row, undoable }) {
      if (!undoable) noteRestoration(row, removedEntries);
      expect((now) => {
        if (withId(now.removed, row.id)) return false;
        const result = !undoable && restoredRow(now, row);
        return [label("restored_announcement", { text: row.text }), result && resultOf(result)].filter(Boolean).join(" · ");
      });
      emit("restore", row.id);
    },
  };
}
