// Recently deleted: its search, its count, and restoring or erasing many.
import { useControlled } from "../kit/controlled.js";
import { matcher } from "../kit/matching.js";
import { useSurface } from "../kit/surface.js";
import { useCountAnnouncement } from "../panel/filters.js";
import { useSelection } from "../selection/selection.js";

const ACTIONS = ["restore", "erase"];

/** With a `total`, the parent has done the searching. `event` reports a new query. */
export function useDeleted({ memories, query: given, event, total, hasHistory, isShown }, mode, batches) {
  const { label } = useSurface();
  const [query, search] = useControlled(given ?? "", event);
  const rows = total == null ? (memories ?? []).filter(matcher(query)) : (memories ?? []);
  const count = total ?? rows.length;
  const selection = useSelection({ ...mode, isOn: mode.isOn && isShown }, batches, {
    shown: rows,
    known: rows,
    matching: count > rows.length ? { count } : null,
    signature: query,
    actions: ACTIONS,
    right: ACTIONS,
  });
  useCountAnnouncement(query, count, isShown);
  return {
    query,
    search,
    selection,
    hasSearch: count > 0 || query !== "",
    count: label("count", { count }),
    emptyText: label(query.trim() ? "no_matches" : "recently_deleted_empty"),
    canSelect: selection.isOffered && count > 1,
    canRestoreAll: selection.offers("restore") && count > 1,
    canEraseAll: selection.offers("erase") && count > 1,
    entries: rows.map((row) => ({
      key: row.id,
      row,
      gone: true,
      views: { history: hasHistory },
      selection: selection.stateOf(row),
    })),
  };
}
