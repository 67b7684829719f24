// The kept turns, grouped by conversation.
import { useId, useState } from "react";
import { useControlled } from "../kit/controlled.js";
import { matcher } from "../kit/matching.js";
import { useInterning } from "../kit/stable.js";
import { useProps, useSurface } from "../kit/surface.js";
import { useCountAnnouncement } from "../panel/filters.js";
import { allows, excerpt } from "../row/memory.js";
import { useRemoval } from "./removal.js";
import { momentOf, nameOf, sidesOf } from "./turn.js";

const keyOf = (conversation) => `conversation:${conversation}`;

/** What the component finds in `turns` by itself, when its parent gives no `total`. */
function ownMatches(turns, query, conversation) {
  const hasWords = matcher(query);
  return turns.filter(
    (turn) =>
      (!conversation || turn.conversation === conversation) &&
      hasWords({ text: [turn.question?.text, turn.answer?.text].join("\n") }),
  );
}

function remarkOn(turn, deleted, label) {
  if (deleted) return allows(turn, "restore") ? "" : label("turn_tied");
  return turn.answer?.text ? "" : label("answer_gone");
}

function byConversation(turns, rowOf, label) {
  const groups = new Map();
  for (const turn of turns) {
    const id = turn.conversation ?? "";
    const name = excerpt(turn.conversation_name) || label("conversation_unnamed");
    if (!groups.has(id)) groups.set(id, { key: keyOf(id), id, name, turns: [] });
    groups.get(id).turns.push(rowOf(turn));
  }
  return [...groups.values()];
}

export function usePastConversations() {
  const props = useProps();
  const { can, emit, label } = useSurface();
  const intern = useInterning();
  const [query, setQuery] = useControlled(props.query ?? "", "queryChange");
  const [conversation, setConversation] = useControlled(props.conversation || "", "conversationChange");
  const [clears, setClears] = useState(0);
  const all = props.turns ?? [];
  const found = props.total == null ? ownMatches(all, query, conversation) : all;
  const total = props.total ?? found.length;
  const words = query.split(/\s+/).filter(Boolean);
  const deleted = Boolean(props.deleted);
  const rowOf = (turn) =>
    intern({
      key: turn.response_id,
      id: turn.response_id,
      name: nameOf(turn),
      moment: momentOf(turn, label),
      sides: sidesOf(turn, label, words).map((side) => ({ ...side, silenced: side.silenced && !deleted })),
      canDelete: !deleted && Boolean(can.delete) && allows(turn, "delete"),
      canRestore: deleted && Boolean(can.restore) && allows(turn, "restore"),
      remark: remarkOn(turn, deleted, label),
      canErase: deleted && Boolean(can.erase) && allows(turn, "erase"),
    });
  // One conversation reads as it was held, with its earlier turns above.
  const groups = byConversation(conversation ? found.toReversed() : found, rowOf, label).map((group) => ({
    ...group,
    title: label("about", { action: label("past_conversations"), text: group.name }),
    canDelete: !deleted && Boolean(group.id && can.deleteConversation),
    canRestore: Boolean(group.id && can.restoreConversation) && group.turns.some((turn) => turn.canRestore),
    canErase: deleted && Boolean(group.id && can.eraseConversation),
  }));
  const ready = (props.status ?? "ready") === "ready";
  useCountAnnouncement(JSON.stringify([query, conversation, deleted]), total, ready, "turn_count", "turns_no_matches");
  const keeping = props.keeping ?? true;
  const hintId = useId();

  return {
    ...useRemoval(props, groups),
    groups,
    deleted,
    hasTabs: Boolean(can.deletedChange) && (deleted || Boolean(props.hasDeleted)),
    query,
    setQuery,
    clears,
    clearSearch: () => setClears(clears + 1),
    isSearching: words.length > 0,
    canSearch: found.length > 0 || query !== "",
    openKey: conversation && keyOf(conversation),
    openTitle: groups.find((group) => group.id === conversation)?.title,
    open(id) {
      // A search finds the conversation, which is then read whole.
      if (query && !can.conversationChange) setQuery("");
      setConversation(id);
    },
    level: props.headingLevel ?? 3,
    total,
    shownCount: found.length,
    hasMore: Boolean(props.hasMore && can.loadMore),
    loadMore: () => props.loadingMore || emit("loadMore"),
    keeping,
    hintId,
    hint: label(keeping ? "keeping_on" : "keeping_off"),
    toggleKeeping: () => emit("keepingChange", !keeping),
  };
}
