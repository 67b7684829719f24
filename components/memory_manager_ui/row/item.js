// A memory that stands alone, and the list around several.
import { useProps, useSurface } from "../kit/surface.js";
import { useRows } from "./rows.js";

export function useShowHistory() {
  const { can, emit } = useSurface();
  return { openView: (_, id) => emit("showHistory", id), views: { history: Boolean(can.showHistory) } };
}

export function useItem() {
  const { memory, fields, editing, saving, saveError, ...props } = useProps();
  const row = { ...memory, ...fields };
  row.id ??= "memory";
  const list = useRows(
    {
      ...props,
      editingId: editing ? row.id : null,
      savingId: saving ? row.id : null,
      saveError: saveError?.kind || saveError?.message ? { id: row.id, ...saveError } : null,
      recentlyDeleted: [].concat(props.recentlyDeleted ?? []).filter((deleted) => deleted?.id === row.id),
    },
    [row],
    {
      ...useShowHistory(),
      confirmDelete: props.confirmDelete ?? true,
      undoInToast: true,
      showScope: true,
      showScore: true,
    },
  );
  const isGone = list.toasts.length > 0 || (row.text == null && !editing);
  return { ...list, entry: isGone ? null : list.entry(row) };
}

export const useItemList = () => useRows(useProps(), [], { undoInToast: true });
