// The saved chip: its words, and a button that acts once.
import { useEffect, useRef } from "react";
import { useNews } from "../kit/changes.js";
import { DOUBLE_PRESS_MS } from "../kit/keys.js";
import { useProps, useSurface } from "../kit/surface.js";
import { excerpt } from "../row/memory.js";
import { outcomeOf } from "./outcomes.js";

export function useSavedChip() {
  const props = useProps();
  const { can, emit, label } = useSurface();
  const { kind, state, title, icon, struck, shown, waits, opens, action, declines, event } = outcomeOf(props);
  // A settled chip describes the past.
  const news = kind === "refused" && shown ? label("about", { action: label(title), text: shown }) : label(title);
  useNews(state === "settled" ? "" : news);

  // Once the parent has answered, the next press is a new wish.
  const pressedAt = useRef(-Infinity);
  useEffect(() => {
    pressedAt.current = -Infinity;
  }, [kind, state, props.memoryId, props.actionError]);

  const isChange = Boolean(struck && shown);
  // An excerpt could hide the very words that change, or that the person is agreeing to.
  const cut = isChange || waits ? (text) => text : excerpt;
  const subject = excerpt(shown || struck);
  const pressFor = (wish) => ({ detail, timeStamp }) => {
    if (detail > 1 || timeStamp - pressedAt.current < DOUBLE_PRESS_MS) return;
    pressedAt.current = timeStamp;
    emit(wish, props.memoryId);
  };
  return {
    kind,
    icon,
    state,
    isChange,
    title: label(title),
    tone: waits ? "attention" : "accent",
    struck: cut(struck),
    shown: cut(shown),
    canOpen: opens && can.open,
    action: action && can[event] ? label(action) : "",
    actionName: action && subject ? label("about", { action: label(action), text: subject }) : undefined,
    press: pressFor(event),
    subject,
    canDecline: declines && can.decline,
    decline: pressFor("decline"),
    open: () => emit("open", props.memoryId),
  };
}
