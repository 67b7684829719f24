// The panel's filters, and the rows and counts that they leave.
import { useEffect, useRef, useState } from "react";
import { useControlled } from "../kit/controlled.js";
import { matcher, twinsTogether } from "../kit/matching.js";
import { useStableCalls } from "../kit/stable.js";
import { useSurface } from "../kit/surface.js";

const SETTLED_MS = 600;
const sum = (counts) => [...counts.values()].reduce((total, count) => total + count, 0);

export function useFilters(props) {
  const [query, setQuery] = useControlled(props.query ?? "", "queryChange");
  const [category, setCategory] = useControlled(props.category || null, "categoryChange");
  const [scope, setScope] = useControlled(props.scope || null, "scopeChange");
  const [agent, setAgent] = useControlled(props.agent || null, "agentChange");
  const [clears, setClears] = useState(0);
  const set = useStableCalls({
    query: setQuery,
    category: setCategory,
    scope: (event) => setScope(event.target.value || null),
    agent: (event) => setAgent(event.target.value || null),
    clear() {
      setClears(clears + 1);
      if (category) setCategory(null);
      if (scope) setScope(null);
      if (agent) setAgent(null);
    },
  });
  return {
    query,
    category,
    scope,
    agent,
    clears,
    set,
    signature: JSON.stringify([query, category, scope, agent]),
  };
}

/** What the parent found, when it gives `counts`. */
export function givenResults(props, { category }) {
  const counts = new Map(Object.entries(props.counts));
  return {
    rows: props.memories ?? [],
    counts,
    all: sum(counts),
    total: props.total ?? (category ? (counts.get(category) ?? 0) : sum(counts)),
    categories: props.categories ?? [...counts.keys()],
    category,
    matches: () => true,
  };
}

/** What the panel finds in `memories` by itself. */
export function ownResults(props, filters, undoIds) {
  const memories = (props.memories ?? []).filter((row) => !undoIds.has(row.id));
  const present = [...new Set((props.memories ?? []).map((row) => row.category).filter(Boolean))];
  // A parent may list "All" among its categories. It is a real one only if a memory has it.
  const isReal = (name) => name !== "All" || present.includes(name);
  const category = isReal(filters.category) ? filters.category : null;
  const hasWords = matcher(filters.query);
  const inScope = (row) => !filters.scope || (row.scope ?? "workspace") === filters.scope;
  const byAgent = (row) => !filters.agent || (row.learned_by ?? row.agent) === filters.agent;
  const searched = (row) => inScope(row) && byAgent(row) && hasWords(row);
  const inCategory = (row) => !category || row.category === category;
  const found = memories.filter(searched);
  const counts = new Map();
  for (const row of found) counts.set(row.category ?? "", (counts.get(row.category ?? "") ?? 0) + 1);
  const listed = found.filter(inCategory);
  // A parent that names no conflicts still has two seat counts shown side by side.
  const rows = filters.query.trim() && !props.conflicts ? twinsTogether(listed) : listed;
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
