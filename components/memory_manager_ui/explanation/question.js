// A tried question, and its candidates in words.
import { useLayoutEffect, useRef, useState } from "react";
import { useChangeAnnouncement, useRowConfirmation } from "../kit/changes.js";
import { isComposing } from "../kit/keys.js";
import { useProps, useSurface } from "../kit/surface.js";
import { useAgentView } from "../overview/frame.js";
import { allows, excerpt } from "../row/memory.js";

const percent = (share) => Math.round(100 * share);

function reasonFor({ memory, reason }, label) {
  if (!reason) return "";
  const name = reason === "other_agent" ? memory.agent : memory.scope === "channel" && memory.channel;
  return label(label.has(`why_${reason}`) ? `why_${reason}` : "why_missed", { name, form: name ? "named" : "" });
}

function partsOf({ meaning = 0, keyword = 0, strength = 1 }, keywordOnly, label) {
  return [
    !keywordOnly && label("why_meaning", { percent: percent(meaning) }),
    label("why_keyword", { percent: percent(keyword), form: percent(keyword) ? "" : "none" }),
    percent(strength) < 100 && label("why_strength", { percent: percent(strength) }),
  ]
    .filter(Boolean)
    .map((text, key) => ({ key, text }));
}

export function useExplanation() {
  const { query = "", candidates = [], agent, keywordOnly, actionError } = useProps();
  const { can, emit, label, announce } = useSurface();
  const rows = candidates.map(({ memory }) => memory);
  const view = useAgentView(rows, 1);
  const confirmChanged = useRowConfirmation(rows, actionError);
  const [draft, setDraft] = useState(query);
  const asked = useRef(new Set());
  useLayoutEffect(() => {
    // An answer that arrives late must not overwrite the next question.
    if (!asked.current.delete(query)) setDraft(query);
  }, [query]);

  const items = candidates.map((candidate) => {
    const { memory: row, reason, recalled, standing, score = 0 } = candidate;
    return {
      key: row.id,
      row,
      name: excerpt(row.text),
      score,
      recalled,
      standing: standing && !recalled,
      reason: reasonFor(candidate, label),
      parts: partsOf(candidate, keywordOnly, label),
      canRestore: Boolean(can.restore) && ["deleted", "expired"].includes(reason) && allows(row, "restore"),
      canOpen: reason === "other_agent" && view.canOpen(row),
    };
  });
  const recalled = items.filter((item) => item.recalled);
  const verdict = label("why_recalled", { count: recalled.length });
  useChangeAnnouncement(query && verdict, JSON.stringify([query, agent || ""]));

  return {
    ...view,
    verdict,
    recalled,
    missed: items.filter((item) => !item.recalled),
    question: {
      value: draft,
      onChange: ({ target }) => setDraft(target.value),
      onKeyDown(event) {
        if (event.key !== "Enter" || isComposing(event)) return;
        // The browser would click the button, and a clicked button takes the focus.
        event.preventDefault();
        if (!event.repeat) event.target.form.requestSubmit();
      },
    },
    submit(event) {
      event.preventDefault();
      event.stopPropagation();
      const question = draft.trim();
      if (question !== query) asked.current.add(question);
      else if (query) announce(verdict);
      emit("ask", question);
    },
    restore({ id, text }) {
      confirmChanged(id, label("restored_announcement", { text }));
      emit("restore", id);
    },
  };
}
