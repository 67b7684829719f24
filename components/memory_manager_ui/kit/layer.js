/** Puts a fixed element in the top layer. A browser without popovers leaves it to its z-index. */
export function raise(element) {
  if (!element.showPopover) return;
  element.popover = "manual";
  element.showPopover();
}
