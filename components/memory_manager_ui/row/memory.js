// What every feature asks of a memory's data.
export const NEW_MEMORY = "__new__";

/** Past this many readers, an audience is marked as wide. */
export const WIDE_THRESHOLD = 50;

/** Link attributes for an http(s) or relative address; null for any other. */
export function safeLink(url) {
  if (typeof url !== "string" || !url.trim()) return null;
  const base = "https://relative.invalid";
  try {
    const { protocol, origin } = new URL(url, base);
    if (protocol !== "https:" && protocol !== "http:") return null;
    return origin === base ? { href: url } : { href: url, target: "_blank", rel: "noopener noreferrer" };
  } catch {
    return null;
  }
}

export function splitAtMatch(text, match) {
  const found = match && new RegExp(match.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu").exec(text);
  if (!found) return { before: text };
  return {
    before: text.slice(0, found.index),
    marked: found[0],
    after: text.slice(found.index + found[0].length),
  };
}

export const sourceOf = (row) =>
  typeof row.source === "string" ? { label: row.source } : (row.source ?? {});
export const allows = (row, action) =>
  row.id !== NEW_MEMORY && (!row.actions || row.actions.includes(action));

/** A fact, short enough to go into a control's name. */
export function excerpt(text) {
  const characters = [...(text ?? "")];
  return characters.length > 120 ? `${characters.slice(0, 120).join("")}…` : (text ?? "");
}

export const isShared = ({ audience }) => audience === "team" || audience === "org";
export const actorForm = (byYou, name) => (byYou ? "you" : name ? "named" : "other");
export const usageText = (usage, label) =>
  label(usage.label ? "last_used_in" : "last_used", { date: usage.at, answer: usage.label });
