// Which view the panel shows, the way back from it, and where focus goes on the way.
import { useLayoutEffect, useRef, useState } from "react";
import { useControlled } from "../kit/controlled.js";
import { keyedAt } from "../kit/focus.js";
import { useSurface } from "../kit/surface.js";
import { useBrowserBack } from "./back.js";

// Back leads to the list, unless a view was opened from the one named here.
const PARENTS = { history: "deleted", answer: "usages" };

export function useView(props) {
  const { focus } = useSurface();
  const [name, request] = useControlled(props.view || "list", "viewChange");
  const [ownId, setOwnId] = useState("");
  const [cameFrom, setCameFrom] = useState({ name: "list", id: "" });
  const id = props.viewId || ownId;
  const ref = useRef(null);
  const shown = useRef({ name, id });
  // By view, the row that had focus when it was left.
  const leftAt = useRef(new Map());
  useLayoutEffect(() => {
    const before = shown.current;
    shown.current = { name, id };
    if (before.name === name || !focus.isHeld()) return;
    const returned = name === "list" || name === PARENTS[before.name];
    if (returned && [before.id, leftAt.current.get(name)].some(focus.focusRow)) return;
    ref.current.querySelector(name === "list" ? ".mm-header [aria-haspopup]" : "[data-mm-back]")?.focus();
  }, [name, id]);

  function open(view, subject = "") {
    if (view !== name) setCameFrom({ name, id });
    leftAt.current.set(name, keyedAt(document.activeElement ?? document.body)?.dataset.mmKey);
    setOwnId(subject);
    request(view, subject);
  }
  const parent = cameFrom.name === PARENTS[name] ? cameFrom : { name: "list", id: "" };
  const back = () => open(parent.name, parent.id);
  useBrowserBack(props.browserHistory, (name !== "list") + (parent.name !== "list"), back);
  return { name, id, open, ref, parent: parent.name, back };
}
