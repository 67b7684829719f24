"""A person's conversations and channels, and each conversation's scratchpad."""

from typing import Any

from memory_manager.domain import access, validation
from memory_manager.domain.conversations import Conversation
from memory_manager.domain.errors import NotFound, NotRemembered
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import Record
from memory_manager.domain.types import DEFAULT_CHANNEL, Memory, NewMemory
from memory_manager.service import presenting, sessions
from memory_manager.service.core import Step
from memory_manager.service.drafts import draft
from memory_manager.service.handle import Handle
from memory_manager.storage import conversations, ledger, partitions, vectors
from memory_manager.storage.conversations import Key

_NOTES_CATEGORY = "Scratchpad"


class Conversing(Handle):
    def conversations(
        self, *, channel: str | None = None, include_archived: bool = False, limit: int = 100
    ) -> list[Conversation]:
        """The most recently active first. An agent sees only its own."""
        channel = validation.optional_identifier(channel, "channel")
        limit = validation.whole_number(limit, "limit")
        with self._core.database.reading() as tx:
            rows = conversations.latest(
                tx,
                self.user,
                self.workspace,
                limit=limit,
                archived=include_archived,
                agent=self.agent,
                channel=channel,
            )
        now = self._core.now()
        return [_conversation(row, now) for row in rows]

    def channels(self) -> list[str]:
        """The default channel, then every other that holds one of these conversations."""
        with self._core.database.reading() as tx:
            found = conversations.channels(tx, self.user, self.workspace, self.agent)
        return [DEFAULT_CHANNEL, *sorted(found - {DEFAULT_CHANNEL})]

    def update_conversation(
        self, id: str, *, name: str | None = None, channel: str | None = None, archived: bool | None = None
    ) -> Conversation:
        """Rename, move, archive or unarchive. Archiving ends a conversation and keeps its working notes."""
        key = Key(self.user, self.workspace, validation.identifier(id, "id"))
        changes: dict[str, object] = {}
        if name is not None:
            changes["name"] = validation.text(name, "name", validation.MAX_NAME)
        if channel is not None:
            changes.update(channel=validation.identifier(channel, "channel"), channel_chosen=True)
        with self._writing() as step:
            row = conversations.get(step.tx, key)
            if row is None or self.agent not in (None, row.agent):
                raise NotFound("There is no such conversation.")
            if archived:
                sessions.end(step.tx, key, step.now)
                changes["status"] = "archived"
            elif archived is not None and row.status == "archived":
                changes["status"] = "idle"
            if changes:
                conversations.change(step.tx, key, **changes)
                partitions.tell_panels(step.tx, self.workspace, self.user)
            return _conversation(conversations.get(step.tx, key), step.now)

    def notes(self) -> dict[str, str]:
        """This conversation's scratchpad. Notes are never recalled and never put in a prompt."""
        with self._reading() as step:
            return {} if step.viewer.paused else {key: note.text for key, note in self._notes(step).items()}

    def set_note(self, key: str, text: str) -> Memory:
        """Write or replace a working note. Raises `NotRemembered` while memory is paused."""
        sessions.key_of(self)
        item = NewMemory.model_construct(
            text=text,
            key=validation.identifier(key, "key"),
            source=key,
            category=_NOTES_CATEGORY,
            scope="conversation",
            agent_only=self.agent is not None,
        )
        new = draft(self, item, self._core.now()).record._replace(kind="working_note")
        vector = self._core.embedding.vector(new.text)
        with self._writing() as step:
            if step.viewer.paused:
                raise NotRemembered("paused")
            note = self._notes(step).get(key)
            if note is None:
                [note] = ledger.add(step.tx, step.actor, "learned", [new])
            elif note.text != new.text:
                edit = {"text": new.text, "edited_at": step.now, "edited_by_agent": self.agent}
                note = ledger.change(step.tx, step.actor, "edited", note, **edit)
            if vector is None:
                vectors.drop(step.tx, note.no)
            else:
                vectors.put(step.tx, self._core.embedding.tag, [(note.no, vector.tobytes())])
            return presenting.one(step, note)

    def delete_note(self, key: str) -> None:
        """Take a note off the scratchpad, if it is there."""
        with self._writing() as step:
            if note := self._notes(step).get(validation.identifier(key, "key")):
                ledger.change(step.tx, step.actor, "deleted", note, state="deleted")

    def _notes(self, step: Step) -> dict[str, Record]:
        return {
            record.key or "": record
            for record in sessions.memories_from(step.tx, sessions.key_of(self))
            if record.kind == "working_note" and access.can_read(step.viewer, record, step.now)
        }


def _conversation(row: Any, now: int) -> Conversation:
    return Conversation(
        id=row.id,
        name=row.name or row.topic[:1].upper() + row.topic[1:] or "Untitled",
        channel=row.channel,
        status=sessions.status_of(row, now),
        agent=row.agent,
        started_at=to_datetime(row.started_at),
        active_at=to_datetime(row.active_at),
    )
