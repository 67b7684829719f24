import { useState } from "react";
import { useConfirmation } from "../kit/changes.js";
import { useProps, useSurface } from "../kit/surface.js";

/** A line that starts with "- " is a point; any other line opens a section. */
function sectionsOf(text) {
  const sections = [];
  for (const [key, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const isPoint = line.startsWith("- ");
    if (!isPoint || !sections.length) sections.push({ key, title: isPoint ? "" : line.replace(/:$/, ""), points: [] });
    if (isPoint) sections.at(-1).points.push({ key, text: line.slice(2) });
  }
  return sections;
}

export function useLivingMemory() {
  const { label, emit } = useSurface();
  const { reflection, status, actionError, headingLevel, afterConversations, afterCharacters } = useProps();
  const { agent, text, method, conversations, reflected_at, waiting_conversations, waiting_characters } =
    reflection ?? {};
  const [isAsking, setAsking] = useState(false);
  const announceOnceDone = useConfirmation(text, actionError);
  const waiting = {
    conversations: waiting_conversations ?? 0,
    characters: waiting_characters ?? 0,
    conversation_limit: afterConversations ?? 10,
    character_limit: afterCharacters ?? 10_000,
  };
  const share = Math.max(
    waiting.conversations / waiting.conversation_limit,
    waiting.characters / waiting.character_limit,
  );
  return {
    agent,
    level: headingLevel ?? 2,
    sections: sectionsOf(text ?? ""),
    method: method && label("living_method", { form: method }),
    origin: [
      conversations && label("living_from", { count: conversations }),
      reflected_at && label("living_written", { date: reflected_at }),
    ]
      .filter(Boolean)
      .join(" · "),
    next: label("living_next", waiting),
    progress: `${Math.min(100, 100 * share)}%`,
    isAsking: isAsking && (status ?? "ready") === "ready",
    ask: () => setAsking(true),
    dismiss: () => setAsking(false),
    confirm() {
      setAsking(false);
      announceOnceDone(label("living_reset_done"));
      emit("reset");
    },
  };
}
