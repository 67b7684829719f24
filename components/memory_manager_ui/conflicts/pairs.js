// Pairs of memories that disagree, in the manager and alone.
import { useProps, useSurface } from "../kit/surface.js";
import { useRows } from "../row/rows.js";

export function resolveConflicts(props) {
  const find = (side) => (typeof side === "string" ? props.memories?.find((row) => row.id === side) : side);
  return (props.conflicts ?? [])
    .map((conflict) => ({ ...conflict, first: find(conflict.first), second: find(conflict.second) }))
    .filter(({ first, second }) => first && second);
}

export function conflictModels(conflicts, list, can) {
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
  return conflicts.map(({ first, second, ...rights }) => ({
    key: `${first.id} ${second.id}`,
    firstId: first.id,
    secondId: second.id,
    canKeepBoth: Boolean(can.keepBoth) && rights.can_keep_both !== false,
    sides: [side(first, second, rights.can_keep_first), side(second, first, rights.can_keep_second)],
  }));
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
  // What outlasts its pair: an Undo, or an editor that was open when the pair was settled elsewhere.
  const leftovers = list.arrange(known).filter((entry) => entry.deleted || (entry.editing && !paired.has(entry.key)));
  return {
    controls: list.controls,
    toasts: list.toasts,
    question: list.question,
    pairs: conflictModels(pairs, list, can),
    leftovers,
    isEmpty: pairs.length + leftovers.length === 0,
  };
}
