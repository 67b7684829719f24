"""Changing, deleting and restoring memories. A refusal is raised before anything is written."""

from typing import Any

from memory_manager.domain import access, decay
from memory_manager.domain.errors import NotRemembered, StaleVersion
from memory_manager.domain.record import Record, duplicate_key
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import normalise
from memory_manager.service.facts import twins
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.sharing import ownership
from memory_manager.storage import conflicts, ledger, records


def edit(
    write: Write,
    memory_id: str,
    text: str,
    version: int | None = None,
    source: tuple[str, str | None, int] | None = None,
) -> Memory:
    """`text` and `source` are as `validation` returns them."""
    record, agent = write.permitted(memory_id, "edit"), write.viewer.agent
    if version is not None and version != record.version:
        raise StaleVersion(f"This memory has changed: it is at version {record.version}, not {version}.")
    if text == record.text and source is None:
        return results.one(write, record)
    if agent is not None:
        text = _as_an_agent_may_word_it(write, record, text)
    changes = {"text": text, "edited_at": write.now, "edited_by_agent": agent, "touched_at": write.now}
    if source is not None:
        changes.update(zip(("source_label", "source_url", "source_at"), source, strict=True))
    record = ledger.change(write.tx, write.actor, "edited", record, **changes)
    write.store_vector(record)
    conflicts.close_pairs(write.tx, record.no, by_person=agent is None)
    write.compare_later(record)
    return results.one(write, record)


def update(step: Step, memory_id: str, **wanted: object) -> Memory:
    record = step.permitted(memory_id, "edit")
    if changes := {name: value for name, value in wanted.items() if value != getattr(record, name)}:
        if "pinned" in changes:
            # Or it would lose at once all the strength that the pin had held.
            changes["touched_at"] = step.now
        record = ledger.change(step.tx, step.actor, "updated", record, **changes)
    return results.one(step, record)


def delete(write: Write, memory_id: str, *, asked: bool = False) -> None:
    """An agent's deletion stops the text being learned again only if the person `asked` for it."""
    record = write.traceable(memory_id)
    reason = None if asked or write.viewer.agent is None else "agent_choice"
    if record.state != "deleted":
        access.require(write.viewer, record, "delete", write.now)
    elif reason or not record.reason:
        return
    ledger.change(write.tx, write.actor, "deleted", record, state="deleted", reason=reason)
    write.changed.pop(record.no, None)


def delete_all(step: Step) -> int:
    access.require_person(step.viewer, "clear all memories")
    owned = records.owned_in(step.tx, step.partitions, step.viewer.user)
    live = [record for record in owned if access.is_live(record, step.now)]
    ledger.remove_all(step.tx, step.actor, "deleted", live, state="deleted")
    return len(live)


def restore(write: Write, memory_id: str) -> Memory:
    record = write.traceable(memory_id)
    live = access.is_live(record, write.now)
    access.require(write.viewer, record, "edit" if live else "restore", write.now)
    write.compare_later(record)
    return results.one(write, record if live else _revive(write, record))


def _revive(step: Step, record: Record) -> Record:
    changes: dict[str, Any] = {"state": "live", "reason": None}
    if record.state != "deleted" or decay.strength(record, step.now) < decay.FADED_BELOW:
        changes["touched_at"] = step.now
    if record.expires_at is not None and record.expires_at <= step.now:
        changes["expires_at"] = None
    if record.reason == "conversation_ended":
        changes["lifetime"] = "long"
    return ownership.after_restore(step, ledger.change(step.tx, step.actor, "restored", record, **changes))


def _as_an_agent_may_word_it(step: Step, record: Record, text: str) -> str:
    """An edit is no way round a pause or a deletion. One that repeats a memory takes its words, to merge."""
    if step.viewer.paused:
        raise NotRemembered("paused")
    same = twins.of_text(step, text)
    if twins.tombstone(step, text, same):
        raise NotRemembered("forgotten")
    live = [r for r in same if access.is_live(r, step.now) and duplicate_key(r) == duplicate_key(record)]
    return text if not live or record in live or normalise(live[0].text) == normalise(text) else live[0].text
