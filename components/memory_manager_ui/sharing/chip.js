// The teach-time chip: the fact on offer, and what it says once it is remembered.
import { useEffect, useRef } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { choiceFor, reachOf, useReachBadge, withMe } from "./audiences.js";

export function useChip() {
  const { label, emit, announce } = useSurface();
  const { text, source, state, audience, team, audiences, error } = useProps();
  const saved = choiceFor(withMe(audiences), { audience, team }) ?? { audience, team };
  const remembered = state === "remembered";
  const last = useRef(state);
  useEffect(() => {
    if (remembered && last.current !== state) {
      announce(label("share_remembered_announcement", { audience: reachOf(saved, label) }));
      emit("remembered");
    }
    last.current = state;
  }, [state]);
  return {
    row: { text, source, audience: "me" },
    asking: !remembered && state !== "dismissed",
    saving: state === "saving",
    remembered,
    reach: useReachBadge(label)(saved),
    error: error === "paused" ? label("save_paused") : error === "invalid" ? label("share_refused_invalid") : error,
    remember: (...choice) => emit("remember", ...choice),
  };
}
