"""Changing, deleting and restoring memories."""

from datetime import datetime
from types import EllipsisType
from typing import Any

from memory_manager.domain import access, decay, validation
from memory_manager.domain.errors import NotRemembered, StaleVersion
from memory_manager.domain.record import Record, fingerprint, normalise
from memory_manager.domain.types import Memory, Source
from memory_manager.service import comparing, erasing, presenting
from memory_manager.service.admission import is_forgotten
from memory_manager.service.core import Step
from memory_manager.service.handle import Handle
from memory_manager.service.moderating import ownership_on_restore
from memory_manager.storage import conflicts, directory, erasure, ledger, partitions, records, vectors


class Correcting(Handle):
    def edit(
        self, id: str, text: str, *, version: int | None = None, source: Source | str | None = None
    ) -> Memory:
        """Add a version with new text. Raises `StaleVersion` if `version` is given and is not the latest."""
        text = validation.text(text)
        version = None if version is None else validation.whole_number(version, "version", least=0)
        changes: dict[str, Any] = {"text": text}
        if source is not None:
            fields = ("source_label", "source_url", "source_at")
            changes.update(zip(fields, validation.source(source, self._core.now()), strict=True))
        vector = self._core.embedding.vector(text)
        with self._writing() as step:
            record = step.permitted(id, "edit")
            if version is not None and version != record.version:
                raise StaleVersion(
                    f"This memory has changed: it is at version {record.version}, not {version}."
                )
            if text == record.text and source is None:
                return presenting.one(step, record)
            if self.agent is not None:
                _refuse_unwanted(step, text)
            changes.update(edited_at=step.now, edited_by_agent=self.agent, touched_at=step.now)
            record = ledger.change(step.tx, step.actor, "edited", record, **changes)
            if vector is None:
                vectors.drop(step.tx, record.no)
            else:
                vectors.put(step.tx, self._core.embedding.tag, [(record.no, vector.tobytes())])
            conflicts.close_pairs(step.tx, record.no, by_person=self.agent is None)
            memory = presenting.one(step, record)
        comparing.after_write(self._core, [record.no])
        return memory

    def update(
        self, id: str, *, category: str | None = None, expires_at: datetime | EllipsisType | None = ...
    ) -> Memory:
        """Change the category or the expiry. `expires_at=None` takes the expiry away."""
        wanted: dict[str, Any] = {}
        if category is not None:
            wanted["category"] = validation.category(category)
        if expires_at is not ...:
            wanted["expires_at"] = validation.optional_moment(expires_at, "expires_at")
        return self._update(id, wanted)

    def keep(self, id: str) -> Memory:
        """Make a memory long-term, so that it neither fades nor ends with its conversation."""
        return self._update(id, {"lifetime": "long"})

    def delete(self, id: str) -> None:
        """Leave a tombstone, which `restore` lifts and which stops agents learning the same text again."""
        with self._writing() as step:
            record = step.traceable(id)
            if record.state == "deleted":
                return
            access.require(step.viewer, record, "delete", step.now)
            ledger.change(step.tx, step.actor, "deleted", record, state="deleted")

    def clear_all(self) -> int:
        """Delete every memory here that this person owns, each restorably. Returns how many."""
        with self._writing() as step:
            access.require_person(step.viewer, "clear all memories")
            owned = [
                r
                for r in records.owned_in(step.tx, step.partitions, self.user)
                if access.is_live(r, step.now)
            ]
            ledger.remove_all(step.tx, step.actor, "deleted", owned, state="deleted")
        return len(owned)

    def restore(self, id: str) -> Memory:
        """Bring back a deleted, retracted, expired or pruned memory. An expiry that has passed is lifted."""
        with self._writing() as step:
            record = step.traceable(id)
            if not access.is_live(record, step.now):
                access.require(step.viewer, record, "restore", step.now)
                record = self._restore(step, record)
            else:
                access.require(step.viewer, record, "edit", step.now)
            memory = presenting.one(step, record)
        comparing.after_write(self._core, [record.no])
        return memory

    def erase(self, id: str) -> None:
        """Remove every version's text, source, key and vector for good. The ledger keeps that it happened."""
        with self._writing() as step:
            record = step.permitted(id, "erase")
            if record.state != "erased":
                erasure.erase_records(step.tx, step.actor, [record])
        erasing.finish(self._core)

    @property
    def paused(self) -> bool:
        """While memory is paused, nothing is learned or recalled for this person in this workspace."""
        with self._reading() as step:
            return step.viewer.paused

    def pause(self) -> None:
        """Stop learning and recalling. The person can still browse and correct what is stored."""
        self._set_paused(True)

    def resume(self) -> None:
        """End a pause."""
        self._set_paused(False)

    def _set_paused(self, paused: bool) -> None:
        with self._writing() as step:
            access.require_person(step.viewer, "pause or resume memory")
            directory.set_paused(step.tx, self.workspace, self.user, paused)
            partitions.tell_panels(step.tx, self.workspace, self.user)

    def _update(self, memory_id: str, wanted: dict[str, Any]) -> Memory:
        with self._writing() as step:
            record = step.permitted(memory_id, "edit")
            if changes := {name: value for name, value in wanted.items() if value != getattr(record, name)}:
                record = ledger.change(step.tx, step.actor, "updated", record, **changes)
            return presenting.one(step, record)

    def _restore(self, step: Step, record: Record) -> Record:
        changes: dict[str, Any] = {"state": "live", "reason": None}
        if record.state != "deleted" or decay.strength(record, step.now) < decay.FADED_BELOW:
            changes["touched_at"] = step.now
        if record.expires_at is not None and record.expires_at <= step.now:
            changes["expires_at"] = None
        if record.reason == "conversation_ended":
            changes["lifetime"] = "long"
        record = ledger.change(step.tx, step.actor, "restored", record, **changes)
        return ownership_on_restore(self._core, step, record)


def _refuse_unwanted(step: Step, text: str) -> None:
    """An edit is no way round a pause or a deletion."""
    if step.viewer.paused:
        raise NotRemembered("paused")
    said = records.that_ever_said(step.tx, [fingerprint(step.viewer.user, text)])
    if is_forgotten(step, [record for _, record in said if normalise(record.text) == normalise(text)]):
        raise NotRemembered("forgotten")
