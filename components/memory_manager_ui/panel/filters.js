// The panel's filters, and the rows and counts that they leave.
import { useEffect, useRef, useState } from "react";
import { useControlled } from "../kit/controlled.js";
import { parseDate } from "../kit/dates.js";
import { matcher, twinsTogether } from "../kit/matching.js";
import { useStableCalls } from "../kit/stable.js";
import { useSurface } from "../kit/surface.js";
import { sourceOf } from "../row/memory.js";
import { categoryKey, spellings } from "./categories.js";

const SETTLED_MS = 600;
const sum = (counts) => [...counts.values()].reduce((total, count) => total + count, 0);

const add = (counts, name, more) => counts.set(categoryKey(name), (counts.get(categoryKey(name)) ?? 0) + more);
const moment = (value) => parseDate(value)?.getTime() ?? 0;
const RANKS = {
  newest: (row) => moment(sourceOf(row).at),
  last_used: (row) => moment(row.last_used?.at),
  most_used: (row) => row.uses ?? Number(Boolean(row.last_used)),
};

export function useFilters(props) {
  const { can } = useSurface();
  const [query, setQuery] = useControlled(props.query ?? "", "queryChange");
  const [category, setCategory] = useControlled(props.category || null, "categoryChange");
  const [scope, setScope] = useControlled(props.scope || null, "scopeChange");
  const [agent, setAgent] = useControlled(props.agent || null, "agentChange");
  const [source, setSource] = useControlled(props.source || null, "sourceChange");
  const [unused, setUnused] = useControlled(Boolean(props.unused), "unusedChange");
  const [sort, setSort] = useControlled(props.sort || null, "sortChange");
  const [isUnfolded, setUnfolded] = useState(false);
  const [clears, setClears] = useState(0);
  const set = useStableCalls({
    query: setQuery,
    category: setCategory,
    scope: (event) => setScope(event.target.value || null),
    agent: (event) => setAgent(event.target.value || null),
    source: (event) => setSource(event.target.value || null),
    chooseSource: setSource,
    unused: () => setUnused(!unused),
    sort: (event) => setSort(event.target.value || null),
    unsort: () => setSort(null),
    fold: () => setUnfolded(!isUnfolded),
    clear() {
      setClears(clears + 1);
      if (category) setCategory(null);
      if (scope) setScope(null);
      if (agent) setAgent(null);
      if (source) setSource(null);
      if (unused) setUnused(false);
    },
  });
  return {
    query,
    category,
    scope,
    agent,
    source,
    unused,
    sort,
    isUnfolded,
    offersSort: Boolean(can.sortChange) || props.sort != null,
    offersUnused: Boolean(can.unusedChange) || props.unused != null,
    sorts: Object.keys(RANKS),
    clears,
    set,
    signature: JSON.stringify([query, category, scope, agent, source, unused, sort]),
  };
}

/** What the parent found, when it gives `counts`. */
export function givenResults(props, { category }) {
  const counts = new Map();
  for (const [name, count] of Object.entries(props.counts)) add(counts, name, count);
  return {
    rows: props.memories ?? [],
    counts,
    all: sum(counts),
    total: props.total ?? (category ? (counts.get(categoryKey(category)) ?? 0) : sum(counts)),
    categories: props.categories ?? Object.keys(props.counts),
    category,
    matches: () => true,
  };
}

/** What the panel finds in `memories` by itself. */
export function ownResults(props, filters, undoIds) {
  const memories = (props.memories ?? []).filter((row) => !undoIds.has(row.id));
  const present = [...spellings((props.memories ?? []).map((row) => row.category)).values()];
  // A parent may list "All" among its categories. It is a real one only if a memory has it.
  const isReal = (name) => name !== "All" || present.includes(name);
  const category = isReal(filters.category) ? filters.category : null;
  const hasWords = matcher(filters.query);
  const inScope = (row) => !filters.scope || (row.scope ?? "workspace") === filters.scope;
  const byAgent = (row) => !filters.agent || (row.learned_by ?? row.agent) === filters.agent;
  const bySource = (row) => !filters.source || sourceOf(row).label === filters.source;
  const byUse = (row) => !filters.unused || !RANKS.most_used(row);
  const searched = (row) => inScope(row) && byAgent(row) && bySource(row) && byUse(row) && hasWords(row);
  const inCategory = (row) => !category || categoryKey(row.category) === categoryKey(category);
  const found = memories.filter(searched);
  const counts = new Map();
  for (const row of found) add(counts, row.category, 1);
  const listed = found.filter(inCategory);
  // A parent that names no conflicts still has two seat counts shown side by side.
  const paired = filters.query.trim() && !props.conflicts ? twinsTogether(listed) : listed;
  const rank = RANKS[filters.sort];
  const rows = rank ? [...listed].sort((one, other) => rank(other) - rank(one)) : paired;
  const categories = (props.categories ?? present).filter(isReal);
  const matches = (row) => inCategory(row) && searched(row);
  return { rows, counts, all: found.length, total: rows.length, categories, category, matches };
}

/** Announces one count once the filters and their results have settled. `some` and `none` are labels. */
export function useCountAnnouncement(signature, total, ready, some = "count", none = "no_matches") {
  const { announce, label } = useSurface();
  const last = useRef({ signature, total });
  const awaitingResults = useRef(false);
  useEffect(() => {
    const filtered = signature !== last.current.signature;
    if (!ready || !(filtered || (awaitingResults.current && total !== last.current.total))) return;
    const timer = setTimeout(() => {
      // A parent may echo the query at once and send slow results later.
      awaitingResults.current = filtered && total === last.current.total;
      last.current = { signature, total };
      announce(label(total ? some : none, { count: total }));
    }, SETTLED_MS);
    return () => clearTimeout(timer);
  }, [signature, total, ready]);
}
