// What a reply relied on, as against what it was merely given.

/** Whether the assistant was given an item whatever the question. */
const wasPreloaded = (item) => item.preloaded || item.kind === "living";

function summaryOf(count, relied, preloaded, label) {
  if (relied > 0) return label("relied_on", { count: relied });
  if (preloaded > 0) return label("loaded_as_background", { count: preloaded });
  return label("removed_from_reply_count", { count });
}

/** The drawer's items by score, and their summary. The parent's counts stand for items not yet loaded. */
export function relianceOf(props, label) {
  const items = [...(props.items ?? [])].sort((one, other) => (other.score ?? -1) - (one.score ?? -1));
  const kept = items.filter((item) => !item.removed);
  const removed = items.length - kept.length;
  const count = props.count ?? items.length;
  const preloaded = props.preloadedCount ?? kept.filter(wasPreloaded).length;
  const relied = count - preloaded - (props.removedCount ?? removed);
  const best = kept.find((item) => !wasPreloaded(item));
  return { items, count, removed, best, summary: summaryOf(count, relied, preloaded, label) };
}
