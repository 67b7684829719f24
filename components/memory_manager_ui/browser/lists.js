// What the smaller components draw, from their props: an item, a list, the recalled drawer and the three views.
import { useEffect, useId, useRef } from "react";
import { useControlled } from "./controlled.js";
import { actorForm, allows, excerpt, sourceOf } from "./row.js";
import { useRows } from "./rows.js";
import { useProps, useSurface } from "./surface.js";

const pick = ({ controls, toasts, question }) => ({ controls, toasts, question });

function useShowHistory() {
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
  return { ...pick(list), entry: isGone ? null : list.entry(row) };
}

export const useItemList = () => pick(useRows(useProps(), [], { undoInToast: true }));

/** Whether the assistant was given an item whatever the question. */
const wasPreloaded = (item) => item.preloaded || item.kind === "living";

function summaryOf(count, relied, preloaded, label) {
  if (relied > 0) return label("relied_on", { count: relied });
  if (preloaded > 0) return label("loaded_as_background", { count: preloaded });
  return label("removed_from_reply_count", { count });
}

export function useRecalled() {
  const props = useProps();
  const { can, label, announce } = useSurface();
  const [isOpen, setOpen] = useControlled(Boolean(props.open), "openChange");
  const items = [...(props.items ?? [])].sort((one, other) => (other.score ?? -1) - (one.score ?? -1));
  const list = useRows(props, items, {
    confirmDelete: props.confirmDelete,
    showScope: true,
    showScore: true,
    hideCategory: true,
  });
  const removed = items.filter((item) => item.removed).length;
  const lastRemoved = useRef(removed);
  useEffect(() => {
    if (isOpen && removed === lastRemoved.current + 1) announce(label("removed_from_reply"));
    lastRemoved.current = removed;
  }, [removed]);
  const used = items.filter((item) => !item.removed && !wasPreloaded(item));
  const count = props.count ?? items.length;
  const preloaded = props.preloadedCount ?? items.filter((item) => !item.removed && wasPreloaded(item)).length;
  const relied = count - preloaded - (props.removedCount ?? removed);
  return {
    ...pick(list),
    isOpen,
    toggle: () => setOpen(!isOpen),
    panelId: useId(),
    count,
    summary: summaryOf(count, relied, preloaded, label),
    quote: used[0] && excerpt(used[0].text),
    status: props.status ?? "ready",
    entries: list.arrange(items),
    canRegenerate: Boolean(can.regenerate) && items.some((item) => item.removed || item.changed),
  };
}

const GONE = ["deleted", "retracted", "pruned"];

function outcomeOf({ action, owner, owned, audience, team }, label) {
  if (action === "transferred" && (owner || owned)) {
    return label("new_owner", { form: actorForm(owned, owner), name: owner });
  }
  return action === "audience_changed" && audience && label("new_audience", { form: audience, name: team });
}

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
    entries: given.map((entry, index) => {
      const key = label.has(`history_${entry.action}`) ? `history_${entry.action}` : "history_changed";
      const facts = [
        label(key, { form: actorForm(entry.by_you, entry.actor), name: entry.actor }),
        entry.action === "learned" && sourceOf(entry).label,
        outcomeOf(entry, label),
        entry.at && label("date", { date: entry.at }),
        entry.uses > 0 && label("uses", { count: entry.uses }),
      ];
      return {
        key: given.length - index,
        text: entry.text,
        state: entry.superseded_at ? "replaced" : GONE.includes(entry.action) ? "removed" : "ready",
        replaced: entry.superseded_at && label("replaced", { date: entry.superseded_at }),
        facts: facts.filter(Boolean).map((text, at) => ({ key: at, text })),
      };
    }),
  };
}

export function useUsages(usages) {
  const { can, label } = useSurface();
  return (usages ?? []).map((usage, key) => ({
    key,
    text: label(usage.label ? "last_used_in" : "last_used", { date: usage.at, answer: usage.label }),
    responseId: can.openUsage ? usage.response_id : null,
    usedOldValue: Boolean(usage.used_old_value),
  }));
}

export const deletedEntries = (memories, history) =>
  (memories ?? []).map((row) => ({ key: row.id, row, gone: true, views: { history } }));

/** The confirmations of a view that stands alone. */
export function useLoneView() {
  const props = useProps();
  return pick(useRows(props, [], { ...useShowHistory(), ledger: [props.memories, props.entries] }));
}
