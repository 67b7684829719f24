// Joins a list's first page to its later rows, which arrive as patches (see paging.py).
import { useEffect, useMemo, useState } from "react";

function patched(held, patch, person) {
  const base = held.person === person ? held : { person, version: "", rows: [] };
  if (!patch) return base.version ? { person, version: "", rows: [] } : base;
  if (patch.version === base.version || (patch.base && patch.base !== base.version)) return base;
  const rows = patch.parts.flatMap((part) => (Array.isArray(part) ? base.rows.slice(...part) : part));
  return { person, version: patch.version, rows };
}

export function useAllRows(first, patch, person, resend) {
  const [held, setHeld] = useState({ person, version: "", rows: [] });
  const later = patched(held, patch, person);
  if (later !== held) setHeld(later);

  // React may draw two updates as one, and a second component may mount late. Either misses a patch.
  const missed = patch && patch.version !== later.version ? patch.version : null;
  useEffect(() => {
    if (missed) resend();
  }, [missed]);

  return useMemo(() => {
    if (!later.rows.length) return first;
    const onFirstPage = new Set(first.map((row) => row.id));
    return [...first, ...later.rows.filter((row) => !onFirstPage.has(row.id))];
  }, [first, later]);
}
