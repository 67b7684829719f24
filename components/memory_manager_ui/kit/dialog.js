// A native modal dialog that opens on its `data-mm-focus` control and gives focus back when it leaves.
import { useId, useLayoutEffect, useRef, useState } from "react";
import { isTab, useEscape } from "./keys.js";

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

/** Orca in Firefox says nothing of a modal dialog but the control that has the focus. */
function describeUntilLeft(control, ids) {
  const own = control.getAttribute("aria-describedby") ?? "";
  const described = `${ids} ${own}`;
  control.setAttribute("aria-describedby", described);
  function restore() {
    if (control.getAttribute("aria-describedby") === described) control.setAttribute("aria-describedby", own);
  }
  control.addEventListener("blur", restore, { once: true });
}

export function useModal(onClose) {
  const ref = useRef(null);
  const id = useId();
  // Each by its own id: Firefox leaves a blockquote out of a description.
  const words = `${id}-quote ${id}-body`;
  useEscape(ref, () => void onClose());

  useLayoutEffect(() => {
    const dialog = ref.current;
    const opener = document.activeElement;
    dialog.showModal();
    dialog.querySelector("[data-mm-focus]")?.focus();
    if (dialog.contains(document.activeElement)) describeUntilLeft(document.activeElement, `${id}-title ${words}`);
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
    quoteId: `${id}-quote`,
    bodyId: `${id}-body`,
    dialog: {
      ref,
      "aria-labelledby": `${id}-title`,
      "aria-describedby": words,
      onCancel(event) {
        // A file input that is dismissed sends a `cancel` that bubbles.
        if (event.target !== ref.current) return;
        event.preventDefault();
        onClose();
      },
      onKeyDown(event) {
        if (!isTab(event)) return;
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
