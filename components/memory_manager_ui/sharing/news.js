// What became of a person's requests and shared facts: the newest, and the rest on request.
import { useEffect, useState } from "react";
import { parseDate } from "../kit/dates.js";
import { useSurface } from "../kit/surface.js";
import { excerpt } from "../row/memory.js";
import { useOutcome, useSharing } from "./actions.js";

// A page may show the list twice, at its top and in a panel. One of them speaks.
const spoken = new Set();
const timeOf = (item) => parseDate(item.at)?.getTime() ?? 0;

function outcomeOf({ kind, request, actor, owner }, label) {
  const form = actor && actor !== owner ? "named" : "other";
  const key = request ? `share_news_${kind}_${request}` : `share_news_${kind}`;
  return label(key, { form, name: actor, owner: owner || label("share_someone") });
}

/** Announces what arrives after the first load. Older news that a dismissal made room for is not new. */
function useArrivals({ news, ready, heard }, describe) {
  const { announce, label } = useSurface();
  useEffect(() => {
    if (!ready) return;
    const before = heard.current;
    const ids = new Set([...(before?.ids ?? []), ...news.map((item) => item.id)]);
    heard.current = { ids, latest: Math.max(before?.latest ?? 0, ...news.map(timeOf)) };
    if (!before) return;
    const fresh = news.filter((item) => !before.ids.has(item.id) && !spoken.has(item.id) && (!item.at || timeOf(item) >= before.latest));
    for (const { id } of fresh) spoken.add(id);
    if (fresh.length > 0) announce(fresh.length > 1 ? label("share_news_arrived", { count: fresh.length }) : describe(fresh[0]));
  });
}

export function useSharingNews() {
  const { label } = useSurface();
  const sharing = useSharing();
  const { news, can, emit } = sharing;
  const [expanded, setExpanded] = useState(false);
  const expect = useOutcome(sharing);
  if (expanded && news.length === 0) setExpanded(false);

  function describe(item) {
    const outcome = outcomeOf(item, label);
    return item.text ? label("about", { action: outcome, text: excerpt(item.text) }) : outcome;
  }
  useArrivals(sharing, describe);

  function dismiss(items) {
    const ids = items.map((item) => item.id);
    expect((now) => !now.news.some((item) => ids.includes(item.id)) && label("share_news_dismissed"));
    emit("dismissNews", ids);
  }

  const entry = (item, at) => ({
    key: `news:${item.id}`,
    kind: item.kind,
    outcome: outcomeOf(item, label),
    text: item.text,
    name: excerpt(item.text),
    subject: describe(item),
    when: item.at ? label("share_news_when", { date: item.at, time: item.at }) : "",
    nextKey: `news:${(news[at + 1] ?? news[at - 1])?.id}`,
    dismiss: () => dismiss([item]),
  });
  return {
    entries: (expanded ? news : news.slice(0, 1)).map(entry),
    count: news.length,
    several: news.length > 1,
    expanded,
    toggle: () => setExpanded(!expanded),
    canDismiss: can("dismissNews"),
    dismissAll: () => dismiss(news),
  };
}
