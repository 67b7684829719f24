// What the saved chip says and offers, for each thing that a message can do to memory.

// A face names its title, and which of the props `text` and `previous` is struck out or shown.
// With `stored`, the shown text is in memory now. With `waits`, nothing has changed yet.
const SAVED = { title: "memory_saved", shown: "text", stored: true };
const UPDATED = { title: "chip_updated", struck: "previous", shown: "text", stored: true };
const REMOVED = { title: "memory_unsaved", struck: "previous" };

const KINDS = {
  saved: { action: "undo", before: SAVED, after: { title: "memory_unsaved", struck: "text" } },
  updated: {
    action: "undo",
    before: UPDATED,
    after: { title: "chip_change_undone", shown: "previous", stored: true },
  },
  removed: {
    action: "undo",
    before: REMOVED,
    after: { title: "chip_restored", shown: "previous", stored: true },
  },
  deleted_before: {
    action: "restore",
    before: { title: "chip_deleted_before", shown: "text", waits: true },
    after: { title: "chip_restored", shown: "text", stored: true },
  },
  paused: {
    action: "chip_resume",
    before: { title: "chip_paused", waits: true },
    after: { title: "chip_resumed" },
  },
  offered: {
    action: "chip_update",
    before: { title: "chip_offered", struck: "previous", shown: "text", waits: true },
    after: UPDATED,
  },
  offered_removal: {
    action: "chip_remove",
    before: { title: "chip_offered_removal", shown: "previous", stored: true, waits: true },
    after: REMOVED,
  },
  asked: {
    action: "delete",
    before: { title: "chip_asked", shown: "previous", stored: true, waits: true },
    after: REMOVED,
  },
};

/** The chip's content, from its props. `title` and `action` are keys of labels. */
export function outcomeOf(props) {
  const kind = Object.hasOwn(KINDS, props.kind) ? props.kind : "saved";
  const state = props.state === "undone" || props.state === "settled" ? props.state : "saved";
  const { action, before, after } = KINDS[kind];
  const face = state === "undone" ? after : before;
  return {
    kind,
    state,
    title: face.title,
    struck: props[face.struck] ?? "",
    shown: props[face.shown] ?? "",
    waits: Boolean(face.waits),
    opens: Boolean(face.stored) && state !== "settled",
    action: state === "saved" ? action : null,
    event: action === "undo" ? "undo" : "accept",
  };
}
