"""A question with one answer among a few."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import el, user_text
from memory_manager_ui.kit.script import Value, when


def choice_group(legend: Value, *choices: Any) -> rx.Component:
    return el(
        "fieldset.mm-transfer-choices", el("legend.mm-transfer-title", legend), el(".mm-card", *choices)
    )


def choice(name: Value, detail: Value, /, **attributes: Any) -> rx.Component:
    """`attributes` go to the radio button."""
    words = el("span", user_text(name), when(detail, user_text(detail, "span.mm-transfer-detail")))
    return el("label.mm-transfer-choice", el("input", type="radio", **attributes), words)
