"""`past_answer`: where a "Used…" link leads when that answer is not on the page."""

from typing import Any

import reflex as rx

from memory_manager_ui.conversations.turn import exchange
from memory_manager_ui.kit.elements import el, note, user_text
from memory_manager_ui.kit.script import part, use, when
from memory_manager_ui.kit.states import Loadable, when_ready
from memory_manager_ui.kit.surface import slot


@part
def _answer() -> rx.Component:
    answer = use("conversations/answer.js", "usePastAnswer")
    card = el(
        ".mm-card.mm-turn.mm-answer",
        el(
            ".mm-answer-head",
            when(answer.title, user_text(answer.title, "p.mm-answer-title")),
            when(answer.moment, el("p.mm-hint", answer.moment)),
        ),
        exchange(answer.sides, in_full=True),
        when(answer.missing, note("info", answer.missing, tone="neutral")),
    )
    return el(".mm-stack", when_ready(card, slot("children")))


class PastAnswer(Loadable):
    """An earlier answer with its question and date, or its label and date and why there is no more."""

    part_name = "past-answer"
    draw = staticmethod(_answer)

    # A `TurnRow`. Without its words, give at least its `at`.
    turn: rx.Var[Any]
    # What the "Used…" link called it.
    answer_label: rx.Var[str | None]
    # Why its words are missing: "not_kept" by this app, "turned_off" by the person, or "gone" (default).
    reason: rx.Var[str]


past_answer = PastAnswer.create
