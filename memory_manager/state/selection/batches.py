"""What came of an action on many memories, and the way back from it."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Annotated, NamedTuple

import reflex as rx
from pydantic import BaseModel, Field

from memory_manager import Memories, Refused
from memory_manager.service.conversations import removals
from memory_manager.service.facts import bulk
from memory_manager.service.runtime.handles import reading, writing
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import ListChanged
from memory_manager.state.kit.rows import Row

_TOASTS = 3


class Selection(BaseModel, hide_input_in_errors=True):
    ids: list[str]
    matching: bool
    count: Annotated[int, Field(ge=0)]

    def require(self, found: int) -> None:
        """Nothing is done to more memories, or fewer, than the person agreed to."""
        if found != self.count:
            raise ListChanged


class Done(NamedTuple):
    action: str
    size: int
    deleted: Sequence[str] = ()
    """What Undo restores."""
    before: Mapping[str, Mapping[str, object]] | None = None
    """By id, the fields that Undo puts back."""
    after: Mapping[str, object] | None = None
    """What the action set those fields to."""
    leaves_at: datetime | None = None


class BatchState(BoundState, mixin=True):
    batches: rx.Field[list[Row]] = rx.field(default_factory=list)

    _done: tuple[tuple[str, Done], ...] = ()

    def _batch(self, work: Callable[[], Done], *, instead_of: str = "") -> Iterator[None]:
        """Says that it is under way, since thousands take a moment."""
        before = self._done
        earlier = tuple(entry for entry in before if entry[0] != instead_of)[1 - _TOASTS :]
        self._show_batches((*earlier, (secrets.token_hex(4), Done("working", 0))))
        yield
        try:
            self._show_batches((*earlier, (secrets.token_hex(4), work())))
        except Exception:
            self._show_batches(before)
            raise

    def _tell(self, done: Done) -> None:
        self._show_batches((*self._done[1 - _TOASTS :], (secrets.token_hex(4), done)))

    def _show_batches(self, done: tuple[tuple[str, Done], ...]) -> None:
        self._done = done
        self.batches = [
            {"key": key, "action": one.action, "count": one.size, "undoable": bool(one.deleted or one.before)}
            | ({"leaves_at": one.leaves_at.isoformat()} if one.leaves_at else {})
            for key, one in done
        ]

    @action
    def undo_batch(self, memories: Memories, key: str) -> Iterator[None]:
        done = dict(self._done).get(key)
        if done is not None:
            yield from self._batch(lambda: self._undo(memories, done), instead_of=key)

    @rx.event
    def expire_batch(self, key: str) -> None:
        self._show_batches(tuple(entry for entry in self._done if entry[0] != key))

    def _undo(self, memories: Memories, done: Done) -> Done:
        """For those that can still be put back: another tab may have erased or changed some since."""
        if deleted := _still_deleted(memories, done.deleted):
            restored = self._restore(memories, deleted)
            if restored.size < len(deleted):
                return restored
        if done.before:
            with writing(memories) as step:
                after = (done.after or {}).items()
                still = {r.id for r in step.owned() if all(getattr(r, name) == to for name, to in after)}
                bulk.update(step, {id_: fields for id_, fields in done.before.items() if id_ in still})
        return Done("undone", done.size)

    def _restore(self, memories: Memories, ids: Sequence[str]) -> Done:
        """One memory that the host's policy keeps out must not keep hundreds deleted."""
        try:
            return Done("restored", len(memories.restore_many(ids)))
        except Refused as refusal:
            refused = set(refusal.ids)
            others = [id_ for id_ in ids if id_ not in refused]
            if not refused or not others:
                raise
            restored = self._restore(memories, others)
            self._refuse(refusal.reason)
            return restored


def _still_deleted(memories: Memories, ids: Sequence[str]) -> list[str]:
    with reading(memories) as step:
        return [record.id for record in removals.among(step, ids)] + removals.quotes_among(step, ids)
