// The deletions that can still be undone.
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useSurface } from "../kit/surface.js";

/** The label that says what became of a row. With "_announcement", it is the one that is spoken. */
export const removalWording = (row) => (row.deleted_reason === "retracted" ? "share_retracted" : "deleted");

export function useUndoable(recentlyDeleted, rows) {
  const { can, emit, label, announce } = useSurface();
  const given = [].concat(recentlyDeleted ?? []).filter((row) => row?.id);
  const givenIds = given.map((row) => row.id);
  const signature = JSON.stringify(givenIds);
  const [own, setOwn] = useState({ signature, given, displaced: [], expired: [] });
  const undone = useRef(new Set());

  if (own.signature !== signature) {
    // A parent that holds one deletion at a time must not cost the earlier one its way back.
    const replaced = !Array.isArray(recentlyDeleted) && given.length > 0 ? own.given : [];
    const stillOpen = (row) => !givenIds.includes(row.id) && !own.expired.includes(row.id);
    setOwn({
      signature,
      given,
      displaced: [...own.displaced, ...replaced].filter(stillOpen),
      expired: own.expired.filter((id) => givenIds.includes(id)),
    });
  }

  const prefaces = useRef(new Map());
  const announced = useRef(givenIds);
  useEffect(() => {
    for (const row of given) {
      if (announced.current.includes(row.id)) continue;
      const removal = label(`${removalWording(row)}_announcement`, { text: row.text });
      announce(prefaces.current.has(row.id) ? `${prefaces.current.get(row.id)} · ${removal}` : removal);
      prefaces.current.delete(row.id);
    }
    announced.current = givenIds;
  }, [signature]);

  function settle(id, hide) {
    setOwn((now) => ({
      ...now,
      displaced: now.displaced.filter((row) => row.id !== id),
      expired: hide ? [...now.expired, id] : now.expired,
    }));
  }

  // The offer stands until its row is back. A parent with no `on_undo_expired` may never withdraw it itself.
  useLayoutEffect(() => {
    for (const { id } of undone.current.size ? rows : []) {
      if (undone.current.delete(id)) settle(id, !can.undoExpired && givenIds.includes(id));
    }
  });

  return {
    rows: [...own.displaced, ...given].filter((row) => !own.expired.includes(row.id)),
    undo(id) {
      undone.current.add(id);
      emit("undoDelete", id);
    },
    expire(id) {
      settle(id, !can.undoExpired && givenIds.includes(id));
      emit("undoExpired", id);
    },
    /** `words` go before this row's deletion, in one message: Orca can drop the first of two. */
    preface: (id, words) => prefaces.current.set(id, words),
    rearm(id) {
      prefaces.current.delete(id);
      undone.current.delete(id);
      if (own.expired.includes(id)) setOwn({ ...own, expired: own.expired.filter((other) => other !== id) });
    },
  };
}
