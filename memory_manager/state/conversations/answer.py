"""`past_answer`: one earlier answer. A page's answers share a state, keyed by response id."""

from contextlib import suppress
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories
from memory_manager.state.conversations.turns import turn_row
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row


class AnswerState(BoundState, mixin=True):
    answers: rx.Field[dict[str, Row]] = rx.field(default_factory=dict)

    def _read(self, memories: Memories) -> dict[str, object]:
        answers: dict[str, Row] = {response_id: {} for response_id in self._subjects}
        for response_id in answers:
            # One blank id must not fail every answer on the page.
            with suppress(InvalidInput):
                answers[response_id] = _answer(memories, response_id)
        return {"answers": answers}


def _answer(memories: Memories, response_id: str) -> Row:
    turn, usage = memories.past_turn(response_id), memories.reply_label(response_id)
    dated = {"at": usage.at.isoformat()} if usage else {}
    return {
        "turn": turn_row(turn) if turn else dated,
        "label": usage and usage.label,
        "reason": "gone" if turn else _why_not_kept(memories),
    }


def _why_not_kept(memories: Memories) -> str:
    if not memories.offers_past_conversations:
        return "not_kept"
    return "gone" if memories.keeps_conversations else "turned_off"


def past_answer(
    *children: rx.Component, memories: Resolver, response_id: rx.Var[str] | str, **props: Any
) -> rx.Component:
    """An earlier answer with its question and date, or why they cannot be shown. Works inside `rx.foreach`.

    Args:
        *children: Shown under it.
        memories: The same resolver as `memory_panel` takes.
        response_id: Which answer. One that is not this person's is not found.
        **props: Props of the controlled `past_answer`.
    """
    state: Any = state_for(AnswerState, memories)
    subject = rx.Var.create(response_id).to(str)
    answer = state.answers[subject].to(dict)
    # The state is ready before it has read an answer that was mounted later.
    unread = (state.status == "ready") & ~state.answers.contains(subject)
    wiring = {
        "turn": answer["turn"],
        "answer_label": answer["label"].to(str),
        "reason": answer["reason"].to(str),
        "status": rx.cond(unread, "loading", state.status),
        "reset_key": state.reset_key,
        "on_retry": state.refresh,
    }
    return bind(state, ui.past_answer(*children, **with_host_props(wiring, props)), subject=subject)
