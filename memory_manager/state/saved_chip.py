"""`memory_saved_chip`: says in the chat what was just remembered, and offers to take it back."""

from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories, NotFound
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row


class SavedChipState(BoundState, mixin=True):
    chips: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        chips = {memory_id: _chip(memories, memory_id) for memory_id in self._subjects}
        return {"chips": {memory_id: chip for memory_id, chip in chips.items() if chip}}

    @action
    def undo(self, memories: Memories, memory_id: str) -> None:
        self.acted_in = memory_id
        memories.delete(memory_id)


def _chip(memories: Memories, memory_id: str) -> Row | None:
    try:
        return {"text": memories.get(memory_id).text, "state": "saved"}
    except InvalidInput:
        return None
    except NotFound:
        pass
    try:
        [latest] = memories.history(memory_id, limit=1)
    except NotFound:
        return None
    return {"text": latest.text or "", "state": "undone"}


def memory_saved_chip(*, memories: Resolver, memory_id: rx.Var[str] | str, **props: Any) -> rx.Component:
    """Shows "Memory saved" with the fact and Undo. Works inside `rx.foreach`.

    Args:
        memories: The same resolver as `memory_panel` takes.
        memory_id: The id of the memory that `remember` returned. A blank or unknown id shows nothing.
        **props: Props of the controlled `memory_saved_chip`, such as `on_open`.
    """
    state: Any = state_for(SavedChipState, memories)
    subject = rx.Var.create(memory_id).to(str)
    chip = state.chips[subject].to(dict)
    wiring = {
        "memory_id": subject,
        "text": chip["text"].to(str),
        "state": chip["state"].to(str),
        "reset_key": state.reset_key,
        "action_error": rx.cond(state.acted_in == subject, state.action_error, ""),
        "on_undo": state.undo,
        "on_dismiss_error": state.dismiss_error,
    }
    return bind(state, rx.cond(chip, ui.memory_saved_chip(**with_host_props(wiring, props))), subject=subject)
