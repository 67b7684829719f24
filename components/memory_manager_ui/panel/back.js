// Gives an open view one entry in the browser's history, so that Back leaves the view before the page.
import { useEffect, useId } from "react";
import { useLatest } from "../kit/stable.js";

/** `depth` is 0 in the list, and counts the views that lie open on it. */
export function useBrowserBack(wanted, depth, back) {
  const id = useId();
  const latest = useLatest({ depth, back });
  const isOurs = () => history.state?.memoryView === id;

  useEffect(() => {
    if (!wanted) return;
    if (depth > 0 && !isOurs()) history.pushState({ ...history.state, memoryView: id }, "");
    if (depth === 0 && isOurs()) history.back();
  }, [wanted, depth]);

  useEffect(() => {
    if (!wanted) return;
    const leave = () => latest.current.depth > 0 && !isOurs() && latest.current.back();
    window.addEventListener("popstate", leave);
    return () => window.removeEventListener("popstate", leave);
  }, [wanted]);
}
