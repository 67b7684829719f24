// A tried question, and its candidates in words.
import { useLayoutEffect, useRef, useState } from "react";
import { useChangeAnnouncement, useRowConfirmation } from "../kit/changes.js";
import { useProps, useSurface } from "../kit/surface.js";
import { useAgentView } from "../overview/frame.js";
import { allows, excerpt } from "../row/memory.js";

const percent = (share) => Math.round(100 * share);

function reasonFor(memory, reason, label) {
  const name = reason === "other_agent" ? memory.agent : memory.scope === "channel" && memory.channel;
  return label(label.has(`why_${reason}`) ? `why_${reason}` : "why_missed", { name, form: name ? "named" : "" });
}

/** All that keeps it out, so that nobody mends one cause and finds the other. */
function reasonsFor(candidate, isRestricted, label) {
  const { reason, below_floor: isWeak } = candidate;
  const reasons = new Set([isRestricted ? "other_agent" : reason, isWeak && "below_floor"].filter(Boolean));
  return [...reasons].map((one) => reasonFor(candidate.memory, one, label)).join(" ");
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
    const { memory: row, reason, recalled, standing, score = 0, below_floor: isWeak } = candidate;
    // With no agent chosen, "would be recalled" is true of only one of them.
    const isRestricted = Boolean(recalled && row.agent && !agent);
    return {
      key: row.id,
      row,
      name: excerpt(row.text),
      score,
      recalled,
      standing: standing && !recalled,
      reason: reasonsFor(candidate, isRestricted, label),
      parts: partsOf(candidate, keywordOnly, label),
      canRestore: Boolean(can.restore) && !isWeak && ["deleted", "expired"].includes(reason) && allows(row, "restore"),
      canOpen: (isRestricted || (reason === "other_agent" && !isWeak)) && view.canOpen(row),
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
