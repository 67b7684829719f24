"""`recalled_drawer`: the memories that went into a reply."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import button, el, icon
from memory_manager_ui.kit.failure import action_notice
from memory_manager_ui.kit.script import Model, Value, expression, part, use, when
from memory_manager_ui.kit.states import when_ready
from memory_manager_ui.kit.surface import Event, FlagEvent, StringEvent, emit, label, slot
from memory_manager_ui.row.editable import EditableList
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import row_list
from memory_manager_ui.row.undo import toasts


def _background(fold: Model, controls: Value) -> rx.Component:
    toggle = el(
        "button.mm-recalled-toggle.mm-recalled-fold",
        el("span", fold.summary),
        icon("chevron"),
        type="button",
        aria_expanded=fold.is_open,
        ref=fold.ref,
        on_click=fold.toggle,
    )
    rows = row_list(fold.entries, controls, name=fold.summary)
    return rx.fragment(toggle, when(fold.is_open, rows))


@part
def _drawer() -> rx.Component:
    drawer = use("reply/drawer.js", "useRecalled")
    toggle = el(
        "button.mm-recalled-toggle",
        icon("spark"),
        el("span", drawer.summary),
        icon("chevron"),
        type="button",
        aria_expanded=drawer.is_open,
        aria_controls=expression("({} ? {} : undefined)", drawer.is_open, drawer.panel_id),
        ref=drawer.ref,
        on_click=drawer.toggle,
    )
    contents = el(
        ".mm-stack",
        el(".mm-heading", label("recalled")),
        action_notice(),
        when_ready(
            when(drawer.entries, row_list(drawer.entries, drawer.controls, name=label("recalled"))),
            when(drawer.background, _background(Model(drawer.background), drawer.controls)),
            slot("children"),
            when(
                drawer.can_regenerate,
                el(".mm-row-buttons", button(label("regenerate"), on_click=emit("regenerate"))),
            ),
        ),
        id=drawer.panel_id,
    )
    preview = when(drawer.preview, el("p.mm-recalled-quote", drawer.preview))
    return when(
        drawer.count,
        toggle,
        when(drawer.is_open, contents, otherwise=preview),
        toasts(drawer),
        open_question(drawer),
    )


class RecalledDrawer(EditableList):
    """Says that a reply relied on memory, and opens to list everything that went into it."""

    part_name = "recalled"
    draw = staticmethod(_drawer)

    # `MemoryRow`s with the text as it was then, in any order.
    items: rx.Var[Sequence[Any]]
    # How many there are, if `items` is loaded only on opening.
    count: rx.Var[int]
    # With `count`: how many of those were loaded as background, or removed. The reply relied on the rest.
    preloaded_count: rx.Var[int]
    removed_count: rx.Var[int]
    # With `count`: how many of the rest are quotes.
    quote_count: rx.Var[int]
    open: rx.Var[bool]

    on_open_change: FlagEvent
    on_remove: StringEvent
    on_save_quote: StringEvent
    on_regenerate: Event


recalled_drawer = RecalledDrawer.create
