// Categories that differ only in case are one, and a long row of them folds.
const SHOWN_FOLDED = 6;

export const categoryKey = (name) => (name ?? "").toLowerCase();

/** By key, the first spelling of each. */
export function spellings(names) {
  const found = new Map();
  for (const name of names) if (name && !found.has(categoryKey(name))) found.set(categoryKey(name), name);
  return found;
}

/** The chips that stay while the filters are folded: the largest few and the chosen one, in their order. */
export function folded(chips) {
  if (chips.length <= SHOWN_FOLDED + 1) return chips;
  const largest = [...chips].sort((one, other) => other.count - one.count).slice(0, SHOWN_FOLDED - 1);
  return chips.filter((chip) => chip.pressed || largest.includes(chip));
}
