// What every list of memories shares: editing, deleting with Undo, confirmations, and steady positions.
import { useEffect, useRef } from "react";
import { useConfirmation, useRowConfirmation } from "../kit/changes.js";
import { useDisclosure } from "../kit/dialog.js";
import { useInterning, useLatest, useStableCalls } from "../kit/stable.js";
import { useSurface } from "../kit/surface.js";
import { useEditing } from "./editing.js";
import { excerpt, isShared } from "./memory.js";
import { isQuote } from "./quote.js";
import { useRecycling } from "./recycling.js";
import { removalWording, useUndoable } from "./undo.js";

/** `rows`, with each of `previous` that `stays` put back after the row that it followed. */
export function keepPlaces(rows, previous, stays) {
  const merged = [...rows];
  const present = new Set(rows.map((row) => row.id));
  previous.forEach((row, at) => {
    if (present.has(row.id) || !stays(row.id)) return;
    const before = previous.slice(0, at).findLast((other) => present.has(other.id));
    merged.splice(before ? merged.findIndex((other) => other.id === before.id) + 1 : 0, 0, row);
    present.add(row.id);
  });
  return merged;
}

/** Announces a row that comes back after its Undo was pressed. */
function useReturns(rows, undoIds) {
  const { announce, label } = useSurface();
  const awaited = useRef(new Set());
  useEffect(() => {
    for (const { id, text } of awaited.current.size ? rows : []) {
      if (!undoIds.has(id) && awaited.current.delete(id)) announce(label("restored_announcement", { text }));
    }
  });
  return awaited.current;
}

/**
 * `rows` are all the memories that the component knows. `ledger` is the data that a Restore or an Erase changes.
 * Other options go into every entry. Call `arrange` once a render,
 * with the rows of the main list, for the entries to draw.
 */
export function useRows(
  props,
  rows,
  { openView, chooseSource, onClear, confirmDelete, undoInToast = confirmDelete, ledger = [], clearCount, ...options },
) {
  const { can, emit, focus, label } = useSurface();
  const editing = useEditing(props, rows);
  const undoable = useUndoable(props.recentlyDeleted, rows);
  const dialog = useDisclosure();
  const intern = useInterning();
  const placesFor = useRecycling();
  const undoIds = new Set(undoable.rows.map((row) => row.id));
  const returning = useReturns(rows, undoIds);
  const confirmLater = useConfirmation(JSON.stringify(ledger), props.actionError);
  const confirmCleared = useConfirmation(`${clearCount} ${props.clearsConversations}`, props.actionError);
  const confirmSettled = useConfirmation(props.conflicts?.length, props.actionError);
  const confirmChanged = useRowConfirmation(rows, props.actionError);
  const lastDeleted = useRef(null);
  const placed = { rows: null };
  const previous = useLatest(placed);

  const heights = useRef(new Map());
  const otherReaders = (row) => Math.max((isShared(row) && row.reader_count) - 1 || 0, 0);

  function askToForget(row, instead) {
    const count = otherReaders(row);
    const description = count > 0 ? `${label("forget_description")} ${label("readers_lose_it", { count })}` : null;
    dialog.open({ kind: "forget", row, description, instead });
  }

  function remove(id) {
    lastDeleted.current = id;
    heights.current.set(id, focus.heightOf(id));
    undoable.rearm(id);
    emit("delete", id);
  }

  const controls = useStableCalls({
    drafts: () => editing.drafts,
    startEdit: editing.start,
    cancelEdit: editing.cancel,
    save: editing.save,
    delete(row) {
      if ((confirmDelete && !isQuote(row)) || otherReaders(row) > 0) askToForget(row);
      else remove(row.id);
    },
    keep(id, dropId) {
      const dropped = rows.find((row) => row.id === dropId);
      function settle() {
        const kept = label("kept_announcement", { text: rows.find((row) => row.id === id)?.text });
        if (can.undoDelete) undoable.preface(dropId, kept);
        else confirmChanged(dropId, kept);
        emit("keep", id, dropId);
      }
      if (dropped?.owned && otherReaders(dropped) > 0) askToForget(dropped, settle);
      else settle();
    },
    undo(id) {
      returning.add(id);
      undoable.undo(id);
    },
    expire: undoable.expire,
    ask: (kind, row) => dialog.open({ kind, row }),
    dismiss: dialog.close,
    confirm() {
      const { kind, row, instead = remove } = dialog.subject;
      dialog.close();
      if (kind === "forget") instead(row.id);
      if (kind === "clear_all") {
        const facts = clearCount > 0 && label("cleared_announcement", { count: clearCount });
        const quotes = props.clearsConversations && label("cleared_conversations_announcement");
        // A parent that answers with a batch has its toast announced instead.
        confirmCleared([!props.batches && facts, quotes].filter(Boolean).join(" "));
        onClear?.();
        emit("clearAll");
      }
      if (kind !== "erase") return;
      confirmLater(label("erased_announcement"));
      emit("erase", row.id);
    },
    restore({ id, text }) {
      confirmLater(label("restored_announcement", { text }));
      emit("restore", id);
    },
    keepBoth(firstId, secondId) {
      confirmSettled(label("kept_both_announcement"));
      emit("keepBoth", firstId, secondId);
    },
    keepFading({ id, text }) {
      confirmChanged(id, label("kept_announcement", { text }));
      emit("keepFading", id);
    },
    togglePin({ id, text, pinned }) {
      confirmChanged(id, label(pinned ? "unpinned_announcement" : "pinned_announcement", { text }));
      emit("pinChange", id, !pinned);
    },
    saveQuote({ id }) {
      confirmChanged(id, label("quote_saved"));
      emit("saveQuote", id);
    },
    openToAgents({ id, text }) {
      confirmChanged(id, label("opened_to_agents", { text }));
      emit("openToAgents", id);
    },
    chooseSource: (source) => chooseSource(source),
    changeDetails(id, category, expiresAt, changes) {
      confirmChanged(id, label("saved"));
      emit("detailsEdit", id, changes);
      emit("detailsChange", id, category, expiresAt);
    },
    openView: (view, id) => openView(view, id),
  });

  const shared = {
    ...options,
    maxLength: props.maxLength,
    wideThreshold: props.wideThreshold,
    usageUrl: props.usageUrl,
    hasRowMenu: Boolean(props.rowSlots?.row_menu),
    hasRowBadges: Boolean(props.rowSlots?.row_badges),
    hasRowActions: Boolean(props.rowSlots?.row_actions),
  };
  const entry = (row, extra) => intern({ key: row.id, row, ...shared, ...editing.stateOf(row), ...extra });
  const undoEntry = (row, category, place, height = heights.current.get(row.id)) =>
    intern({
      key: row.id,
      place,
      row: { id: row.id, category },
      name: excerpt(row.text),
      wording: removalWording(row),
      deleted: true,
      room: place == null ? {} : { style: { minBlockSize: height } },
      seconds: props.undoSeconds ?? 10,
    });

  /** `elsewhere` holds the ids that are drawn outside the main list, and `extra(row)` adds to an entry. */
  function arrange(listed, { elsewhere = new Set(), extra, query } = {}) {
    const held = (id) => id === editing.id && !elsewhere.has(id);
    placed.rows = keepPlaces(
      listed,
      previous.current.rows ?? rows,
      (id) => undoIds.has(id) || id === lastDeleted.current || held(id),
    );
    const listedIds = new Set(listed.map((row) => row.id));
    const placedIds = new Set(placed.rows.map((row) => row.id));
    const unplaced = undoable.rows.filter((row) => !placedIds.has(row.id));
    const ordered = [...unplaced, ...placed.rows];
    const isPlain = (id) => id !== editing.id && !undoIds.has(id);
    const places = placesFor(
      ordered.map((row) => row.id),
      query,
      isPlain,
    );
    return ordered.flatMap((row) => {
      const place = places.get(row.id);
      const offered = undoIds.has(row.id) && undoable.rows.find(({ id }) => id === row.id);
      if (offered) return undoInToast || elsewhere.has(row.id) ? [] : [undoEntry({ ...row, ...offered }, row.category, place)];
      return listedIds.has(row.id) || held(row.id) ? [entry(row, { ...extra?.(row), place })] : [];
    });
  }

  return {
    controls,
    entry,
    arrange,
    undoIds,
    /** The Undo of a row that was drawn outside the main list. */
    undoAt: (id, height) =>
      undoInToast ? null : undoEntry(undoable.rows.find((row) => row.id === id), undefined, id, height),
    editingId: editing.id,
    toasts: undoInToast ? undoable.rows.map((row) => undoEntry(row)) : [],
    question: dialog.subject && { ...dialog.subject, name: excerpt(dialog.subject.row?.text) },
  };
}
