// What the saved chip says and offers, for each thing that a message can do to memory.

// A face names its title and icon, and which of the props `text` and `previous` is struck out or shown.
// With `stored`, the shown text is in memory now. With `waits`, nothing has changed yet.
const SAVED = { title: "memory_saved", icon: "spark", shown: "text", stored: true };
const UPDATED = { title: "chip_updated", icon: "edit", struck: "previous", shown: "text", stored: true };
const REMOVED = { title: "memory_unsaved", icon: "delete", struck: "previous" };
const RESTORED = { title: "chip_restored", icon: "undo", shown: "previous", stored: true };
const KEPT = { title: "chip_kept", icon: "check", shown: "previous", stored: true };
const REFUSED = { title: "chip_refused", shown: "reason", waits: true };

const KINDS = {
  saved: { action: "undo", before: SAVED, after: { ...REMOVED, struck: "text" } },
  updated: {
    action: "undo",
    before: UPDATED,
    after: { ...RESTORED, title: "chip_change_undone" },
  },
  removed: { action: "undo", before: REMOVED, after: RESTORED },
  deleted_before: {
    action: "restore",
    before: { title: "chip_deleted_before", shown: "text", waits: true },
    after: { ...RESTORED, shown: "text" },
  },
  paused: {
    action: "chip_resume",
    before: { title: "chip_paused", icon: "pause", waits: true },
    after: { title: "chip_resumed", icon: "check" },
  },
  refused: { action: null, before: REFUSED, after: REFUSED },
  offered: {
    action: "chip_update",
    before: { title: "chip_offered", struck: "previous", shown: "text", waits: true },
    after: UPDATED,
    declined: KEPT,
  },
  offered_removal: {
    action: "chip_remove",
    before: { title: "chip_offered_removal", shown: "previous", stored: true, waits: true },
    after: REMOVED,
    declined: KEPT,
  },
  asked: {
    action: "delete",
    before: { title: "chip_asked", shown: "previous", stored: true, waits: true },
    after: REMOVED,
    declined: KEPT,
  },
};

/** The chip's content, from its props. `title` and `action` are keys of labels. */
export function outcomeOf(props) {
  const kind = Object.hasOwn(KINDS, props.kind) ? props.kind : "saved";
  const state = ["undone", "declined", "settled"].includes(props.state) ? props.state : "saved";
  const { action, before, after, declined } = KINDS[kind];
  const face = { undone: after, declined }[state] ?? before;
  return {
    kind,
    state,
    title: face.title,
    icon: face.icon ?? "info",
    struck: props[face.struck] ?? "",
    shown: props[face.shown] ?? "",
    waits: Boolean(face.waits),
    opens: Boolean(face.stored) && state !== "settled",
    action: state === "saved" ? action : null,
    declines: state === "saved" && Boolean(declined),
    event: action === "undo" ? "undo" : "accept",
  };
}
