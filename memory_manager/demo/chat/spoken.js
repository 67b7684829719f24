// Speaks a reply once, when it is finished. A live log would speak it as it is written, and again at its end.
import { createElement, useEffect, useRef } from "react";

const LIFETIME_MS = 7000;

/** `replying` is the id of the reply that is being written, or "". */
export function SpokenReply({ replying }) {
  const region = useRef(null);
  const awaited = useRef("");
  useEffect(() => {
    const answer = !replying && document.getElementById(`answer-${awaited.current}`);
    awaited.current = replying;
    if (!answer) return;
    const message = document.createElement("div");
    message.textContent = (answer.querySelector(".chat-failure > p") ?? answer.querySelector(".chat-text")).textContent;
    region.current.append(message);
    setTimeout(() => message.remove(), LIFETIME_MS);
  }, [replying]);
  return createElement("div", { ref: region, className: "mm-visually-hidden", "aria-live": "polite" });
}
