"""The button that holds the rest of a reply's chips, when there are many."""

import reflex as rx

from memory_manager_ui.kit.elements import el, icon
from memory_manager_ui.kit.script import expression, part, when
from memory_manager_ui.kit.surface import FlagEvent, Surface, emit, label, props, slot


@part
def _fold() -> rx.Component:
    given = props()
    toggle = el(
        "button.mm-recalled-toggle",
        el("span", label("chips_more", count=given.count)),
        icon("chevron"),
        type="button",
        aria_expanded=expression("Boolean({})", given.open),
        on_click=emit("open_change", expression("!{}", given.open)),
    )
    return rx.fragment(toggle, when(given.open, el(".mm-stack", slot("children"))))


class ChipFold(Surface):
    """Says how many more changes a reply made, and shows its children while it is open."""

    part_name = "chip-fold"
    draw = staticmethod(_fold)

    count: rx.Var[int]
    open: rx.Var[bool]

    on_open_change: FlagEvent


chip_fold = ChipFold.create
