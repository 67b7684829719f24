// Polite announcements, through live regions that are in the page before their first message.
const LIFETIME_MS = 7000;
// Orca drops a message that a move of the focus follows at once, and one in a region that has only just appeared.
const DELAY_MS = 200;

const pending = new WeakMap();

function speak(root, text) {
  // A modal dialog makes everything outside it inert, so it carries a region of its own.
  const region = root.querySelector("dialog[open] > [data-mm-live]") ?? root.querySelector(":scope > [data-mm-live]");
  // A new node each time: screen readers ignore text that replaces the same text.
  const message = document.createElement("div");
  message.textContent = text;
  region.append(message);
  setTimeout(() => message.remove(), LIFETIME_MS);
}

/** Returns a function that withdraws the message, if it is still waiting. */
export function announce(root, text) {
  if (!root) return () => {};
  if (!pending.has(root)) pending.set(root, new Set());
  const timer = setTimeout(() => pending.get(root)?.delete(timer) && speak(root, text), DELAY_MS);
  pending.get(root).add(timer);
  return () => void pending.get(root)?.delete(timer);
}

/**
 * In a host's live chat log, all that opens in a component would be read out. Only there: under any `aria-live`,
 * Orca loses track of a focused control that leaves.
 */
export function optOutOfHostsRegion(root) {
  if (root.parentElement?.closest("[aria-live], [role=log], [role=status]")) root.setAttribute("aria-live", "off");
}

/** Drops what was said, and what was about to be. */
export function hush(root) {
  pending.delete(root);
  root.querySelector(":scope > [data-mm-live]")?.replaceChildren();
}
