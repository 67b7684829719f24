// Deleting, restoring and erasing turns and whole conversations.
import { useState } from "react";
import { useConfirmation } from "../kit/changes.js";
import { useDisclosure } from "../kit/dialog.js";
import { useStableCalls } from "../kit/stable.js";
import { useSurface } from "../kit/surface.js";
import { useRows } from "../row/rows.js";

export function useRemoval(props, groups) {
  const { emit, label } = useSurface();
  const dialog = useDisclosure();
  const listed = groups.flatMap((group) => [group, ...group.turns]);
  const confirmLater = useConfirmation(listed.map(({ key }) => key).join(), props.actionError);
  // The browser recalls what an Undo is about, so that a parent need not hold deleted words.
  const [names] = useState(() => new Map());
  const deleted = [].concat(props.recentlyDeleted ?? []).map((row) => ({ text: names.get(row.id), ...row }));
  const rows = props.deleted ? [] : listed.map(({ key, name }) => ({ id: key, text: name }));
  const list = useRows({ ...props, recentlyDeleted: deleted }, rows, { undoInToast: true });

  const removal = useStableCalls({
    deleteTurn({ key, name }) {
      names.set(key, name);
      list.controls.delete({ id: key });
    },
    restore(event, { id, name }) {
      confirmLater(label("restored_announcement", { text: name }));
      emit(event, id);
    },
    ask: (kind, subject) => dialog.open({ kind, ...subject }),
    dismiss: dialog.close,
    confirm() {
      const { kind, key, id, name } = dialog.subject;
      dialog.close();
      if (kind === "delete_conversation") {
        names.set(key, name);
        return emit("deleteConversation", id);
      }
      confirmLater(label("erased_announcement"));
      emit(kind === "erase_turn" ? "erase" : "eraseConversation", id);
    },
  });
  return { removal, asked: dialog.subject, controls: list.controls, toasts: list.toasts };
}
