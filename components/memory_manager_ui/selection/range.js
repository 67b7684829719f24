// Which ids are selected after a press.

/** With an `anchor` that is listed, every id from it to `id` takes the state that `id` is given. */
export function toggled(selected, listed, id, anchor, state = !selected.has(id)) {
  const [from, to] = [listed.indexOf(anchor), listed.indexOf(id)];
  const run = from < 0 ? [id] : listed.slice(Math.min(from, to), Math.max(from, to) + 1);
  const next = new Set(selected);
  for (const one of run) next[state ? "add" : "delete"](one);
  return next;
}

/** How many other people read these rows. Of several teams, only the largest is sure to be counted once. */
export function othersReading(rows) {
  const shared = rows.filter((row) => row.reader_count > 1);
  const audiences = new Set(shared.map((row) => (row.audience === "org" ? null : row.team)));
  return {
    readers: shared.reduce((most, row) => Math.max(most, row.reader_count - 1), 0),
    isExact: audiences.size < 2 || audiences.has(null),
  };
}
