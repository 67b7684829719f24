"""One turn of a past conversation: the question and the answer, each under its speaker."""

from typing import TypedDict

import reflex as rx

from memory_manager_ui.kit.elements import badge, el, user_text
from memory_manager_ui.kit.script import Model, Value, each, when
from memory_manager_ui.kit.surface import label
from memory_manager_ui.row.row import clamped_text
from memory_manager_ui.row.types import When


class Said(TypedDict, total=False):
    text: str
    silenced: bool


class TurnRow(TypedDict, total=False):
    """A question and its answer. Either may be missing."""

    response_id: str
    conversation: str
    conversation_name: str
    agent: str | None
    at: When
    question: Said | None
    answer: Said | None
    actions: list[str] | None


def exchange(sides: Value, *, in_full: bool = False) -> rx.Component:
    def draw(side: Model) -> rx.Component:
        if in_full:
            text = user_text(side.before, "p.mm-text", data_expanded="")
        else:
            text = clamped_text(text=side.before, marked=side.marked, after=side.after, name=side.name)
        silenced = when(side.silenced, badge(label("since_silenced"), tone="outline"))
        return el(".mm-said", el(".mm-speaker", user_text(side.speaker), silenced), text, data_side=side.key)

    return each(sides, draw)
