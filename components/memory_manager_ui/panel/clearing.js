// The question before Clear all.

/** Its words say all that it reaches. */
export function clearingQuestion(count, { clearsConversations, clearReaders, extraViews = [] }, hasDeletedView, label) {
  const hasPastView = extraViews.some(({ name }) => name === "conversations");
  const sentences = [
    count > 0 && "clear_all_description",
    clearReaders > 0 && "readers_lose",
    count > 0 && hasDeletedView && "clear_all_way_back",
    clearsConversations && (count > 0 ? "clear_conversations_too" : "clear_conversations_only"),
    clearsConversations && hasPastView && "clear_conversations_way_back",
  ].filter(Boolean);
  return {
    title: label(count > 0 ? "clear_all_title" : "clear_conversations_title", { count }),
    description: sentences.map((key) => label(key, { count: clearReaders })).join(" "),
  };
}
