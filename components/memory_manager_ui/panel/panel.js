// Everything that the manager draws, from its props.
import { useId, useState } from "react";
import { conflictModels, resolveConflicts } from "../conflicts/pairs.js";
import { useChangeAnnouncement } from "../kit/changes.js";
import { useStable } from "../kit/stable.js";
import { useProps, useSurface } from "../kit/surface.js";
import { NEW_MEMORY, excerpt } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { givenResults, ownResults, useCountAnnouncement, useFilters } from "./filters.js";
import { useView } from "./view.js";

const BUILT_IN_VIEWS = { history: "history", usages: "usages", deleted: "recently_deleted" };
const BACK_LABELS = { list: "back", deleted: "back_to_deleted", usages: "back_to_usages" };

function groupEntries(entries, grouped, counts) {
  const groups = new Map();
  for (const entry of entries) {
    const name = (grouped && entry.row.category) || "";
    if (!groups.has(name)) groups.set(name, { key: name, name, count: counts.get(name) ?? 0, entries: [] });
    groups.get(name).entries.push(entry);
  }
  return [...groups.values()].sort((one, other) => Boolean(one.name) - Boolean(other.name));
}

function byCategory(rows, categories) {
  const rank = new Map(categories.map((name, index) => [name, index]));
  const rankOf = (row) => rank.get(row.category) ?? rank.size;
  return [...rows].sort((one, other) => rankOf(one) - rankOf(other));
}

function useOwnPages(signature, pageSize) {
  const [paging, setPaging] = useState({ signature, pages: 1 });
  const pages = paging.signature === signature ? paging.pages : 1;
  return [pages * pageSize, () => setPaging({ signature, pages: pages + 1 })];
}

/** The words of Clear all's question, which say all that it reaches. */
function clearingQuestion(count, { clearsConversations, extraViews = [] }, hasDeletedView, label) {
  const hasPastView = extraViews.some(({ name }) => name === "conversations");
  const sentences = [
    count > 0 && "clear_all_description",
    count > 0 && hasDeletedView && "clear_all_way_back",
    clearsConversations && (count > 0 ? "clear_conversations_too" : "clear_conversations_only"),
    clearsConversations && hasPastView && "clear_conversations_way_back",
  ].filter(Boolean);
  return {
    title: label(count > 0 ? "clear_all_title" : "clear_conversations_title", { count }),
    description: sentences.map((key) => label(key)).join(" "),
  };
}

export function usePanel() {
  const props = useProps();
  const { can, emit, label } = useSurface();
  const status = props.status ?? "ready";
  const filters = useFilters(props);
  const view = useView(props);
  const pairs = resolveConflicts(props);
  const known = [
    ...(props.memories ?? []),
    ...(props.related ?? []),
    ...pairs.flatMap(({ first, second }) => [first, second]),
  ];
  const offered = (name) => Boolean(can.viewChange) && props[name] != null;
  const clearCount = props.clearCount ?? (props.memories ?? []).length;
  const extraViews = props.extraViews ?? [];
  const opensAnswer = extraViews.some(({ name }) => name === "answer");
  const list = useRows(props, known, {
    clearCount,
    openView: view.open,
    confirmDelete: props.confirmDelete,
    showScope: props.showScope,
    ledger: [props.deleted, props.history],
    views: { history: offered("history"), usages: offered("usages"), answer: opensAnswer },
  });

  const given = props.counts != null;
  const results = given ? givenResults(props, filters) : ownResults(props, filters, list.undoIds);
  const pageSize = props.pageSize ?? 50;
  const [limit, showMore] = useOwnPages(filters.signature, pageSize);
  const grouped = !results.category && (props.grouped ?? results.total > pageSize);
  const conflicts = pairs.filter(
    ({ first, second }) =>
      [first, second].some(results.matches) && ![first, second].some((row) => list.undoIds.has(row.id)),
  );
  const paired = new Set(conflicts.flatMap(({ first, second }) => [first.id, second.id]));
  const unpaired = results.rows.filter((row) => !paired.has(row.id));
  const page = given
    ? unpaired
    : (grouped ? byCategory(unpaired, results.categories) : unpaired).slice(0, limit);
  const drawn = new Set([...paired, ...page.map((row) => row.id)]);
  const related = (props.related ?? []).filter((row) => !drawn.has(row.id) && !list.undoIds.has(row.id));
  const elsewhere = new Set([...paired, ...related.map((row) => row.id)]);
  const entries = list.arrange(page, { elsewhere, extra: { hideCategory: grouped }, query: filters.query });

  const filtered = Boolean(filters.query.trim() || results.category || filters.scope || filters.agent);
  const nothing = entries.length + conflicts.length === 0;
  useCountAnnouncement(filters.signature, results.total, status === "ready");
  useChangeAnnouncement(
    label(props.paused ? "paused_notice" : "resumed_announcement"),
    Boolean(props.paused),
  );

  const names = [...new Set([...results.categories, results.category].filter(Boolean))];
  const chips = useStable([
    { key: "", name: null, count: results.all, pressed: !results.category },
    ...names.map((name) => ({
      key: `:${name}`,
      name,
      count: results.counts.get(name) ?? 0,
      pressed: name === results.category,
    })),
  ]);
  const isList = view.name === "list" || status === "signed_out";
  const menuViews = [
    offered("deleted") && { name: "deleted", title: "recently_deleted" },
    ...extraViews.filter((extra) => extra.in_menu),
  ];
  const menuEntries = menuViews
    .filter(Boolean)
    .map(({ name, title }) => ({ key: name, title: label(title) }));
  const canClear = Boolean(can.clearAll) && (clearCount > 0 || Boolean(props.clearsConversations));
  const requestMore = () => props.loadingMore || emit("loadMore");
  const level = props.headingLevel ?? 2;

  return {
    ...filters,
    controls: list.controls,
    toasts: status === "signed_out" ? [] : list.toasts,
    question: list.question && {
      ...list.question,
      ...(list.question.kind === "clear_all" && clearingQuestion(clearCount, props, offered("deleted"), label)),
    },
    titleId: useId(),
    level,
    sublevel: level + 1,
    status,
    state: status === "ready" && nothing ? (filtered ? "no-matches" : "empty") : status,
    isList,
    viewName: view.name,
    viewId: view.id,
    back: view.back,
    backLabel: label(BACK_LABELS[view.parent]),
    opensAnswer,
    viewSubject: view.name === "usages" ? excerpt(known.find((row) => row.id === view.id)?.text) : "",
    viewTitle: isList
      ? null
      : label(
          BUILT_IN_VIEWS[view.name] ?? extraViews.find(({ name }) => name === view.name)?.title ?? "title",
        ),
    viewSlot: `view:${view.name}`,
    ref: view.ref,
    total: results.total,
    chips: status === "ready" && names.length > 0 ? chips : [],
    scopes: (props.scopes ?? []).map((key) => ({
      key,
      name: label.has(`scope_${key}`) ? label(`scope_${key}`) : key,
    })),
    agents: (props.agents ?? []).map((key) => ({ key, name: key })),
    adding: list.editingId === NEW_MEMORY ? list.entry({ id: NEW_MEMORY, text: "" }) : null,
    conflicts: conflictModels(conflicts, list, can),
    groups: groupEntries(entries, grouped, results.counts),
    related: related.map((row) => list.entry(row)),
    hasMore: given ? Boolean(props.hasMore && can.loadMore) : unpaired.length > limit,
    shownCount: results.rows.length - unpaired.length + page.length,
    lastKey: entries.at(-1)?.key,
    loadMore: given ? requestMore : showMore,
    requestMore,
    hasMoreDeleted: view.name === "deleted" && Boolean(props.hasMore && can.loadMore),
    lastDeletedKey: props.deleted?.at(-1)?.id,
    menuEntries,
    canClear,
    hasMenu:
      status !== "signed_out" &&
      (menuEntries.length > 0 || canClear || Boolean(can.pauseChange) || Boolean(props.slots.menu)),
  };
}
