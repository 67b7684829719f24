// What the history, the list of uses and Recently deleted draw.
import { useProps, useSurface } from "../kit/surface.js";
import { useShowHistory } from "../row/item.js";
import { allows, excerpt, usageText } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { GONE, historyLines } from "./entries.js";

export function useHistory(entries, memoryId, actions) {
  const { can, label } = useSurface();
  const given = entries ?? [];
  const latest = given[0]?.action;
  const memory = { id: memoryId, actions, text: given.find((entry) => entry.text)?.text };
  const offers = (action) =>
    Boolean(can[action] && memoryId && latest) && latest !== "erased" && allows(memory, action);
  return {
    memory,
    name: excerpt(memory.text),
    canRestore: GONE.includes(latest) && offers("restore"),
    canErase: offers("erase"),
    entries: historyLines(given, label),
  };
}

export function useUsages(usages) {
  const { label } = useSurface();
  return (usages ?? []).map((usage, key) => ({
    key,
    text: usageText(usage, label),
    responseId: usage.response_id,
    usedOldValue: Boolean(usage.used_old_value),
  }));
}

export const deletedEntries = (memories, history) =>
  (memories ?? []).map((row) => ({ key: row.id, row, gone: true, views: { history } }));

/** The confirmations of a view that stands alone. */
export function useLoneView() {
  const props = useProps();
  return useRows(props, [], { ...useShowHistory(), ledger: [props.memories, props.entries] });
}
