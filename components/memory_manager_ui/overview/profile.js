// The overview's paragraphs, and the menu that a phrase opens.
import { useLayoutEffect } from "react";
import { useChangeAnnouncement } from "../kit/changes.js";
import { useMenu } from "../kit/menu.js";
import { useProps, useSurface } from "../kit/surface.js";
import { allows } from "../row/memory.js";
import { useRows } from "../row/rows.js";
import { useAgentView } from "./frame.js";

const ENDS_A_SENTENCE = /[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}"'\s]*$/u;
const ENDS_IN_CJK = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]$/u;

/** What is drawn after a fact so that it reads as a sentence. It is no part of the fact. */
const stopAfter = (text) => (ENDS_A_SENTENCE.test(text) ? "" : ENDS_IN_CJK.test(text) ? "。" : ".");

export function usePhraseMenu() {
  const { isOpen, trigger, menu } = useMenu();
  useLayoutEffect(() => {
    // The menu sits in a paragraph that has the direction of its facts.
    if (isOpen) menu.ref.current.style.direction = getComputedStyle(menu.ref.current.closest(".mm-root")).direction;
  }, [isOpen]);
  return {
    isOpen,
    menu,
    trigger: {
      ...trigger,
      // A double click would select a word of the phrase.
      onMouseDown: (event) => event.detail > 1 && event.preventDefault(),
      onClick: (event) => event.detail > 1 || trigger.onClick(event),
      onKeyDown(event) {
        if (event.key !== "Enter" && event.key !== " ") return trigger.onKeyDown(event);
        event.preventDefault();
        if (!event.repeat) trigger.onClick(event);
      },
    },
  };
}

export function useOverview() {
  const props = useProps();
  const { can, label } = useSurface();
  const rows = props.memories ?? [];
  const list = useRows(props, rows, { confirmDelete: props.confirmDelete, undoInToast: true });
  const view = useAgentView(rows, 2);

  function phraseOf({ key, row, editing, hasRowMenu }) {
    const choices = {
      canCorrect: Boolean(can.edit) && allows(row, "edit"),
      canForget: Boolean(can.delete) && allows(row, "delete"),
      pinLabel: can.pinChange && allows(row, "pin") && label(row.pinned ? "unpin" : "pin"),
      canOpen: view.canOpen(row),
      hasRowMenu,
    };
    const hasChoices = Object.values(choices).some(Boolean);
    return {
      ...choices,
      key,
      row,
      hasChoices,
      // Focus is never sent to a phrase that cannot take it.
      menuKey: hasChoices ? key : undefined,
      state: editing ? "editing" : "ready",
      stop: stopAfter(row.text),
    };
  }

  const sections = new Map();
  for (const entry of list.arrange(rows)) {
    const name = entry.row.category ?? "";
    const key = name.toLowerCase();
    if (!sections.has(key)) sections.set(key, { key, name, phrases: [], editing: null });
    sections.get(key).phrases.push(phraseOf(entry));
    if (entry.editing) sections.get(key).editing = entry;
  }
  const phrases = [...sections.values()].flatMap((section) => section.phrases);
  const told = label("overview_told", { name: props.agent, form: props.agent ? "named" : "" });
  const hint = phrases.some((phrase) => phrase.hasChoices) ? label("overview_hint") : "";
  useChangeAnnouncement(label("count", { count: rows.length }), props.agent || "");

  return {
    ...view,
    controls: list.controls,
    toasts: list.toasts,
    question: list.question,
    sections: [...sections.values()],
    introduction: `${told} ${hint}`,
    isEmpty: !props.paused && !props.leftOut,
  };
}
