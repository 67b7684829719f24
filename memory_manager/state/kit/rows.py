"""From the store's values to the rows that the components draw. Empty fields stay off the wire."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TypeAlias

from memory_manager import Conflict, Hit, LedgerEntry, Memory, Source, Usage

Row: TypeAlias = dict[str, Any]

_NEW_TEXT_ACTIONS = ("learned", "imported", "edited")


def row_of(memory: Memory, viewer: str) -> Row:
    """`viewer` is the id of the person who will see the row."""
    owned, shared = memory.owner == viewer, memory.audience != "me"
    row = _filled(
        category=memory.category,
        source=_source(memory.source, memory.page),
        last_used=memory.last_used and _usage(memory.last_used),
        expires_at=memory.expires_at,
        edited_at=memory.edited_at,
        edited_by=memory.edited_at and (memory.edited_by_agent or (None if owned else memory.owner_name)),
        uses=memory.uses,
        kind=memory.kind,
        scope=memory.scope,
        channel=memory.channel,
        agent=memory.agent,
        learned_by=memory.learned_by,
        audience=memory.audience,
        team=memory.team,
        reader_count=shared and memory.reader_count,
        owner=shared and memory.owner_name,
        owned=shared and owned,
        owner_left=memory.owner_left,
        leaves_at=memory.retract_at,
        fading=memory.fading,
        pinned=memory.pinned,
        speaker=memory.speaker,
        deleted_at=memory.removed_at,
        deleted_reason=memory.removed_at and _removal(memory),
    )
    return {
        "id": memory.id,
        "text": memory.text,
        "used_old_value": memory.used_before_edit,
        "actions": _actions(memory),
        **row,
    }


def conflict_row(conflict: Conflict, viewer: str) -> Row:
    return {"first": row_of(conflict.first, viewer), "second": row_of(conflict.second, viewer)}


def is_relied_on(hit: Hit) -> bool:
    return hit.via not in ("preloaded", "living_memory")


def recalled_row(hit: Hit, viewer: str) -> Row:
    """An item of an answer's trail: the text as it was then, and what has become of it."""
    row = row_of(hit.memory, viewer)
    for about_today in ("last_used", "used_old_value", "fading", "deleted_at", "deleted_reason"):
        row.pop(about_today, None)
    if hit.since == "edited":
        row.pop("edited_at", None)
    if hit.via == "living_memory":
        row["kind"] = "living"
    # What was listed on request, and not searched for, has no score.
    if is_relied_on(hit) and hit.score > 0:
        row["score"] = hit.score
    may = hit.current.actions if hit.current else ()
    row["actions"] = ["remove", *(verb for verb in ("edit", "delete") if verb in may)]
    if hit.via == "quote" and hit.current:
        row["actions"].append("save")
    changed = {"edited": "edited", "removed": "deleted"}.get(hit.since)
    return row | _filled(
        match=hit.match and hit.memory.text[slice(*hit.match)],
        disputed=hit.disputed,
        preloaded=hit.via == "preloaded",
        changed="silenced" if hit.memory.silenced and hit.memory.state == "live" else changed,
        current_text=hit.since == "edited" and hit.current and hit.current.text,
    )


def history_rows(entries: Sequence[LedgerEntry], viewer: str) -> list[Row]:
    """Newest first. Each text appears once, on the entry that brought it, with all its uses."""
    rows: list[Row] = []
    uses: defaultdict[int, dict[int, int]] = defaultdict(dict)
    worded_at: int | None = None
    for position, entry in enumerate(entries):
        # It may have been edited out of this reader's sight.
        unseen = worded_at is None or entry.text != entries[worded_at].text
        brings_text = entry.text is not None and (unseen or entry.action in _NEW_TEXT_ACTIONS)
        if brings_text:
            worded_at = position
        if worded_at is not None:
            uses[worded_at][entry.version] = entry.uses
        row = _filled(
            action=entry.action,
            at=entry.at,
            actor=entry.agent or entry.actor_name,
            by_you=entry.actor == viewer and entry.agent is None,
        )
        if entry.action == "updated" and position and entry.pinned != entries[position - 1].pinned:
            row["action"] = "pinned" if entry.pinned else "unpinned"
        if entry.action == "transferred":
            row |= _filled(owner=entry.owner_name, owned=entry.owner == viewer)
        if entry.claimed:
            row["action"] = "claimed"
        if entry.action == "pruned":
            row |= _filled(reason=entry.reason)
        if entry.action == "audience_changed":
            row |= _filled(audience=entry.audience, team=entry.team)
        if brings_text:
            source = entry.action != "edited" and entry.source and _source(entry.source)
            row |= _filled(text=entry.text, superseded_at=entry.replaced_at, source=source)
        rows.append(row)
    for position, by_version in uses.items():
        rows[position] |= _filled(uses=sum(by_version.values()))
    return rows[::-1]


def usage_rows(usages: Iterable[Usage], entries: Iterable[LedgerEntry]) -> list[Row]:
    reworded_in = max((entry.version for entry in entries if entry.action == "edited"), default=0)
    return [_usage(usage) | {"used_old_value": usage.version < reworded_in} for usage in usages]


def seconds_until_one_leaves(rows: Iterable[Row]) -> float:
    """Until the first of these rows expires, or its leaver's window closes."""
    now = datetime.now(UTC)
    ends = (
        datetime.fromisoformat(row[key]) for row in rows for key in ("expires_at", "leaves_at") if key in row
    )
    return min(((end - now).total_seconds() for end in ends if end > now), default=float("inf"))


def _removal(memory: Memory) -> str:
    if memory.state == "pruned" and memory.removed_reason:
        return memory.removed_reason
    unasked = memory.state == "deleted" and memory.removed_reason == "agent_choice"
    return "agent_deleted" if unasked else memory.state


def _actions(memory: Memory) -> list[str]:
    actions = [*memory.actions, "history"]
    if "edit" in memory.actions:
        actions += ["details", "keep", "pin"]
    if memory.last_used:
        actions.append("usages")
    return actions


def _source(source: Source, page: int | None = None) -> Row:
    return _filled(label=source.label, at=source.at, url=source.url, page=page)


def _usage(usage: Usage) -> Row:
    return _filled(label=usage.label, at=usage.at, response_id=usage.response_id)


def _filled(**fields: object) -> Row:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value
    }
