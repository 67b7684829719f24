// The selection mode of a list: what is ticked, the keys that tick it, and the question before an action.
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useChangeAnnouncement } from "../kit/changes.js";
import { useDisclosure } from "../kit/dialog.js";
import { keyedAt } from "../kit/focus.js";
import { stopAfter } from "../kit/grid.js";
import { useEscape } from "../kit/keys.js";
import { useSurface } from "../kit/surface.js";
import { allows } from "../row/memory.js";
import { othersReading, toggled } from "./range.js";

const NOTHING = { ids: new Set(), all: false };
const EVENTS = {
  delete: "deleteMany",
  categorize: "categorizeMany",
  pin: "pinMany",
  unpin: "pinMany",
  export: "exportMany",
  restore: "restoreMany",
  erase: "eraseMany",
};
const idAt = (element) => keyedAt(element).dataset.mmKey;

/** Whether the mode is on. Turning it on or off moves focus, since the button that did so goes away. */
export function useSelecting(ref, view) {
  const { emit } = useSurface();
  const [onIn, setOnIn] = useState(null);
  if (onIn && onIn !== view) setOnIn(null);
  const isOn = onIn === view;
  const was = useRef(false);
  useLayoutEffect(() => {
    if (was.current === isOn) return;
    was.current = isOn;
    emit("selectingChange", isOn);
    const wanted = isOn ? ".mm-selection input" : "[data-mm-select], .mm-header [aria-haspopup]";
    if (isOn || onIn === null) queueMicrotask(() => ref.current?.querySelector(wanted)?.focus());
  }, [isOn]);
  return { isOn, start: () => setOnIn(view), stop: () => setOnIn(null) };
}

/**
 * `shown` are the rows on the page and `known` all the matches that the browser has. `matching` is the parent's
 * `{count, readers}` of the matches, if it has more. A new `signature` unticks everything.
 */
export function useSelection(mode, batches, { shown, known, matching, signature, actions, right }) {
  const { can, emit, label } = useSurface();
  const [own, setOwn] = useState({ ...NOTHING, signature });
  const ticked = mode.isOn && own.signature === signature ? own : NOTHING;
  const choose = (next) => setOwn({ ...NOTHING, ...next, signature });
  useEffect(() => choose(NOTHING), [mode.isOn]);
  const anchor = useRef(null);
  const dialog = useDisclosure();
  const [bar, list] = [useRef(null), useRef(null)];
  useEscape(bar, mode.stop);
  useEscape(list, () => mode.isOn && mode.stop());

  const mayChoose = (row) => right.some((action) => allows(row, action));
  const listed = shown.filter(mayChoose).map((row) => row.id);
  const every = known.filter(mayChoose);
  const everything = { rows: every, matching: matching?.count > every.length };
  const rows = ticked.all ? every : every.filter((row) => ticked.ids.has(row.id));
  const chosen = ticked.all ? everything : { rows, matching: false };
  const countOf = (some) => some.count ?? (some.matching ? matching.count : some.rows.length);
  const [count, total] = [countOf(chosen), countOf(everything)];
  const selected = new Set(rows.map((row) => row.id));
  const wholePage = listed.length > 0 && listed.every((id) => selected.has(id));
  const summary = label("selected", { count });
  useChangeAnnouncement(mode.isOn && summary, count);

  function toggle(id, extend, state) {
    const onPage = new Set(listed.filter((one) => selected.has(one)));
    choose({ ids: toggled(onPage, listed, id, extend ? anchor.current : null, state) });
    anchor.current = id;
  }

  function send(action, some, ...details) {
    dialog.close();
    mode.stop();
    if (action !== "export") batches.expect();
    const ids = some.rows.map((row) => row.id);
    emit(EVENTS[action], { ids, matching: some.matching, count: countOf(some) }, ...details);
  }

  function ask(action, some) {
    const permitted = { ...some, rows: some.rows.filter((row) => action !== "erase" || allows(row, action)) };
    if (countOf(permitted) === 0) return;
    if (action === "restore" && some !== everything) send(action, some);
    // The count is fixed here, so that nothing which arrives behind the question is agreed to unseen.
    else dialog.open({ action, some: { ...permitted, count: countOf(permitted), readers: matching?.readers } });
  }

  function question({ action, some }) {
    const reach = some.matching ? { readers: some.readers, isExact: true } : othersReading(some.rows);
    const lost = action === "delete" && reach.readers > 0;
    const loss = lost && label(reach.isExact ? "readers_lose" : "more_readers_lose", { count: reach.readers });
    return {
      action,
      title: label(`many_${action}_title`, { count: countOf(some) }),
      description: [label.has(`many_${action}_description`) && label(`many_${action}_description`), loss]
        .filter(Boolean)
        .join(" "),
      verb: label(`many_${action}`),
      isRisky: action === "delete" || action === "erase",
      close: dialog.close,
      confirm: (detail) => send(action, some, ...detailsOf(action, detail)),
    };
  }

  const allPinned = rows.length > 0 && !chosen.matching && rows.every((row) => row.pinned);
  const offered = actions.filter((action) => can[EVENTS[action]]);
  return {
    ...mode,
    isOffered: offered.length > 0 && every.length > 0,
    stateOf: (row) => mode.isOn && { selected: selected.has(row.id), disabled: !mayChoose(row) },
    summary,
    isEmpty: count === 0,
    bar,
    page: {
      checked: wholePage,
      ref: (box) => void (box && (box.indeterminate = count > 0 && !wholePage)),
      onChange: () => choose(wholePage ? NOTHING : { ids: new Set(listed) }),
    },
    more: total > 1 && label(ticked.all ? "select_none" : "select_matching", { count: total }),
    toggleAll: () => choose({ all: !ticked.all }),
    actions: offered
      .map((action) => (action === "pin" && allPinned ? "unpin" : action))
      .map((key) => ({ key, name: label(`many_${key}`), isRisky: key === "delete" || key === "erase" })),
    ask: (action) => ask(action, chosen),
    askOfAll: (action) => ask(action, everything),
    offers: (action) => offered.includes(action) && every.some((row) => allows(row, action)),
    question: dialog.subject && question(dialog.subject),
    list: {
      ref: list,
      onClick({ target, shiftKey }) {
        const box = target.closest(".mm-selectable")?.querySelector("input:enabled");
        if (!box) return;
        box.focus({ preventScroll: true });
        toggle(idAt(box), shiftKey);
      },
      onKeyDown(event) {
        if (!keyedAt(event.target)?.matches(".mm-selectable")) return;
        const all = event.key === "a" && (event.ctrlKey || event.metaKey);
        const deletes = event.key === "Delete" && offered.includes("delete");
        if (all || deletes) event.preventDefault();
        if (all) choose({ ids: new Set(listed) });
        if (deletes) ask("delete", chosen);
        const next = event.shiftKey && stopAfter(event);
        if (!next || !listed.includes(idAt(next))) return;
        anchor.current = idAt(event.target);
        toggle(idAt(next), true, true);
      },
    },
  };
}

function detailsOf(action, detail) {
  if (action === "pin" || action === "unpin") return [action === "pin"];
  return action === "categorize" || action === "export" ? [detail] : [];
}
