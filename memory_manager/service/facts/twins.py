"""A person's memories that say the same as a text, and whether they took it away."""

from collections.abc import Iterable, Sequence

from memory_manager.domain import access
from memory_manager.domain.record import Record, duplicate_key, fingerprint
from memory_manager.domain.wording import canonical, normalise
from memory_manager.service.runtime.core import Step
from memory_manager.storage import meta, records


def of_text(step: Step, text: str) -> list[Record]:
    """In any state and any workspace."""
    said = records.that_ever_said(step.tx, [fingerprint(step.viewer.user, text)])
    return among((record for _, record in said if record.owner == step.viewer.user), text)


def among(candidates: Iterable[Record], text: str) -> list[Record]:
    """Those that say this now, exact twins first."""
    plain, exact, others = normalise(text), list[Record](), list[Record]()
    for record in candidates:
        (exact if normalise(record.text) == plain else others).append(record)
    if not others:
        return exact
    form = canonical(text)
    return exact + [record for record in others if canonical(record.text) == form]


def with_a_live_copy(step: Step, removed: Sequence[Record]) -> set[int]:
    """The row numbers of those whose fact is in memory again, in the same place."""
    marks = {record: fingerprint(record.owner, record.text) for record in removed}
    live = {
        (mark, duplicate_key(record))
        for mark, record in records.that_ever_said(step.tx, list(set(marks.values())))
        if access.is_live(record, step.now) and mark == fingerprint(record.owner, record.text)
    }
    return {record.no for record, mark in marks.items() if (mark, duplicate_key(record)) in live}


def tombstone(step: Step, text: str, same: Sequence[Record]) -> Record | None:
    """The memory whose removal by the person is the last thing that happened to this text."""
    here = [
        r for r in same if r.kind == "fact" and (r.scope == "account" or r.workspace == step.viewer.workspace)
    ]
    if not any(map(_taken_away, here)):
        return None
    plain = normalise(text)
    exact = _last_removed(step, [record for record in here if normalise(record.text) == plain])
    if any_wording := _last_removed(step, here):
        return exact or any_wording
    if exact is None:
        return None
    # In format 1 another wording was another fact, so it lifted no deletion.
    last_old = int(meta.get(step.tx, "last_format_1_memory") or 0)
    return exact if all(0 < record.no <= last_old for record in here) else None


def _taken_away(record: Record) -> bool:
    return record.state in ("deleted", "retracted") and record.reason != "agent_choice"


def _last_removed(step: Step, same: Sequence[Record]) -> Record | None:
    if any(access.is_live(record, step.now) for record in same):
        return None
    # An agent that deletes an older copy does not lift the person's deletion of another.
    latest = max(
        same, key=lambda r: (r.created_at if r.reason == "agent_choice" else r.changed_at, r.no), default=None
    )
    return latest if latest and _taken_away(latest) else None
