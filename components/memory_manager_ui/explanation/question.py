"""`recall_explanation`: try a question, and read what it would recall and why the rest is left out."""

from collections.abc import Sequence
from typing import Any, TypedDict

import reflex as rx

from memory_manager_ui.kit.elements import button, el, field, heading, hidden_text, note, notice
from memory_manager_ui.kit.failure import action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.script import Model, Value, call, each, part, use, when
from memory_manager_ui.kit.states import placeholder, when_ready
from memory_manager_ui.kit.surface import StringEvent, label, props, wired
from memory_manager_ui.overview.frame import AgentView, agent_select, paused_notice, title
from memory_manager_ui.row.row import clamped_text, facts, named_button
from memory_manager_ui.row.types import MemoryRow


class CandidateRow(TypedDict, total=False):
    """The fields of the store's `Candidate`. `standing` says that it is in every prompt, recalled or not."""

    memory: MemoryRow
    score: float
    meaning: float
    keyword: float
    strength: float
    recalled: bool
    reason: str | None
    below_floor: bool
    standing: bool


def _candidate(item: Model, view: Model) -> rx.Component:
    row = Model(item.row)
    score = el("span.mm-score", hidden_text(label("score_name"), " "), label("score", score=item.score))
    return grid_row(
        el(
            ".mm-row.mm-candidate",
            el(".mm-row-head", clamped_text(text=row.text, marked="", after="", name=item.name), score),
            when(item.reason, note("info", item.reason, tone="neutral")),
            el(".mm-meta", facts(item.parts)),
            when(item.standing, note("spark", label("why_standing"), tone="accent")),
            el(
                ".mm-row-buttons",
                when(item.can_restore, named_button("restore", item.name, on_click=call(view.restore, row))),
                when(
                    item.can_open,
                    named_button("open_to_agents", item.name, on_click=call(view.open_to_agents, row)),
                ),
            ),
            data_mm_key=item.key,
        ),
    )


def _group(name: Value, items: Value, view: Model) -> rx.Component:
    rows = each(items, lambda item: _candidate(item, view))
    return rx.fragment(heading(name, view.sublevel), grid(rows, name=name))


def _form(view: Model) -> rx.Component:
    question = el(
        "input.mm-input", dir="auto", auto_complete="off", enter_key_hint="search", spread=view.question
    )
    return el(
        "form.mm-stack",
        agent_select(view, el("option", label("any_agent"), value="")),
        el(
            ".mm-question",
            field(label("why_question"), question),
            button(label("why_try"), variant="primary", type="submit"),
        ),
        on_submit=view.submit,
    )


@part
def _explanation() -> rx.Component:
    view = use("explanation/question.js", "useExplanation")
    answer = rx.fragment(
        when(view.recalled, _group(view.verdict, view.recalled, view), otherwise=placeholder(view.verdict)),
        when(view.missed, _group(label("why_missed"), view.missed, view)),
    )
    return el(
        ".mm-stack",
        title(label("why_title"), view),
        action_notice(),
        when_ready(
            el("p.mm-hint", label("why_description")),
            paused_notice(),
            when(props().keyword_only, notice("info", label("keyword_only"))),
            when(wired("ask"), _form(view)),
            when(props().query, answer),
        ),
    )


class RecallExplanation(AgentView):
    """Says in plain words why each memory would or would not be recalled for a question."""

    part_name = "explanation"
    draw = staticmethod(_explanation)

    # The question that `candidates` answers. Empty until one is asked.
    query: rx.Var[str]
    # `CandidateRow`s, best first.
    candidates: rx.Var[Sequence[Any]]
    # Say that search by meaning is unavailable.
    keyword_only: rx.Var[bool]

    # With the question, when it is submitted.
    on_ask: StringEvent
    # With the id of a deleted or expired memory.
    on_restore: StringEvent


recall_explanation = RecallExplanation.create
