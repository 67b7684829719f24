"""A conversation's scratchpad."""

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotRemembered
from memory_manager.domain.record import Record
from memory_manager.domain.types import Memory, NewMemory
from memory_manager.service.conversations import sessions
from memory_manager.service.facts.drafts import draft
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime import handles, results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle
from memory_manager.storage import ledger

_CATEGORY = "Scratchpad"


def by_key(step: Step) -> dict[str, Record]:
    return {
        record.key or "": record
        for record in sessions.memories_from(step.tx, sessions.key_of(step.viewer))
        if record.kind == "working_note" and access.can_read(step.viewer, record, step.now)
    }


def put(handle: Handle, key: str, text: str) -> Memory:
    sessions.key_of(handle)
    item = NewMemory.model_construct(
        text=text,
        key=validation.identifier(key, "key"),
        source=key,
        category=_CATEGORY,
        scope="conversation",
        agent_only=handle.agent is not None,
    )
    new = draft(handle, item, handles.now(handle.store)).record._replace(kind="working_note")
    with intake(handle, [new.text]) as write:
        if write.viewer.paused:
            raise NotRemembered("paused")
        note = by_key(write).get(key)
        if note is None:
            [note] = ledger.add(write.tx, write.actor, "learned", [new])
        elif note.text != new.text:
            edit = {"text": new.text, "edited_at": write.now, "edited_by_agent": handle.agent}
            note = ledger.change(write.tx, write.actor, "edited", note, **edit)
        write.store_vector(note)
        return results.one(write, note)


def delete(step: Step, key: str) -> None:
    if note := by_key(step).get(validation.identifier(key, "key")):
        ledger.change(step.tx, step.actor, "deleted", note, state="deleted")
