// The teach-time chip: the fact on offer, and what it says once it is remembered.
import { useEffect, useRef } from "react";
import { useChangeAnnouncement } from "../kit/changes.js";
import { useProps, useSurface } from "../kit/surface.js";
import { choiceFor, nameOf, reachOf, useReachBadge, withMe } from "./audiences.js";

export function useChip() {
  const { label, can, emit, announce } = useSurface();
  const { text, category, source, state, audience, team, audiences, error, existing } = useProps();
  const saved = choiceFor(withMe(audiences), { audience, team }) ?? { audience, team };
  const remembered = state === "remembered";
  // If the teammate's fact is taken away, the question is open again.
  const known = state === "already_shared" && Boolean(existing);
  const sharedBy = existing ? label("share_shared_by", { form: existing.owner ? "named" : "other", name: existing.owner, audience: nameOf(existing, label) }) : "";
  const last = useRef(state);
  useEffect(() => {
    if (remembered && last.current !== state) {
      announce(label("share_remembered_announcement", { audience: reachOf(saved, label) }));
      emit("remembered");
    }
    last.current = state;
  }, [state]);
  useChangeAnnouncement(known ? `${sharedBy} ${label("share_no_copy")}` : remembered && sharedBy, `${known}/${remembered}`);
  return {
    row: { text, category, source, audience: "me" },
    categoryOptional: Boolean(can.rememberWithoutCategory),
    known,
    sharedBy,
    asking: !remembered && !known && state !== "dismissed",
    saving: state === "saving",
    remembered,
    reach: useReachBadge(label)(saved),
    error: error === "paused" ? label("save_paused") : error === "invalid" ? label("share_refused_invalid") : error,
    remember: (to, inTeam, keepSource, keepCategory) => emit(keepCategory ? "remember" : "rememberWithoutCategory", to, inTeam, keepSource),
  };
}
