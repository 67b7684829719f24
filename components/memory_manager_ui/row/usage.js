// The way from "Used yesterday in…" to that answer.
import { useSurface } from "../kit/surface.js";
import { safeLink } from "./memory.js";

const asksForNewTab = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;

function pressOnSpace(event) {
  if (event.key !== " ") return;
  event.preventDefault();
  event.currentTarget.click();
}

/**
 * The attributes of a `link` if the answer has an address, else of a `button` if it can be opened here.
 * The host's `on_open_usage` comes before the panel's own view, and either before the address.
 */
export function useUsageLink(responseId, usageUrl, openView) {
  const { can, emit } = useSurface();
  if (!responseId) return {};
  const open = can.openUsage ? () => emit("openUsage", responseId) : openView && (() => openView("answer", responseId));
  const address = safeLink(usageUrl?.replace("{response_id}", encodeURIComponent(responseId)));
  if (!address) return { button: open && { onClick: open } };
  if (!open) return { link: address };
  function onClick(event) {
    if (asksForNewTab(event)) return;
    event.preventDefault();
    open();
  }
  // What a host's handler does need not be navigation, so it stays a button, with an address for a new tab.
  return { link: { ...address, onClick, ...(can.openUsage && { role: "button", onKeyDown: pressOnSpace }) } };
}
