// What one memory's row shows and offers.
import { useId } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { WIDE_THRESHOLD, actorForm, allows, excerpt, isShared, safeLink, sourceOf, splitAtMatch, usageText } from "./memory.js";
import { attribution, isQuote } from "./quote.js";

// A row that was not made by the store may say in `scope` alone what it is and who reads it.
const SCOPE_SHORTHANDS = new Map([
  ["user", { audience: "me" }],
  ["team", { audience: "team" }],
  ["org", { audience: "org" }],
  ["knowledge", { kind: "knowledge" }],
]);

function spelledOut(row) {
  const shorthand = SCOPE_SHORTHANDS.get(row.scope?.toLowerCase?.());
  return shorthand ? { ...row, ...shorthand, scope: null } : row;
}

function scopeName(row, label) {
  const scope = String(row.scope ?? "").toLowerCase();
  if (scope === "channel" && row.channel) return label("channel_named", { name: row.channel });
  if (scope === "agent" && row.agent) return null;
  return label.has(`scope_${scope}`) ? label(`scope_${scope}`) : row.scope;
}

function reachBadges(row, { showScope, wideThreshold }, label) {
  if (isQuote(row)) return [];
  if (row.kind === "knowledge") return [{ text: label("kind_knowledge"), tone: "info" }];
  if (row.kind === "living") return [{ text: label("kind_living"), tone: "accent" }];
  const shared = isShared(row);
  const audience =
    shared &&
    (row.team && row.audience === "team"
      ? label("team_named", { name: row.team })
      : label(`audience_${row.audience}`));
  const readers =
    shared && row.reader_count != null && label("audience_readers", { audience, count: row.reader_count });
  const wide = row.wide ?? row.reader_count > (wideThreshold ?? WIDE_THRESHOLD);
  const onlyWorkspace = row.scope === "workspace" && !row.audience;
  const scope = (row.scope !== "workspace" || (onlyWorkspace && showScope)) && scopeName(row, label);
  return [
    shared && { text: readers || audience, tone: wide ? "attention" : "neutral", warns: wide },
    showScope && row.audience && !shared && !row.agent && { text: label("audience_me") },
    row.agent && { text: label("agent_named", { name: row.agent }) },
    scope && { text: scope },
    row.kind === "working_note" && { text: label("kind_working_note"), tone: "accent" },
  ];
}

function stateBadges(row, label, { conflict, inBackground, gone }) {
  if (gone || row.deleted_at) return [];
  return [
    row.expires_at && { text: label("expires", { date: row.expires_at }), tone: "outline" },
    row.leaves_at && { text: label("owner_left", { date: row.leaves_at }), tone: "attention", warns: true },
    row.owner_left && !row.leaves_at && { text: label("owner_gone"), tone: "attention", warns: true },
    row.disputed && !conflict && { text: label("disputed"), tone: "attention", warns: true },
    row.fading && { text: label("fading"), tone: "outline" },
    row.preloaded && !inBackground && { text: label("preloaded"), tone: "outline" },
    row.removed && { text: label("removed_from_reply"), tone: "outline" },
  ];
}

const keyed = (parts) => parts.filter(Boolean).map((part, key) => ({ key, ...part }));

/** "Learned in Call notes", unless the source's own label already says so. */
function learnedIn(name, label) {
  const [verb] = label("learned_in").trim().split(" ");
  return String(name).includes(verb) ? name : label("learned_in", { source: name });
}

function origin(row, label, inFull) {
  if (isQuote(row)) return { text: attribution(row, label) };
  const { label: name, page, url, at } = sourceOf(row);
  const link = name ? safeLink(url) : null;
  if (name && page != null && page !== "") {
    return { text: label("source_page", { source: name, page: String(page) }), link, date: at };
  }
  // Only a link is sure to name a place. A label such as "You said so" does not.
  return { text: inFull && link && row.kind !== "knowledge" ? learnedIn(name, label) : name, link, date: at };
}

/** Where it was learned, and when or by whom it was last edited. */
function provenance(row, label, { showScope, filtersBySource }, isStored) {
  const { text, link, date } = origin(row, label, showScope);
  const source = text && { text, link, source: filtersBySource && !link && !isQuote(row) && sourceOf(row).label };
  if (!row.edited_at || isQuote(row)) {
    return [source, date && { text: label(text || !isStored ? "date" : "added_on", { date }) }];
  }
  const edit = label("history_edited", { form: actorForm(!row.edited_by, row.edited_by), name: row.edited_by });
  return [source, { text: edit }, { text: label("date", { date: row.edited_at }) }];
}

function removal({ deleted_reason: reason, deleted_at: date }, label) {
  const key = `${reason ?? "deleted"}_on`;
  if (label.has(key)) return label(key, { date });
  return label("removed_because", { reason: label("removal_reason", { form: reason }), when: label("date", { date }) });
}

const NO_LONGER_RECALLED = ["deleted", "silenced"];

function changeSince({ changed, current_text: text }, label) {
  if (NO_LONGER_RECALLED.includes(changed)) return label(`since_${changed}`);
  return label(text ? "since_edited_to" : "since_edited", { text });
}

export const selectionState = ({ selected, disabled }) =>
  disabled ? "unavailable" : selected ? "selected" : "ready";

export function rowState({ row, editing, saving }) {
  if (editing) return saving ? "saving" : "editing";
  if (row.superseded_at) return "replaced";
  return row.removed ? "removed" : "ready";
}

export function useRow(entry) {
  const { label, can } = useSurface();
  const row = spelledOut(entry.row);
  const { gone, showScope, showScore, hideCategory, views = {} } = entry;
  const live = !row.superseded_at && !gone && !NO_LONGER_RECALLED.includes(row.changed);
  const isStored = !["knowledge", "living", "quote"].includes(row.kind);
  const isFact = live && isStored;
  const isLiveQuote = live && isQuote(row);
  const offers = (event, action) => Boolean(can[event]) && allows(row, action);
  const shared = isShared(row);
  const used = row.last_used;
  const history = Boolean(views.history) && isStored && allows(row, "history");
  const menu = {
    history: history && !row.superseded_at && !gone,
    usages: Boolean(views.usages) && isFact && allows(row, "usages"),
    details: isFact && (offers("detailsChange", "details") || offers("detailsEdit", "details")),
    source: isFact && entry.filtersBySource && sourceOf(row).label,
    open: isFact && row.agent && row.kind !== "working_note" && offers("openToAgents", "edit"),
    pin: isFact && row.kind !== "working_note" && offers("pinChange", "pin"),
  };
  return {
    ...splitAtMatch(row.text ?? "", row.match),
    id: row.id,
    data: entry.row,
    name: excerpt(row.text),
    leadingBadges: keyed([
      row.superseded_at && { text: label("replaced", { date: row.superseded_at }), tone: "outline" },
      row.deleted_at && { text: removal(row, label), tone: "outline" },
      row.pinned && { text: label("pinned"), tone: "accent", pins: true },
      row.category && !hideCategory && !isQuote(row) && { text: row.category },
      ...reachBadges(row, entry, label),
    ]),
    trailingBadges: keyed(stateBadges(row, label, entry)),
    facts: keyed([
      ...provenance(row, label, entry, isStored),
      (showScope || entry.showUses) && row.uses > 0 && { text: label("uses", { count: row.uses }) },
      shared &&
        (row.owned || row.owner) && {
          text: label("owner", { form: actorForm(row.owned, row.owner), name: row.owner }),
        },
    ]),
    score: showScore && row.score != null ? label("score", { score: row.score }) : null,
    lastUsed: used?.at ? usageText(used, label) : null,
    responseId: used?.response_id,
    opensAnswer: Boolean(views.answer),
    change: row.changed && changeSince(row, label),
    canEdit: isFact && offers("edit", "edit"),
    canDelete: isFact && offers("delete", "delete"),
    canForget: isLiveQuote && offers("delete", "delete"),
    canSaveQuote: isLiveQuote && !row.saved_as_memory && offers("saveQuote", "save"),
    savedAsMemory: isLiveQuote && Boolean(row.saved_as_memory),
    canRemove: !row.removed && offers("remove", "remove"),
    canKeepFading: Boolean(row.fading) && offers("keepFading", "keep"),
    canRestore: Boolean(gone) && offers("restore", "restore"),
    canErase: Boolean(gone) && offers("erase", "erase"),
    linksHistory: history && !menu.history,
    menuHistory: menu.history,
    menuUsages: menu.usages,
    menuDetails: menu.details,
    menuSource: menu.source,
    menuOpen: menu.open,
    menuPin: menu.pin && label(row.pinned ? "unpin" : "pin"),
    hasRowMenu: live && entry.hasRowMenu,
    hasMenu: (live && entry.hasRowMenu) || Object.values(menu).some(Boolean),
  };
}

/** The categories to suggest while a person types one. */
export function useCategoryOptions() {
  const { categories, counts, memories } = useProps();
  const names = categories ?? (counts ? Object.keys(counts) : (memories ?? []).map((row) => row.category));
  return { id: useId(), problemId: useId(), names: [...new Set(names.filter(Boolean))].map((name) => ({ key: name })) };
}
