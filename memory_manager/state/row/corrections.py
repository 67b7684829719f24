"""Correcting, deleting and undoing: what the panel and the drawers have in common."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import reflex as rx

from memory_manager import Memories, Memory, NotFound, Refused, StaleVersion
from memory_manager.domain.validation import MAX_TEXT
from memory_manager.service.conversations import removals
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import reading
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.failures import report
from memory_manager.state.kit.rows import Row
from memory_manager_ui import NEW_MEMORY

_UNDO_DEPTH = 50


class EditingState(BoundState, mixin=True):
    """Handlers take a `place`, which tells apart the components that share this state."""

    _outlasts_restart: ClassVar[frozenset[str]] = frozenset({"editing_id", "editing_place", "edit_version"})

    editing_id: rx.Field[str] = rx.field("")
    editing_place: rx.Field[str] = rx.field("")
    # The version that the open editor started from.
    edit_version: rx.Field[int] = rx.field(0)
    saving_id: rx.Field[str] = rx.field("")
    save_error: rx.Field[dict[str, str]] = rx.field(default_factory=dict)

    # The place and id of each deletion whose Undo is on show.
    _undoable: tuple[tuple[str, str], ...] = ()

    def _holds_draft(self) -> bool:
        return bool(self.editing_id)

    @action
    def start_edit(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        self.edit_version = 0 if memory_id == NEW_MEMORY else memories.get(memory_id).version
        self.editing_id, self.editing_place, self.save_error = memory_id, place, {}

    @rx.event
    def cancel_edit(self) -> None:
        self._close_editor()

    @action
    def save(
        self, memories: Memories, memory_id: str, text: str, place: str = "", version: int = 0
    ) -> Iterator[None]:
        """`version` is the browser's copy of `edit_version`, which is all that is left of it after a restart.

        No memory is at version 0, so without either the person is shown the text and asked to save again.
        """
        if self.editing_id != memory_id:
            self.edit_version = max(version, 0)

        def edit() -> None:
            try:
                memories.edit(memory_id, text, version=self.edit_version)
            except StaleVersion:
                self.edit_version = memories.get(memory_id).version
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

    @action
    def open_to_agents(self, memories: Memories, memory_id: str, place: str = "") -> None:
        self.acted_in = place
        memories.update(memory_id, agent_only=False)

    def _carry_editor_to(self, changed: Memory) -> None:
        """The person's own change of details must not make their open editor stale."""
        if (self.editing_id, self.edit_version) == (changed.id, changed.version - 1):
            self.edit_version = changed.version

    def _saving(self, memory_id: str, write: Callable[[], object], place: str = "") -> Iterator[None]:
        """Show the save as under way, then close the editor, or leave it open with the reason."""
        self.editing_id = self.saving_id = memory_id
        self.editing_place, self.save_error = place, {}
        yield
        try:
            write()
        except Refused as refusal:
            self.saving_id = ""
            self.save_error = {"id": memory_id, "kind": "invalid", "message": refusal.reason}
        except Exception as error:
            reason = report(error)
            self.saving_id = ""
            self.save_error = {"id": memory_id, "kind": "failed" if reason == "not_allowed" else reason}
        else:
            self._close_editor()

    def _close_editor(self) -> None:
        self.editing_id = self.saving_id = ""
        self.save_error, self.edit_version = {}, 0

    def _offer_undo(self, memory_id: str, place: str = "") -> None:
        self._drop_undo(memory_id)
        self._undoable = (*self._undoable, (place, memory_id))[-_UNDO_DEPTH:]
        if self.editing_id == memory_id:
            self._close_editor()

    def _drop_undo(self, memory_id: str) -> None:
        self._undoable = tuple(entry for entry in self._undoable if entry[1] != memory_id)

    def _undo_rows(self, memories: Memories) -> dict[str, list[Row]]:
        """By place. One that has since been restored or erased elsewhere is left out."""
        if not self._undoable:
            return {}
        with reading(memories) as step:
            deleted = results.several(step, removals.among(step, [id_ for _, id_ in self._undoable]))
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
        "on_edit": lambda memory_id, text: state.save(memory_id, text, "", state.edit_version),
        "on_delete": state.delete,
        "on_undo_delete": state.undo_delete,
        "on_undo_expired": state.expire_undo,
        "on_keep_fading": state.keep_fading,
        "on_pin_change": state.change_pin,
        "on_open_to_agents": state.open_to_agents,
        "on_retry": state.refresh,
        "on_dismiss_error": state.dismiss_error,
    }
