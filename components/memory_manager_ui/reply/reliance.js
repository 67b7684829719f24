// What a reply relied on, as against what it was merely given.
import { isQuote } from "../row/quote.js";

/** Whether the assistant was given an item whatever the question. */
export const wasPreloaded = (item) => Boolean(item.preloaded) || item.kind === "living";

// Facts come first, since they are what a person can correct.
const inOrder = (one, other) => isQuote(one) - isQuote(other) || (other.score ?? -1) - (one.score ?? -1);

function summaryOf({ count, relied, quotes, preloaded }, label) {
  const facts = relied - quotes;
  if (facts > 0 && quotes > 0) {
    return label("relied_on_both", {
      memories: label("some_memories", { count: facts }),
      quotes: label("some_quotes", { count: quotes }),
    });
  }
  if (relied > 0) return label(quotes > 0 ? "relied_on_quotes" : "relied_on", { count: relied });
  if (preloaded > 0) return label("loaded_as_background", { count: preloaded });
  return label("removed_from_reply_count", { count });
}

/** The drawer's items in order, and their summary. The parent's counts stand for items not yet loaded. */
export function relianceOf(props, label) {
  const items = [...(props.items ?? [])].sort(inOrder);
  const kept = items.filter((item) => !item.removed);
  const used = kept.filter((item) => !wasPreloaded(item));
  const removed = items.length - kept.length;
  const count = props.count ?? items.length;
  const preloaded = props.preloadedCount ?? kept.length - used.length;
  const relied = count - preloaded - (props.removedCount ?? removed);
  const quotes = props.quoteCount ?? used.filter(isQuote).length;
  return { items, count, removed, best: used[0], summary: summaryOf({ count, relied, quotes, preloaded }, label) };
}
