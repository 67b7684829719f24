// A row is named by its words and described by its details. Left to the browser, its name would be all that it
// holds, and so the fact again for each button.
const NAME = ".mm-text, .mm-ask, .mm-speaker, .mm-undo-text, [data-mm-name]";
const DETAILS = ".mm-meta, .mm-note, .mm-score, .mm-readers, .mm-hint";

let issued = 0;

function refer(row, attribute, selector) {
  const ids = [...row.querySelectorAll(selector)]
    .filter((part) => !row.contains(part.parentElement.closest(`form, dialog, [role=menu], ${selector}`)))
    .map((part) => (part.id ||= `mm-part-${issued++}`))
    .join(" ");
  if (!ids) row.removeAttribute(attribute);
  else if (row.getAttribute(attribute) !== ids) row.setAttribute(attribute, ids);
}

/** Names the rows in `root`, now and as they change. Returns a function that stops it. */
export function nameRows(root) {
  function nameAll() {
    for (const row of root.querySelectorAll(".mm-grid-row")) {
      refer(row, "aria-labelledby", NAME);
      refer(row, "aria-describedby", DETAILS);
    }
  }
  nameAll();
  const observer = new MutationObserver(nameAll);
  observer.observe(root, { childList: true, subtree: true });
  return () => observer.disconnect();
}
