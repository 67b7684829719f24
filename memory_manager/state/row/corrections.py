"""Correcting, deleting and undoing: what the panel and the drawers have in common."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import reflex as rx

from memory_manager import Memories, Memory, NotFound, StaleVersion
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import report
from memory_manager.state.kit.rows import Row
from memory_manager_ui import NEW_MEMORY

_UNDO_DEPTH = 50


class EditingState(BoundState, mixin=True):
    """Handlers take a `place`, which tells apart the components that share this state."""

    _outlasts_restart: ClassVar[frozenset[str]] = frozenset({"editing_id", "editing_place"})

    editing_id: rx.Field[str] = rx.field("")
    editing_place: rx.Field[str] = rx.field("")
    saving_id: rx.Field[str] = rx.field("")
    save_error: rx.Field[dict[str, str]] = rx.field(default_factory=dict)

    # The memory and version that the open editor started from.
    _edited: tuple[str, int] | None = None
    # The place and id of each deletion whose Undo is on show.
    _undoable: tuple[tuple[str, str], ...] = ()

    def _holds_draft(self) -> bool:
        return bool(self.editing_id)

    @action
    def start_edit(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        self._edited = None if memory_id == NEW_MEMORY else (memory_id, memories.get(memory_id).version)
        self.editing_id, self.editing_place, self.save_error = memory_id, place, {}

    @rx.event
    def cancel_edit(self) -> None:
        self._close_editor()

    @action
    def save(self, memories: Memories, memory_id: str, text: str, place: str = "") -> Iterator[None]:
        def edit() -> None:
            # After a restart the starting version is unknown. No memory is at version 0, so the person is
            # shown the current text and asked to save again.
            version = self._edited[1] if self._edited and self._edited[0] == memory_id else 0
            try:
                memories.edit(memory_id, text, version=version)
            except StaleVersion:
                self._edited = (memory_id, memories.get(memory_id).version)
                raise

        yield from self._saving(memory_id, edit, place)

    @action
    def delete(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        memories.delete(memory_id)
        self._offer_undo(memory_id, place)

    @action
    def undo_delete(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        memories.restore(memory_id)
        self._drop_undo(memory_id)

    @rx.event
    async def expire_undo(self, memory_id: str) -> None:
        """Not an `@action`, which would dismiss an error that the person may not have read."""
        self._drop_undo(memory_id)
        await self._identify_and_show()

    @action
    def keep_fading(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        memories.keep(memory_id)

    @action
    def change_pin(self, memories: Memories, memory_id: str, pinned: bool, place: str = "") -> None:
        self.acted_in = place
        self._carry_editor_to(memories.update(memory_id, pinned=pinned))

    def _carry_editor_to(self, changed: Memory) -> None:
        """The person's own change of details must not make their open editor stale."""
        if self._edited == (changed.id, changed.version - 1):
            self._edited = (changed.id, changed.version)

    def _saving(self, memory_id: str, write: Callable[[], object], place: str = "") -> Iterator[None]:
        """Show the save as under way, then close the editor, or leave it open with the reason."""
        self.editing_id = self.saving_id = memory_id
        self.editing_place, self.save_error = place, {}
        yield
        try:
            write()
        except Exception as error:
            reason = report(error)
            self.saving_id = ""
            self.save_error = {"id": memory_id, "kind": "failed" if reason == "not_allowed" else reason}
        else:
            self._close_editor()

    def _close_editor(self) -> None:
        self.editing_id = self.saving_id = ""
        self.save_error, self._edited = {}, None

    def _offer_undo(self, memory_id: str, place: str = "") -> None:
        self._drop_undo(memory_id)
        self._undoable = (*self._undoable, (place, memory_id))[-_UNDO_DEPTH:]
        if self.editing_id == memory_id:
            self._close_editor()

    def _drop_undo(self, memory_id: str) -> None:
        self._undoable = tuple(entry for entry in self._undoable if entry[1] != memory_id)

    def _undo_rows(self, memories: Memories) -> dict[str, list[Row]]:
        """By place. One that has since been restored or erased elsewhere is left out."""
        deleted = memories.recently_deleted(limit=2 * _UNDO_DEPTH) if self._undoable else []
        for quote_id in {memory_id for _, memory_id in self._undoable} - {m.id for m in deleted}:
            with contextlib.suppress(NotFound):
                deleted.append(memories.get_quote(quote_id))
        gone = {
            m.id: {"id": m.id, "text": m.text, "deleted_reason": m.state}
            for m in deleted
            if m.state != "live"
        }
        rows: dict[str, list[Row]] = {}
        for place, memory_id in self._undoable:
            if memory_id in gone:
                rows.setdefault(place, []).append(gone[memory_id])
        return rows


def editing_wiring(state: Any) -> dict[str, Any]:
    """The props and events of a list that has its state to itself, and so names no place."""
    props = "status reset_key action_error editing_id saving_id save_error recently_deleted"
    return {
        **{prop: getattr(state, prop) for prop in props.split()},
        "max_length": MAX_TEXT,
        "on_edit_start": state.start_edit,
        "on_edit_cancel": state.cancel_edit,
        "on_edit": state.save,
        "on_delete": state.delete,
        "on_undo_delete": state.undo_delete,
        "on_undo_expired": state.expire_undo,
        "on_keep_fading": state.keep_fading,
        "on_pin_change": state.change_pin,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
