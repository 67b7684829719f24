"""`memory_saved_chip`: what a message did to memory, with the one press that changes it."""

import reflex as rx

from memory_manager_ui.kit.elements import button, el, hidden_text, icon, user_text
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.script import Model, equals, part, use, when
from memory_manager_ui.kit.surface import StringEvent, label
from memory_manager_ui.row.row import named_button

_ICONS = ("spark", "edit", "delete", "undo", "check", "pause", "info")


def _title(chip: Model) -> rx.Component:
    symbols = (when(equals(chip.icon, name), icon(name)) for name in _ICONS)
    return el(".mm-note", *symbols, el("span", chip.title))


def _texts(chip: Model) -> rx.Component:
    struck = user_text(chip.struck, "del.mm-saved-fact")
    opener = user_text(chip.shown, "button.mm-button", type="button", data_variant="link", on_click=chip.open)
    shown = when(chip.can_open, opener, otherwise=user_text(chip.shown, "span.mm-saved-fact"))
    # Most screen readers say nothing of a strike.
    change = rx.fragment(
        el("span.mm-saved-side", hidden_text(label("chip_old_text"), " "), struck),
        el("span.mm-saved-side", icon("arrow"), hidden_text(" ", label("chip_new_text"), " "), shown),
    )
    alone = rx.fragment(when(chip.struck, struck), when(chip.shown, shown))
    return when(chip.is_change, change, otherwise=alone)


@part
def _saved_chip() -> rx.Component:
    chip = use("reply/chip.js", "useSavedChip")
    action = button(chip.action, variant="link", aria_label=chip.action_name, on_click=chip.press)
    keep = named_button("chip_keep", chip.subject, variant="link", on_click=chip.decline)
    return rx.fragment(
        el(
            ".mm-saved-chip",
            el(".mm-saved-words", _title(chip), _texts(chip)),
            el(".mm-saved-buttons", when(chip.action, action), when(chip.can_decline, keep)),
            role="group",
            aria_label=chip.title,
            tab_index=-1,
            data_mm_key="chip",
            data_kind=chip.kind,
            data_state=chip.state,
            data_tone=chip.tone,
        ),
        action_notice(),
    )


class MemorySavedChip(Fallible):
    """Tells the person what their message did to memory, or why it did nothing, and offers one way on."""

    part_name = "saved-chip"
    draw = staticmethod(_saved_chip)

    memory_id: rx.Var[str]
    # "saved" (the default), "updated", "removed", "deleted_before", "paused", "offered", "offered_removal",
    # "asked" or "refused".
    kind: rx.Var[str]
    text: rx.Var[str]
    # The text before a change or a removal.
    previous: rx.Var[str]
    # Why it was refused.
    reason: rx.Var[str]
    # "saved" (the default), "undone" once the button has been pressed, "declined" after Keep,
    # or "settled" for no button.
    state: rx.Var[str]

    on_undo: StringEvent
    on_accept: StringEvent
    on_decline: StringEvent
    on_open: StringEvent


memory_saved_chip = MemorySavedChip.create
