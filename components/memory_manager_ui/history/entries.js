// A ledger's entries in words.
import { actorForm, sourceOf } from "../row/memory.js";

export const GONE = ["deleted", "retracted", "pruned"];

function outcomeOf({ action, owner, owned, audience, team }, label) {
  if (action === "transferred" && (owner || owned)) {
    return label("new_owner", { form: actorForm(owned, owner), name: owner });
  }
  return action === "audience_changed" && audience && label("new_audience", { form: audience, name: team });
}

export function historyLines(entries, label) {
  return entries.map((entry, index) => {
    const key = label.has(`history_${entry.action}`) ? `history_${entry.action}` : "history_changed";
    const facts = [
      label(key, { form: actorForm(entry.by_you, entry.actor), name: entry.actor }),
      entry.action === "learned" && sourceOf(entry).label,
      outcomeOf(entry, label),
      entry.at && label("date", { date: entry.at }),
      entry.uses > 0 && label("uses", { count: entry.uses }),
    ];
    return {
      key: entries.length - index,
      text: entry.text,
      state: entry.superseded_at ? "replaced" : GONE.includes(entry.action) ? "removed" : "ready",
      replaced: entry.superseded_at && label("replaced", { date: entry.superseded_at }),
      facts: facts.filter(Boolean).map((text, at) => ({ key: at, text })),
    };
  });
}
