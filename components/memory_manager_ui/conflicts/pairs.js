// Pairs of memories that disagree, in the manager and alone.
import { useRef } from "react";
import { useLatest } from "../kit/stable.js";
import { useProps, useSurface } from "../kit/surface.js";
import { keepPlaces, useRows } from "../row/rows.js";

const AWAIT_UNDO_MS = 3000;

export function resolveConflicts(props) {
  const find = (side) => (typeof side === "string" ? props.memories?.find((row) => row.id === side) : side);
  return (props.conflicts ?? [])
    .map((conflict) => ({ ...conflict, first: find(conflict.first), second: find(conflict.second) }))
    .filter(({ first, second }) => first && second);
}

/** The pairs in order, and in the place of one that a deletion settled, its `undo`. */
export function usePairPlaces(pairs, list) {
  const drawn = { places: [] };
  const previous = useLatest(drawn);
  const pressed = useRef(null);
  const open = pairs.map((pair) => ({ id: `${pair.first.id} ${pair.second.id}`, pair }));
  const undoable = (id) => list.undoIds.has(id);
  // A place keeps the Undo that it has, even if the pair's other side is deleted later.
  const lostBy = ({ pair, lost }) => (lost ? [lost] : [pair.first.id, pair.second.id]).find(undoable);
  // A memory that was in several pairs has one Undo: where the person pressed, or else in the first.
  const before = previous.current.places;
  const holders = new Map();
  for (const place of before) {
    const id = lostBy(place);
    if (id && (!holders.has(id) || place.id === pressed.current?.id)) holders.set(id, place.id);
  }
  const losses = new Map([...holders].map(([id, place]) => [place, id]));
  // A parent may remove the pair in one update and send its Undo in the next.
  const isAwaited = (id) => id === pressed.current?.id && performance.now() < pressed.current.until;
  const kept = before.map((place) => ({ ...place, lost: losses.get(place.id) }));
  drawn.places = keepPlaces(open, kept, (id) => losses.has(id) || isAwaited(id));

  const heights = useRef(new Map());
  const places = drawn.places.flatMap((place) => {
    const notePress = ({ target, currentTarget }) => {
      const inRow = target.closest("[data-mm-key]");
      pressed.current = inRow && { id: place.id, until: performance.now() + AWAIT_UNDO_MS };
      heights.current.set(place.id, currentTarget.getBoundingClientRect().height);
    };
    if (open.includes(place)) return [{ ...place, notePress }];
    const undo = place.lost && list.undoAt(place.lost, heights.current.get(place.id));
    return undo ? [{ id: place.id, undo }] : [];
  });
  return { places, undoIds: places.filter(({ undo }) => undo).map(({ undo }) => undo.key) };
}

/** `after` is the key of the row under the last pair. */
export function conflictModels(places, list, can, after) {
  // A memory may be in several pairs; only its first appearance holds the editor.
  const seen = new Set();
  function side(row, other, allowed) {
    const repeat = seen.has(row.id) ? { editing: false } : {};
    seen.add(row.id);
    return list.entry(row, {
      ...repeat,
      hideCategory: true,
      conflict: { dropId: other.id, canKeep: Boolean(can.keep) && allowed !== false },
    });
  }
  const keyOf = (place) => place?.undo?.key ?? place?.pair.first.id;
  return places.map(({ id: key, pair, undo, notePress }, at) => {
    if (undo) return { key, settled: [undo] };
    const { first, second, ...rights } = pair;
    return {
      key,
      firstId: first.id,
      secondId: second.id,
      // Not its own rows, which may go far down the list.
      nextKey: keyOf(places[at + 1]) ?? after ?? keyOf(places[at - 1]) ?? first.id,
      group: { onClickCapture: notePress },
      canKeepBoth: Boolean(can.keepBoth) && rights.can_keep_both !== false,
      sides: [side(first, second, rights.can_keep_first), side(second, first, rights.can_keep_second)],
    };
  });
}

const sidesOf = (pairs) =>
  new Map(pairs.flatMap(({ first, second }) => [first, second]).map((row) => [row.id, row]));

export function useConflicts() {
  const props = useProps();
  const { can } = useSurface();
  const given = resolveConflicts(props);
  const known = [...sidesOf(given).values()];
  const list = useRows(props, known, { confirmDelete: props.confirmDelete });
  const pairs = given.filter(({ first, second }) => !list.undoIds.has(first.id) && !list.undoIds.has(second.id));
  const paired = sidesOf(pairs);
  const { places, undoIds } = usePairPlaces(pairs, list);
  // What outlasts its pair: an Undo, or an editor that was open when the pair was settled elsewhere.
  const leftovers = list
    .arrange(known, { elsewhere: new Set(undoIds) })
    .filter((entry) => entry.deleted || (entry.editing && !paired.has(entry.key)));
  return {
    controls: list.controls,
    toasts: list.toasts,
    question: list.question,
    pairs: conflictModels(places, list, can),
    leftovers,
    isEmpty: places.length + leftovers.length === 0,
  };
}
