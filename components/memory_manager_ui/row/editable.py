"""The props and events of every component in which a memory can be corrected or deleted."""

from collections.abc import Callable
from typing import Any

import reflex as rx
from reflex_base.vars.function import ArgsFunctionOperation
from reflex_base.vars.object import ObjectVar

from memory_manager_ui.kit.failure import Fallible
from memory_manager_ui.kit.script import Value
from memory_manager_ui.kit.states import Loadable
from memory_manager_ui.kit.surface import StringEvent, StringFlagEvent, Surface, TwoStringEvent
from memory_manager_ui.row.types import MemoryRow


def _row_renderer(draw: Callable[[Value], rx.Component]) -> Value:
    row = rx.Var(_js_expr="memoryRow").to(ObjectVar, MemoryRow)
    renderer: Value = ArgsFunctionOperation.create(("memoryRow",), rx.Var.create(rx.fragment(draw(row))))
    return renderer


class Undoable(Surface):
    # One `DeletedRow` or a list of them; each is offered an Undo.
    recently_deleted: rx.Var[Any]
    # How long Undo is offered. 10 by default.
    undo_seconds: rx.Var[int | float]

    on_undo_delete: StringEvent
    on_undo_expired: StringEvent


class Editable(Undoable):
    per_row_slots = ("row_actions", "row_badges", "row_menu")

    # Why the last save failed, as a `SaveError`. The draft is kept.
    save_error: rx.Var[Any]
    # The most characters that can be saved.
    max_length: rx.Var[int]
    # A shared fact with more readers than this is marked as wide. 50 by default.
    wide_threshold: rx.Var[int]
    # Ask "Forget this fact?" first, and offer Undo in a toast.
    confirm_delete: rx.Var[bool]
    # The address of an answer, with `{response_id}` in it. It lets a "Used…" link open in a new tab.
    usage_url: rx.Var[str]
    row_slots: rx.Var[Any]

    on_edit_start: StringEvent
    on_edit_cancel: StringEvent
    on_edit: TwoStringEvent
    on_delete: StringEvent
    on_open_usage: StringEvent
    on_keep_fading: StringEvent
    on_pin_change: StringFlagEvent
    on_open_to_agents: StringEvent

    @classmethod
    def create(cls, *children: Any, **props: Any) -> Any:
        per_row = {name: props.pop(name, None) for name in cls.per_row_slots}
        renderers = {name: _row_renderer(draw) for name, draw in per_row.items() if draw is not None}
        return super().create(*children, row_slots=rx.Var.create(renderers) if renderers else None, **props)


class EditableList(Editable, Fallible, Loadable):
    # The row whose editor is open.
    editing_id: rx.Var[str | None]
    # The row whose save is under way.
    saving_id: rx.Var[str | None]
    # The row marked "Saved". Inferred when left out.
    saved_id: rx.Var[str | None]
