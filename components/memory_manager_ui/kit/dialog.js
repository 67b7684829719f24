// A native modal dialog that opens on its `data-mm-focus` control and gives focus back when it leaves.
import { useId, useLayoutEffect, useRef, useState } from "react";
import { useEscape } from "./keys.js";

const TABBABLE = ":is(button, input, select, textarea, a[href]):not(:disabled, [tabindex='-1'])";

/** `{subject, open(subject), close()}` for a dialog that the browser opens by itself. */
export function useDisclosure() {
  const [subject, setSubject] = useState(null);
  return {
    subject,
    isOpen: subject !== null,
    open: (about) => setSubject(about ?? true),
    close: () => setSubject(null),
  };
}

export function useModal(onClose) {
  const ref = useRef(null);
  const id = useId();
  useEscape(ref, () => void onClose());

  useLayoutEffect(() => {
    const dialog = ref.current;
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector("[data-mm-focus]")?.focus();
    return () => {
      dialog.close();
      // React puts focus back where it was before the commit, so wait until that is over.
      queueMicrotask(() => {
        if (!dialog.isConnected && document.activeElement?.contains(opener)) opener.focus();
      });
    };
  }, []);

  return {
    titleId: `${id}-title`,
    bodyId: `${id}-body`,
    dialog: {
      ref,
      "aria-labelledby": `${id}-title`,
      onCancel(event) {
        // A file input that is dismissed sends a `cancel` that bubbles.
        if (event.target !== ref.current) return;
        event.preventDefault();
        onClose();
      },
      onKeyDown(event) {
        if (event.key !== "Tab") return;
        // A Radix focus trap around us would wrap to a control that the dialog has made inert.
        event.stopPropagation();
        const controls = [...ref.current.querySelectorAll(TABBABLE)];
        const [edge, next] = event.shiftKey ? [0, -1] : [-1, 0];
        if (document.activeElement !== controls.at(edge)) return;
        event.preventDefault();
        controls.at(next).focus();
      },
    },
  };
}
