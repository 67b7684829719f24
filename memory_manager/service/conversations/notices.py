"""What a chat turn did to memory, and the one press that takes it back or accepts it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from memory_manager.domain import access, validation
from memory_manager.domain.conversations import Notice, NoticeKind, NoticeState
from memory_manager.domain.errors import InvalidInput, NotFound
from memory_manager.domain.record import Record, notice_id_of
from memory_manager.service.conversations.quotes import ties
from memory_manager.service.facts import admission, corrections, twins
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Handle, reading, writing
from memory_manager.storage import ledger, notices, records

_ASKING = ("asked", "offered", "offered_removal")
_RESTORING = ("removed", "deleted_before")
_CONTENT = (*records.VERSION_FIELDS, "owner", "audience", "team")


class _Subject(NamedTuple):
    """A memory as it is now, and the version of it that a notice names."""

    record: Record
    version: Any

    @property
    def unchanged(self) -> bool:
        return all(getattr(self.record, name) == getattr(self.version, name) for name in _CONTENT)


class _Entry(NamedTuple):
    row: Any
    memory: _Subject | None
    earlier: _Subject | None
    said: _Subject | None
    stored_again: bool
    """Another live memory says what this one did, so restoring it would make a second copy."""


def add(
    step: Step,
    response_id: str,
    kind: NoticeKind,
    memory_id: str | None = None,
    *,
    was: int | None = None,
    said_id: str | None = None,
) -> None:
    """Call it after the change. A reply has one notice of each kind for each memory.

    `was` is the version before an "updated", and `said_id` the private memory with an "offered" wording.
    """
    response_id = validation.identifier(response_id, "response_id")
    given = (memory_id is not None, was is not None, said_id is not None)
    if given != (
        validation.choice(kind, "kind", NoticeKind) != "paused",
        kind == "updated",
        kind == "offered",
    ):
        raise InvalidInput(f'These are not the arguments of a "{kind}" notice.')
    memory, said = (None if id_ is None else step.find(id_) for id_ in (memory_id, said_id))
    if any(record and record.state == "erased" for record in (memory, said)):
        return
    user, workspace = step.viewer.user, step.viewer.workspace
    row = {
        "id": notice_id_of(user, workspace, response_id, kind, memory_id),
        "person": user,
        "workspace": workspace,
        "response_id": response_id,
        "kind": kind,
        "memory_no": memory.no if memory else None,
        "version": memory.version if memory else None,
        "was": was,
        "said_no": said.no if said else None,
        "said_version": said.version if said else None,
    }
    notices.add(step.tx, row)
    ties.refresh(step, response_id)
    step.tell_panels()


def of_reply(step: Step, response_id: str) -> list[Notice]:
    response_id = validation.identifier(response_id, "response_id")
    return of_replies(step, [response_id]).get(response_id, [])


def of_replies(step: Step, response_ids: Sequence[str]) -> dict[str, list[Notice]]:
    """Replies with nothing to show are left out."""
    rows = notices.of_replies(step.tx, step.viewer.user, step.viewer.workspace, response_ids)
    found: dict[str, list[Notice]] = {}
    for entry in _readable(step, rows):
        found.setdefault(entry.row.response_id, []).append(_present(step, entry))
    return found


def with_memories(step: Step, response_id: str) -> list[tuple[Notice, Record | None]]:
    """One reply's, each with its memory as it is now."""
    rows = notices.of_replies(step.tx, step.viewer.user, step.viewer.workspace, [response_id])
    return [(_present(step, e), e.memory.record if e.memory else None) for e in _readable(step, rows)]


def act_on(handle: Handle, notice_id: str) -> None:
    with reading(handle) as step:
        access.require_person(step.viewer, "act on a notice")
        entry = _find(step, notice_id)
    wording = entry.earlier or entry.said
    with intake(handle, [wording.version.text] if wording else []) as write:
        press(write, notice_id)


def press(write: Write, notice_id: str) -> None:
    """As the person, even through an agent. Does nothing unless the notice is open.

    Give `intake` the text that it will store: `previous` of an "updated", and `text` of an "offered".
    """
    write = replace(write, viewer=write.viewer._replace(agent=None))
    row, memory, earlier, said, _ = entry = _find(write, notice_id)
    if _state(write, entry) != "open":
        return
    if memory is None:
        admission.set_paused(write, False)
    elif earlier:
        then = earlier.version
        source = (then.source_label, then.source_url, then.source_at)
        corrections.edit(write, memory.record.id, then.text, source=source)
    elif said:
        corrections.edit(write, memory.record.id, said.version.text)
        ledger.change(write.tx, write.actor, "pruned", said.record, state="pruned", reason="merged")
        write.changed.pop(said.record.no, None)
    elif row.kind in _RESTORING:
        corrections.restore(write, memory.record.id)
    else:
        corrections.delete(write, memory.record.id)
    notices.close(write.tx, row.id, "done")
    write.tell_panels()


def decline(handle: Handle, notice_id: str) -> None:
    """No, for good, to a notice that asks. Does nothing unless it is open."""
    with writing(handle) as step:
        access.require_person(step.viewer, "decline a notice")
        entry = _find(step, notice_id)
        if entry.row.kind not in _ASKING:
            raise InvalidInput(f'A "{entry.row.kind}" notice asks nothing, so it cannot be declined.')
        if _state(step, entry) == "open":
            notices.close(step.tx, entry.row.id, "declined")
            step.tell_panels()


def _find(step: Step, notice_id: str) -> _Entry:
    notice_id = validation.identifier(notice_id, "notice_id")
    for entry in _readable(step, notices.by_id(step.tx, step.viewer.user, step.viewer.workspace, notice_id)):
        return entry
    raise NotFound("There is no such notice.")


def _readable(step: Step, rows: Sequence[Any]) -> Iterator[_Entry]:
    """A notice shows only while the person may see every version that it names."""
    nos = {no for row in rows for no in (row.memory_no, row.said_no) if no is not None}
    step.tx.ahead(notices.versions, step.tx, nos)
    current, versions = records.by_numbers(step.tx, list(nos)), notices.versions(step.tx, nos)

    def subject(no: int, number: int) -> _Subject | None:
        record, version = current.get(no), versions.get((no, number))
        if record is None or version is None or not access.can_see_in_trail(step.viewer, record, step.now):
            return None
        return _Subject(record, version) if access.can_read_version(step.viewer, record, version) else None

    restorable = [
        current[row.memory_no] for row in rows if row.kind in _RESTORING and row.memory_no in current
    ]
    stored_again = twins.with_a_live_copy(step, restorable)
    for row in rows:
        named = ((row.memory_no, row.version), (row.memory_no, row.was), (row.said_no, row.said_version))
        subjects = {name: subject(*name) for name in named if name[1] is not None}
        if all(subjects.values()):
            memory, earlier, said = map(subjects.get, named)
            yield _Entry(row, memory, earlier, said, row.memory_no in stored_again)


def _state(step: Step, entry: _Entry) -> NoticeState:
    outcome: NoticeState | None = entry.row.outcome
    return outcome or ("open" if _applies(step, entry) else "settled")


def _applies(step: Step, entry: _Entry) -> bool:
    row, memory, _, said, stored_again = entry
    if memory is None:
        return row.kind == "paused" and step.viewer.paused
    allowed = access.verbs(step.viewer._replace(agent=None), memory.record, step.now)
    if said and not (said.unchanged and access.is_live(said.record, step.now)):
        return False
    if row.kind in _RESTORING:
        return memory.unchanged and "restore" in allowed and not stored_again
    return memory.unchanged and "edit" in allowed


def _present(step: Step, entry: _Entry) -> Notice:
    row, memory, earlier, said, _ = entry
    text = previous = memory.version.text if memory else ""
    if earlier:
        previous = earlier.version.text
    elif said:
        text = said.version.text
    elif row.kind in ("saved", "deleted_before"):
        previous = ""
    else:
        text = ""
    return Notice(
        id=row.id,
        kind=row.kind,
        memory_id=memory.record.id if memory else None,
        text=text,
        previous=previous,
        state=_state(step, entry),
        reason=row.reason or "",
    )
