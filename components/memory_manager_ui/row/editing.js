// Which row is being edited, and the drafts, which outlive their editors.
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { sameWords } from "../kit/matching.js";
import { useSurface } from "../kit/surface.js";
import { NEW_MEMORY } from "./memory.js";

const SAVED_MS = 6000;

export const editableText = (row) => row?.current_text ?? row?.text;

export function useEditing(props, rows) {
  const { can, emit, label, announce, focus } = useSurface();
  const [drafts] = useState(() => new Map());
  // `{id}` overrides the props when the parent has not wired the event that would change them.
  const [own, setOwn] = useState(null);
  const [submitted, setSubmitted] = useState(null);
  const [saved, setSaved] = useState(null);
  const cancelled = useRef(null);
  const [outdated, setOutdated] = useState({});

  const savingId = props.savingId || null;
  const error = props.saveError?.id ? props.saveError : null;
  const resumed = error?.kind === "paused" && props.paused === false;
  const failedId = error && error.id === submitted?.id ? error.id : null;
  const id = own ? own.id : props.editingId || savingId || failedId;
  const rowOf = (rowId) => rows.find((row) => row.id === rowId);
  const contentOf = (rowId) =>
    rowId === NEW_MEMORY ? rows.map((row) => row.id).join() : editableText(rowOf(rowId));

  useLayoutEffect(() => setOwn(null), [props.editingId, savingId]);

  const failed = useRef(null);
  useLayoutEffect(() => {
    if (failedId) failed.current = submitted;
  }, [failedId, submitted]);

  const landed =
    submitted && (contentOf(submitted.id) !== submitted.before || submitted.text === submitted.before);
  useLayoutEffect(() => {
    if (landed && own?.id === submitted.id) setOwn(null);
  }, [landed]);

  useLayoutEffect(() => {
    if (!submitted || id === submitted.id) return;
    setSubmitted(null);
    // Another editor opening says nothing about this save.
    if (failedId || (id && (!landed || failed.current === submitted))) return;
    drafts.delete(submitted.id);
    setSaved(submitted);
    if (submitted.usedAt && submitted.text !== submitted.before) {
      setOutdated((known) => ({ ...known, [submitted.id]: submitted.usedAt }));
    }
    announce(label("saved"));
  }, [id]);

  useEffect(() => {
    const timer = saved && setTimeout(() => setSaved(null), SAVED_MS);
    return () => clearTimeout(timer);
  }, [saved]);

  // An editor that is open from the first render does not take the page's focus.
  const focused = useRef(id);
  useLayoutEffect(() => {
    drafts.delete(cancelled.current);
    cancelled.current = null;
    if (id && id !== focused.current) focus.focusRow(id);
    focused.current = id;
  }, [id]);

  // A new memory has no id until its row arrives, which may be after the form has closed.
  const savedId = saved?.id === NEW_MEMORY ? rows.find((row) => sameWords(row.text, saved.text))?.id : saved?.id;

  return {
    id,
    drafts,
    stateOf: (row) => ({
      editing: row.id === id,
      saving: row.id === savingId,
      error: error?.id === row.id && !resumed ? error : null,
      saved: row.id === (props.savedId || savedId),
      usedOldValue:
        row.used_old_value ?? (Boolean(row.last_used?.at) && outdated[row.id] === row.last_used.at),
    }),
    start(rowId) {
      setSaved(null);
      if (rowId === id) focus.focusRow(id);
      else if (!drafts.get(rowId)?.touched) drafts.delete(rowId);
      if (can.editStart) emit("editStart", rowId);
      else setOwn({ id: rowId });
    },
    cancel(rowId) {
      cancelled.current = rowId;
      setSubmitted(null);
      emit("editCancel", rowId);
      if (own || !can.editCancel) setOwn(props.editingId && !can.editCancel ? { id: null } : null);
    },
    save(rowId, text, category, expiresAt, pinned) {
      setSubmitted({ id: rowId, text, before: contentOf(rowId), usedAt: rowOf(rowId)?.last_used?.at });
      if (rowId === NEW_MEMORY) emit(pinned ? "addPinned" : "add", text, category, expiresAt);
      else emit("edit", rowId, text);
    },
  };
}
