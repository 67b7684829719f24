"""`memory_overview`: the facts that go into every prompt, as short paragraphs by category."""

from collections.abc import Sequence
from typing import Any, ClassVar

import reflex as rx

from memory_manager_ui.kit.elements import el, heading, hidden_text, icon, notice, user_text
from memory_manager_ui.kit.failure import action_notice
from memory_manager_ui.kit.overlays import menu_item
from memory_manager_ui.kit.script import Model, Value, call, each, part, use, when
from memory_manager_ui.kit.states import placeholder, when_ready
from memory_manager_ui.kit.surface import label, props, slot
from memory_manager_ui.overview.frame import AgentView, agent_select, paused_notice, title
from memory_manager_ui.row.editable import EditableList
from memory_manager_ui.row.editor import editor
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.undo import toasts

_MODULE = "overview/profile.js"


def _choices(phrase: Model, control: Model, open_to_agents: Value) -> list[rx.Component]:
    only = el("span.mm-hint", label("overview_only_agent", name=Model(phrase.row).agent))
    return [
        when(
            phrase.can_correct,
            menu_item(label("overview_correct"), on_click=call(control.start_edit, phrase.key)),
        ),
        when(
            phrase.can_forget,
            menu_item(label("forget_confirm"), danger=True, on_click=call(control.delete, phrase.row)),
        ),
        when(phrase.pin_label, menu_item(phrase.pin_label, on_click=call(control.toggle_pin, phrase.row))),
        when(
            phrase.can_open,
            menu_item(label("open_to_agents"), " ", only, on_click=call(open_to_agents, phrase.row)),
        ),
        when(phrase.has_row_menu, slot("row_menu", phrase.row)),
    ]


@part
def _phrase(item: Value, controls: Value, open_to_agents: Value) -> rx.Component:
    phrase, row = Model(item), Model(Model(item).row)
    chooser = use(_MODULE, "usePhraseMenu")
    words = (
        when(row.pinned, icon("pin")),
        el("span.mm-phrase-text", row.text, data_stop=phrase.stop),
        when(row.pinned, hidden_text(" ", label("pinned"))),
    )
    # A <button> cannot break across lines, and so would not read as part of a paragraph.
    trigger = el(
        "span.mm-phrase",
        *words,
        role="button",
        tab_index=0,
        data_mm_focus="",
        data_mm_item="",
        spread=chooser.trigger,
    )
    menu = el("span.mm-menu", *_choices(phrase, Model(controls), open_to_agents), spread=chooser.menu)
    return el(
        "span",
        when(phrase.has_choices, trigger, otherwise=el("span.mm-phrase", *words)),
        when(chooser.is_open, menu),
        " ",
        data_mm_key=phrase.menu_key,
        data_state=phrase.state,
    )


def _paragraph(section: Model, view: Model) -> rx.Component:
    def draw(phrase: Model) -> rx.Component:
        return _phrase(item=phrase, controls=view.controls, open_to_agents=view.open_to_agents)

    correction = el(
        "div", editor(entry=section.editing, controls=view.controls), data_mm_key=Model(section.editing).key
    )
    return el(
        ".mm-overview-section",
        when(section.name, heading(section.name, view.sublevel, dir="auto")),
        user_text(each(section.phrases, draw), "p.mm-overview-text"),
        when(section.editing, correction),
    )


@part
def _overview() -> rx.Component:
    view = use(_MODULE, "useOverview")
    profile = rx.fragment(
        el("p.mm-hint", view.introduction),
        el(
            ".mm-card.mm-overview",
            each(view.sections, lambda section: _paragraph(section, view)),
            spread=view.card,
        ),
    )
    empty = when(view.is_empty, placeholder(label("overview_empty"), el("p", label("overview_empty_hint"))))
    left_out = notice("info", label("overview_left_out", count=props().left_out))
    return el(
        ".mm-stack",
        title(label("overview_title"), view),
        action_notice(),
        when_ready(
            paused_notice(),
            agent_select(view),
            when(view.sections, profile, otherwise=empty),
            when(props().left_out, left_out),
            toasts(view),
            open_question(view),
        ),
    )


class MemoryOverview(EditableList, AgentView):
    """What the assistant is told with every message. Choosing a phrase opens Correct, Forget and Unpin."""

    part_name = "overview"
    per_row_slots: ClassVar[Any] = ("row_menu",)
    draw = staticmethod(_overview)

    # The standing facts, as `MemoryRow`s. Categories and phrases keep this order.
    memories: rx.Var[Sequence[Any]]
    # How many more would stand if they fitted the budget.
    left_out: rx.Var[int]


memory_overview = MemoryOverview.create
