// One open editor: a growing textarea whose text only the browser holds until it is saved.
import { useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { endOfDay, toDayInput } from "../kit/dates.js";
import { DOUBLE_PRESS_MS, isComposing, useEscape } from "../kit/keys.js";
import { useSurface } from "../kit/surface.js";
import { useCategoryProblem } from "./details.js";
import { editableText } from "./editing.js";
import { NEW_MEMORY } from "./memory.js";

function useGrowth(field, text) {
  useLayoutEffect(() => {
    if (CSS.supports("field-sizing", "content")) return;
    const { style } = field.current;
    style.height = "auto";
    style.height = `${field.current.scrollHeight + field.current.offsetHeight - field.current.clientHeight}px`;
  }, [text]);
}

export function useEditor({ row, saving, error, maxLength }, controls) {
  const { can, label, announce } = useSurface();
  const form = useRef(null);
  const field = useRef(null);
  const lastSent = useRef(null);
  const problemId = useId();
  const [draft, setDraft] = useState(
    () => controls.drafts().get(row.id) ?? { text: editableText(row), category: "", day: "", pinned: false },
  );

  // The editor is mounted anew when its row moves, into a conflict for example.
  function remember(part) {
    const caret = [field.current.selectionStart, field.current.selectionEnd];
    const next = { ...(controls.drafts().get(row.id) ?? draft), ...part, caret };
    controls.drafts().set(row.id, next);
    return next;
  }

  function change(part) {
    setDraft(remember({ ...part, touched: true }));
  }

  useLayoutEffect(
    () => field.current.setSelectionRange(...(draft.caret ?? [draft.text.length, draft.text.length])),
    [],
  );
  useGrowth(field, draft.text);
  useEscape(form, () => controls.cancelEdit(row.id));

  const text = draft.text.trim();
  const tooLong = maxLength > 0 && [...text].length > maxLength;
  const kind = label.has(`save_${error?.kind}`) ? error.kind : "failed";
  const categoryProblem = useCategoryProblem(draft.category);
  const failure = error && (error.message || label(`save_${kind}`));
  const problem = tooLong ? label("too_long", { count: maxLength }) : failure;
  useEffect(() => {
    if (problem) announce(problem);
  }, [problem]);

  // After a refusal, the next press is a new try and not a double press, even once the reason has gone.
  useLayoutEffect(() => {
    if (error) lastSent.current = null;
  }, [error]);

  function submit(event) {
    event.preventDefault();
    event.stopPropagation();
    const repeated =
      !error && lastSent.current?.draft === draft && event.timeStamp - lastSent.current.at < DOUBLE_PRESS_MS;
    if (!text || tooLong || categoryProblem || saving || repeated) return;
    lastSent.current = { draft, at: event.timeStamp };
    controls.save(row.id, text, draft.category.trim(), endOfDay(draft.day), draft.pinned);
  }

  const input = (part) => ({
    value: draft[part],
    readOnly: saving,
    onChange: (event) => change({ [part]: event.target.value }),
  });
  return {
    isNew: row.id === NEW_MEMORY,
    saving,
    problem,
    problemId,
    newerText: error?.kind === "stale" ? editableText(row) : null,
    categoryProblem,
    unsavable: !text || tooLong || Boolean(categoryProblem),
    cancel: () => controls.cancelEdit(row.id),
    form: { ref: form, onSubmit: submit },
    category: input("category"),
    canPin: row.id === NEW_MEMORY && Boolean(can.addPinned),
    pinned: { checked: draft.pinned, onChange: (event) => saving || change({ pinned: event.target.checked }) },
    expiry: { ...input("day"), min: toDayInput(Date.now()) },
    text: {
      ...input("text"),
      ref: field,
      onSelect: () => remember({}),
      "aria-invalid": tooLong || error?.kind === "invalid",
      "aria-describedby": problem ? problemId : undefined,
      onKeyDown(event) {
        if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
        event.preventDefault();
        // A held Enter that opened the editor must not also save it.
        if (!event.repeat) form.current.requestSubmit();
      },
    },
  };
}
