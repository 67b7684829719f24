// Polite announcements, through live regions that are in the page before their first message.
const LIFETIME_MS = 7000;

export function announce(root, text) {
  // A modal dialog makes everything outside it inert, so it carries a region of its own.
  const region =
    root?.querySelector("dialog[open] > [data-mm-live]") ?? root?.querySelector(":scope > [data-mm-live]");
  if (!region) return;
  // A new node each time: screen readers ignore text that replaces the same text.
  const message = document.createElement("div");
  message.textContent = text;
  region.append(message);
  setTimeout(() => message.remove(), LIFETIME_MS);
}
