// A menu button. The menu is a popover, so no scrolling or clipping ancestor cuts it off.
import { useId, useLayoutEffect, useRef, useState } from "react";
import { isTab, useEscape } from "./keys.js";
import { raise } from "./layer.js";

const GAP = 4;
const MARGIN = 8;

function place(menu, trigger) {
  const anchor = trigger.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const left = getComputedStyle(trigger).direction === "rtl" ? anchor.left : anchor.right - width;
  const fitsBelow = anchor.bottom + GAP + height < innerHeight;
  const widest = document.documentElement.clientWidth - width - MARGIN;
  const top = fitsBelow ? anchor.bottom + GAP : Math.max(MARGIN, anchor.top - GAP - height);
  // Without popovers, a transformed ancestor such as a drawer moves the origin.
  Object.assign(menu.style, { left: 0, top: 0 });
  const origin = menu.getBoundingClientRect();
  menu.style.left = `${Math.max(MARGIN, Math.min(left, widest)) - origin.left}px`;
  menu.style.top = `${top - origin.top}px`;
}

function indexAfter(key, at, items) {
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 };
  if (key in moves) return moves[key] % items.length;
  if (!/^\S$/u.test(key)) return undefined;
  const onward = items.map((_, step) => (at + 1 + step) % items.length);
  return onward.find((index) => items[index].textContent.toLowerCase().startsWith(key.toLowerCase()));
}

export function useMenu() {
  const id = useId();
  const trigger = useRef(null);
  const menu = useRef(null);
  const [openAt, setOpenAt] = useState(null);
  const isOpen = openAt !== null;
  const items = () => [...menu.current.querySelectorAll('[role^="menuitem"]')];

  function close() {
    trigger.current.focus();
    setOpenAt(null);
  }
  useEscape(menu, close);

  useLayoutEffect(() => {
    if (!isOpen) return;
    const follow = () => place(menu.current, trigger.current);
    const leave = ({ target }) => {
      if (!menu.current.contains(target) && !trigger.current.contains(target)) setOpenAt(null);
    };
    raise(menu.current);
    follow();
    (items().at(openAt) ?? menu.current).focus();
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of ["scroll", "resize"]) window.addEventListener(type, follow, options);
    for (const type of ["pointerdown", "focusin"]) window.addEventListener(type, leave, options);
    return () => listening.abort();
  }, [isOpen]);

  return {
    isOpen,
    trigger: {
      id,
      ref: trigger,
      "aria-haspopup": "menu",
      "aria-expanded": isOpen,
      onClick: () => setOpenAt(isOpen ? null : 0),
      onKeyDown(event) {
        if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
        // In a list, the plain arrows move between rows.
        if (!event.altKey && event.target.closest(".mm-list, .mm-overview")) return;
        event.preventDefault();
        setOpenAt(event.key === "ArrowDown" ? 0 : -1);
      },
    },
    menu: {
      ref: menu,
      role: "menu",
      tabIndex: -1,
      "aria-labelledby": id,
      onClick(event) {
        if (event.target.closest('[role^="menuitem"]')) close();
      },
      onKeyDown(event) {
        if (isTab(event)) return close();
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const index = indexAfter(event.key, items().indexOf(document.activeElement), items());
        if (index === undefined) return;
        event.preventDefault();
        items().at(index)?.focus();
      },
    },
  };
}
