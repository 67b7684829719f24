"""Changing, deleting and restoring memories. A refusal is raised before anything is written."""

from collections.abc import Mapping, Sequence
from typing import Any

from memory_manager.domain import access, decay, metadata, validation
from memory_manager.domain.errors import InvalidInput, NotRemembered, StaleVersion
from memory_manager.domain.record import Record, duplicate_key
from memory_manager.domain.types import Memory, Reason
from memory_manager.domain.wording import normalise
from memory_manager.service.facts import twins
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.sharing import ownership
from memory_manager.storage import conflicts, ledger


def edit(
    write: Write,
    memory_id: str,
    text: str | None,
    version: int | None = None,
    source: tuple[str, str | None, int] | None = None,
    *,
    along: Mapping[str, object] | None = None,
) -> Memory:
    """`text` and `source` are as `validation` returns them. With no text, the words stay.

    `along` is what `update` is about to change. Its metadata goes in with the text, so that the policy is not
    asked about a mix of old and new.
    """
    record, agent = write.permitted(memory_id, "edit"), write.viewer.agent
    if version is not None and version != record.version:
        raise StaleVersion(f"This memory has changed: it is at version {record.version}, not {version}.")
    text = record.text if text is None else text
    if text == record.text and source is None:
        return results.one(write, record)
    if agent is not None:
        text = _as_an_agent_may_word_it(write, record, text)
    changes = {"text": text, "edited_at": write.now, "edited_by_agent": agent, "touched_at": write.now}
    if along and "metadata_json" in along:
        changes["metadata_json"] = along["metadata_json"]
    if source is not None:
        changes.update(zip(("source_label", "source_url", "source_at"), source, strict=True))
    record = ledger.change(write.tx, write.actor, "edited", record, **changes)
    write.store_vector(record)
    conflicts.close_pairs(write.tx, record.no)
    write.compare_later(record)
    return results.one(write, record)


def details(category: object, expires_at: object, pinned: object, data: object = None) -> dict[str, object]:
    """From the arguments of `Memories.update`."""
    wanted: dict[str, object] = {}
    if category is not None:
        wanted["category"] = validation.category(category)
    if pinned is not None:
        wanted["pinned"] = validation.flag(pinned, "pinned")
    if expires_at is not ...:
        wanted["expires_at"] = validation.optional_moment(expires_at, "expires_at")
    if data is not None:
        wanted["metadata_json"] = metadata.checked(data)
    return wanted


def update(step: Step, memory_id: str, **wanted: object) -> Memory:
    record = step.permitted(memory_id, "edit")
    if changes := differences(step, record, wanted):
        record = ledger.change(step.tx, step.actor, "updated", record, **changes)
    return results.one(step, record)


def differences(step: Step, record: Record, wanted: Mapping[str, object]) -> dict[str, Any]:
    changes = {name: value for name, value in wanted.items() if value != getattr(record, name)}
    if "pinned" in changes:
        # Or it would lose at once all the strength that the pin had held.
        changes["touched_at"] = step.now
    return changes


def restriction(write: Write, memory_id: str, agent_only: bool) -> str | None:
    """The one agent that should reach a fact, if any. Opened to others, it may meet facts that it had not."""
    record = write.permitted(memory_id, "edit")
    if agent_only:
        agent = record.agent or write.viewer.agent or record.learned_by
        if agent is None:
            raise InvalidInput("agent_only needs a fact that an agent learned, or a handle made with agent=.")
        if record.audience != "me" and record.agent is None:
            raise InvalidInput("A shared fact cannot be kept to one agent.")
        return agent
    if record.agent is not None:
        access.require_person(write.viewer, "open a memory to other agents")
        ledger.await_check(write.tx, [record])
        write.compare_later(record)
    return None


def delete(write: Write, memory_id: str, *, asked: bool = False) -> None:
    record = write.traceable(memory_id)
    if is_to_be_deleted(write, record, asked=asked):
        reason = deletion_reason(write, asked=asked)
        ledger.change(write.tx, write.actor, "deleted", record, state="deleted", reason=reason)
        write.changed.pop(record.no, None)


def deletion_reason(step: Step, *, asked: bool) -> Reason | None:
    """An agent's deletion stops the text being learned again only if the person `asked` for it."""
    return None if asked or step.viewer.agent is None else "agent_choice"


def is_to_be_deleted(step: Step, record: Record, *, asked: bool) -> bool:
    """A second deletion counts only where the person confirms an agent's. Raises if it is not theirs."""
    if record.state == "deleted":
        return bool(record.reason) and not deletion_reason(step, asked=asked)
    access.require(step.viewer, record, "delete", step.now)
    return True


def restore(write: Write, memory_id: str) -> Memory:
    return results.one(write, restore_all(write, [validation.identifier(memory_id, "id")])[0])


def restore_all(write: Write, ids: Sequence[str]) -> list[Record]:
    """One for each id. Those that are live already stay as they are."""
    found = write.all_traceable(ids)
    for record in found:
        live = access.is_live(record, write.now)
        access.require(write.viewer, record, "edit" if live else "restore", write.now)
        write.compare_later(record)
    return revive(write, found)


def revive(step: Step, found: Sequence[Record]) -> list[Record]:
    removed = [(record, _revival(step, record)) for record in found if not access.is_live(record, step.now)]
    revived = ledger.change_all(step.tx, step.actor, "restored", removed)
    latest = {record.no: record for record in ownership.after_restore(step, revived)}
    return [latest.get(record.no, record) for record in found]


def _revival(step: Step, record: Record) -> dict[str, Any]:
    changes: dict[str, Any] = {"state": "live", "reason": None}
    if record.state != "deleted" or decay.strength(record, step.now) < decay.FADED_BELOW:
        changes["touched_at"] = step.now
    if record.expires_at is not None and record.expires_at <= step.now:
        changes["expires_at"] = None
    if record.reason == "conversation_ended":
        changes["lifetime"] = "long"
    return changes


def _as_an_agent_may_word_it(step: Step, record: Record, text: str) -> str:
    """An edit is no way round a pause or a deletion. One that repeats a memory takes its words, to merge."""
    if step.viewer.paused:
        raise NotRemembered("paused")
    same = twins.of_text(step, text)
    if twins.tombstone(step, text, same):
        raise NotRemembered("forgotten")
    live = [r for r in same if access.is_live(r, step.now) and duplicate_key(r) == duplicate_key(record)]
    return text if not live or record in live or normalise(live[0].text) == normalise(text) else live[0].text
