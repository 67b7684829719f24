// What the history, the list of uses and Recently deleted draw.
import { useRef } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { useShowHistory } from "../row/item.js";
import { allows, excerpt, usageText } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { useBatches } from "../selection/batches.js";
import { useSelecting } from "../selection/selection.js";
import { useDeleted } from "./deleted.js";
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

/** The confirmations of a view that stands alone. */
export function useLoneView() {
  const props = useProps();
  return useRows(props, [], { ...useShowHistory(), ledger: [props.memories, props.entries] });
}

export function useLoneDeleted() {
  const props = useProps();
  const { can } = useSurface();
  const ref = useRef(null);
  const batches = useBatches(props);
  const given = { ...props, event: "queryChange", hasHistory: Boolean(can.showHistory), isShown: true };
  const deleted = useDeleted(given, useSelecting(ref, "deleted"), batches);
  return { ...useLoneView(), ref, deleted, batches: batches.toasts };
}
