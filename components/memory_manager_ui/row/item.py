"""`memory_item`: one fact or retrieved chunk, alone or in a `memory_list`."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.grid import grid
from memory_manager_ui.kit.script import part, use, when
from memory_manager_ui.kit.surface import StringEvent, props, slot
from memory_manager_ui.row.editable import Editable, Undoable
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import memory_row
from memory_manager_ui.row.types import MemoryRow
from memory_manager_ui.row.undo import toasts

_KEYWORDS = {("memory_id" if name == "id" else name): name for name in MemoryRow.__annotations__}


@part
def _item() -> rx.Component:
    item = use("row/item.js", "useItem")
    return rx.fragment(
        when(item.entry, memory_row(entry=item.entry, controls=item.controls)),
        toasts(item),
        action_notice(),
        open_question(item),
    )


@part
def _list() -> rx.Component:
    items = grid(slot("children"), name=props().label)
    return rx.fragment(items, toasts(use("row/item.js", "useItemList")))


class MemoryItem(Editable, Fallible):
    """What the assistant knows, where it learned it, whom it applies to, and how to correct it."""

    part_name = "item"
    draw = staticmethod(_item)

    # A `MemoryRow`. Its keys may also be given as keywords, with `memory_id` for `id`.
    memory: rx.Var[Any]
    fields: rx.Var[Any]
    editing: rx.Var[bool]
    saving: rx.Var[bool]

    on_remove: StringEvent
    on_save_quote: StringEvent
    on_show_history: StringEvent

    @classmethod
    def keywords(cls) -> list[str]:
        return [*super().keywords(), *_KEYWORDS]

    @classmethod
    def create(cls, memory: Any = None, *children: Any, **props: Any) -> Any:
        fields = {name: props.pop(keyword) for keyword, name in _KEYWORDS.items() if keyword in props}
        if children or isinstance(memory, str) or (memory is None and "text" not in fields):
            raise ValueError("memory_item takes one row, or its fields as keywords: memory_item(text=...).")
        return super().create(memory=memory, fields=rx.Var.create(fields), **props)


class MemoryList(Undoable):
    """The bordered list around `memory_item`s. It holds their Undo toasts, which outlive a deleted item."""

    part_name = "list"
    draw = staticmethod(_list)

    # The list's accessible name.
    label: rx.Var[str]


memory_item = MemoryItem.create
memory_list = MemoryList.create
