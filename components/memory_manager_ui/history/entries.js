// A ledger's entries in words.
import { actorForm, sourceOf } from "../row/memory.js";

export const GONE = ["deleted", "retracted", "pruned"];

function eventOf({ action, actor, by_you: byYou, owner, owned, reason }, label) {
  if (action === "pruned" && reason) return label("removal_reason", { form: reason });
  if (action === "claimed") return label("history_claimed", { form: actorForm(owned, owner), name: owner });
  const key = label.has(`history_${action}`) ? `history_${action}` : "history_changed";
  return label(key, { form: actorForm(byYou, actor), name: actor });
}

function outcomeOf({ action, actor, by_you: byYou, owner, owned, audience, team }, label) {
  if (action === "claimed") {
    return actor && actor !== owner && label("claim_approved", { form: actorForm(byYou, actor), name: actor });
  }
  if (action === "transferred" && (owner || owned)) {
    return label("new_owner", { form: actorForm(owned, owner), name: owner });
  }
  return action === "audience_changed" && audience && label("new_audience", { form: audience, name: team });
}

export function historyLines(entries, label) {
  return entries.map((entry, index) => {
    const facts = [
      eventOf(entry, label),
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
