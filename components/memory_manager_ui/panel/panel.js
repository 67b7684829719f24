// Everything that the manager draws, from its props.
import { useId, useState } from "react";
import { conflictModels, resolveConflicts, useNewConflicts, usePairPlaces } from "../conflicts/pairs.js";
import { useDeleted } from "../history/deleted.js";
import { useChangeAnnouncement } from "../kit/changes.js";
import { useStable } from "../kit/stable.js";
import { useProps, useSurface } from "../kit/surface.js";
import { NEW_MEMORY, excerpt } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { useBatches } from "../selection/batches.js";
import { useSelecting, useSelection } from "../selection/selection.js";
import { categoryKey, folded, spellings } from "./categories.js";
import { givenResults, ownResults, useCountAnnouncement, useFilters } from "./filters.js";
import { clearingQuestion } from "./clearing.js";
import { useView } from "./view.js";

const BUILT_IN_VIEWS = { history: "history", usages: "usages", deleted: "recently_deleted" };
const BACK_LABELS = { list: "back", deleted: "back_to_deleted", usages: "back_to_usages" };

const LIST_ACTIONS = ["delete", "categorize", "pin", "export"];
const IN_SIGHT = 4;

function groupEntries(entries, grouped, counts, names) {
  const groups = new Map();
  for (const entry of entries) {
    const key = grouped && !entry.isNew ? categoryKey(entry.row.category) : "";
    const name = key && (names.get(key) ?? entry.row.category);
    if (!groups.has(key)) groups.set(key, { key, name, count: counts.get(key) ?? 0, entries: [] });
    groups.get(key).entries.push(entry);
  }
  return [...groups.values()].sort((one, other) => Boolean(one.name) - Boolean(other.name));
}

function byCategory(rows, categories) {
  const rank = new Map(categories.map((name, index) => [categoryKey(name), index]));
  const rankOf = (row) => rank.get(categoryKey(row.category)) ?? rank.size;
  return [...rows].sort((one, other) => rankOf(one) - rankOf(other));
}

/** A memory that was just added leads the list, unless its own place is in sight. */
function newFirst(rows, addedId) {
  const at = rows.findIndex((row) => row.id === addedId);
  return at < IN_SIGHT ? { rows } : { rows: [rows[at], ...rows.toSpliced(at, 1)], newId: addedId };
}

function useOwnPages(signature, pageSize) {
  const [paging, setPaging] = useState({ signature, pages: 1 });
  const pages = paging.signature === signature ? paging.pages : 1;
  return [pages * pageSize, () => setPaging({ signature, pages: pages + 1 })];
}

export function usePanel() {
  const props = useProps();
  const { can, emit, label } = useSurface();
  const status = props.status ?? "ready";
  const filters = useFilters(props);
  const view = useView(props);
  const mode = useSelecting(view.ref, view.name);
  const batches = useBatches(props);
  const selecting = mode.isOn && view.name === "list";
  const disputes = resolveConflicts(props);
  const pairs = selecting ? [] : disputes;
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
    onClear: batches.expect,
    chooseSource: filters.set.chooseSource,
    filtersBySource: props.sources != null,
    showUses: filters.sort === "most_used",
    confirmDelete: props.confirmDelete,
    showScope: props.showScope,
    ledger: [props.deleted, props.history],
    views: { history: offered("history"), usages: offered("usages"), answer: opensAnswer },
  });

  useNewConflicts(disputes, status);

  const given = props.counts != null;
  const results = given ? givenResults(props, filters) : ownResults(props, filters, list.undoIds);
  const pageSize = props.pageSize ?? 50;
  const [limit, showMore] = useOwnPages(filters.signature, pageSize);
  const grouped = !results.category && !filters.sort && (props.grouped ?? results.total > pageSize);
  const conflicts = pairs.filter(
    ({ first, second }) =>
      [first, second].some(results.matches) && ![first, second].some((row) => list.undoIds.has(row.id)),
  );
  const { places, undoIds: settledIds } = usePairPlaces(conflicts, list);
  const paired = new Set(conflicts.flatMap(({ first, second }) => [first.id, second.id]));
  const unpaired = results.rows.filter((row) => !paired.has(row.id));
  const ordered = newFirst(grouped && !given ? byCategory(unpaired, results.categories) : unpaired, props.addedId);
  const page = given ? ordered.rows : ordered.rows.slice(0, limit);
  const selection = useSelection({ ...mode, isOn: selecting }, batches, {
    shown: page,
    known: results.rows,
    matching: given && props.hasMore ? (props.matching ?? { count: results.total }) : null,
    signature: filters.signature,
    actions: LIST_ACTIONS,
    right: ["delete"],
  });
  const deleted = useDeleted(
    {
      memories: props.deleted,
      query: props.deletedQuery,
      event: "deletedQueryChange",
      total: props.deletedTotal,
      hasHistory: props.history != null,
      isShown: view.name === "deleted",
    },
    mode,
    batches,
  );
  const drawn = new Set([...paired, ...page.map((row) => row.id)]);
  const related = (selecting ? [] : (props.related ?? [])).filter((row) => !drawn.has(row.id) && !list.undoIds.has(row.id));
  const elsewhere = new Set([...paired, ...settledIds, ...related.map((row) => row.id)]);
  const extra = (row) => ({
    hideCategory: grouped && row.id !== ordered.newId,
    isNew: row.id === ordered.newId,
    selection: selection.stateOf(row),
  });
  const entries = list.arrange(page, { elsewhere, extra, query: filters.query });

  const filtered = Boolean(filters.query.trim() || results.category || filters.scope || filters.agent || filters.source || filters.unused);
  const nothing = entries.length + places.length === 0;
  useCountAnnouncement(filters.signature, results.total, status === "ready");
  useChangeAnnouncement(
    label(props.paused ? "paused_notice" : "resumed_announcement"),
    Boolean(props.paused),
  );

  const names = spellings([...results.categories, results.category]);
  const categories = [...names].map(([key, name]) => ({
    key: `:${key}`,
    name,
    count: results.counts.get(key) ?? 0,
    pressed: key === categoryKey(results.category),
  }));
  const chips = useStable([
    { key: "", name: null, count: results.all, pressed: !results.category },
    ...(filters.isUnfolded ? categories : folded(categories)),
  ]);
  const sources = [...new Set([...(props.sources ?? []), filters.source].filter(Boolean))];
  const folds = sources.length > 0 || filters.offersSort || filters.offersUnused;
  const canUnfold = (folds || folded(categories).length < categories.length) && (!nothing || filtered);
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
    chips: status === "ready" && names.size > 0 ? chips : [],
    scopes: (props.scopes ?? []).map((key) => ({
      key,
      name: label.has(`scope_${key}`) ? label(`scope_${key}`) : key,
    })),
    agents: (props.agents ?? []).map((key) => ({ key, name: key })),
    sources: sources.map((key) => ({ key, name: key })),
    sorts: filters.offersSort ? filters.sorts.map((key) => ({ key, name: label("sort_order", { form: key }) })) : [],
    canUnfold: status === "ready" && canUnfold,
    isUnfolded: status === "ready" && canUnfold && filters.isUnfolded,
    selection,
    deleted,
    batches: status === "signed_out" ? [] : batches.toasts,
    linksDeleted: offered("deleted") && (props.deletedTotal ?? props.deleted.length) > 0,
    adding: list.editingId === NEW_MEMORY ? list.entry({ id: NEW_MEMORY, text: "" }) : null,
    conflicts: conflictModels(places, list, can, entries[0]?.key),
    groups: groupEntries(entries, grouped, results.counts, names),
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
      (menuEntries.length > 0 || selection.isOffered || canClear || Boolean(can.pauseChange) || Boolean(props.slots.menu)),
  };
}
