"""A memory's history, and the answers that used it."""

from collections.abc import Sequence
from typing import Any, TypedDict

import reflex as rx

from memory_manager_ui.kit.elements import badge, el, note, user_text
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.script import (
    Model,
    Value,
    as_var,
    call,
    each,
    part,
    use,
    when,
)
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import StringEvent, label, props
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import facts, named_button, usage_line
from memory_manager_ui.row.types import Source, When


class HistoryEntry(TypedDict, total=False):
    action: str
    at: When
    actor: str | None
    by_you: bool
    text: str | None
    superseded_at: When | None
    source: Source | None
    uses: int
    owner: str | None
    owned: bool
    audience: str
    team: str | None
    reason: str | None


def _history_entry(entry: Model) -> rx.Component:
    return el(
        "li",
        el(
            ".mm-row",
            when(entry.text, user_text(entry.text, "p.mm-text", data_expanded="")),
            el(".mm-meta", when(entry.replaced, badge(entry.replaced, tone="outline")), facts(entry.facts)),
            data_state=entry.state,
        ),
    )


@part
def history_view(entries: Value, memory_id: Value, actions: Value, controls: Value) -> rx.Component:
    history = use("history/views.js", "useHistory", entries, memory_id, actions)
    erase = call(Model(controls).ask, "erase", history.memory)
    return when(
        history.entries,
        el(
            "ol.mm-card.mm-list",
            each(history.entries, _history_entry),
            role="list",
            aria_label=label("history"),
        ),
        el(
            ".mm-row-buttons",
            when(
                history.can_restore,
                named_button("restore", history.name, on_click=call(Model(controls).restore, history.memory)),
            ),
            when(history.can_erase, named_button("erase", history.name, variant="danger", on_click=erase)),
        ),
        otherwise=placeholder(label("history_empty")),
    )


def _usage(usage: Model, open_view: Value) -> rx.Component:
    outdated = when(usage.used_old_value, note("warning", label("usage_of_old_value"), tone="attention"))
    line = usage_line(
        text=usage.text, response_id=usage.response_id, url=props().usage_url, open_view=open_view
    )
    return grid_row(el(".mm-row", el("div", line, data_mm_name=""), outdated, data_mm_key=usage.response_id))


@part
def usages_view(usages: Value, open_view: Value) -> rx.Component:
    lines = as_var(use("history/views.js", "useUsages", usages))
    items = each(lines, lambda usage: _usage(usage, open_view))
    listed = grid(items, name=label("usages"))
    return when(lines, listed, otherwise=placeholder(label("usages_empty")))


def _lone_view() -> Model:
    return use("history/views.js", "useLoneView")


def _alone(view: rx.Component) -> rx.Component:
    shown = when_ready(view)
    return el(".mm-stack", action_notice(), shown, open_question(_lone_view()))


@part
def _lone_history() -> rx.Component:
    given = props()
    return _alone(
        history_view(
            entries=given.entries,
            memory_id=given.memory_id,
            actions=given.actions,
            controls=_lone_view().controls,
        )
    )


@part
def _lone_usages() -> rx.Component:
    return _alone(usages_view(usages=props().usages, open_view=False))


class MemoryHistory(Fallible, Loadable):
    """Everything that happened to one memory, with Restore and Erase."""

    part_name = "history"
    draw = staticmethod(_lone_history)

    # The ledger, newest first.
    entries: rx.Var[Sequence[Any]]
    memory_id: rx.Var[str]
    # Which of "restore" and "erase" this person may do; both by default.
    actions: rx.Var[Any]

    on_restore: StringEvent
    on_erase: StringEvent


class MemoryUsages(Fallible, Loadable):
    """The answers that used one memory."""

    part_name = "usages"
    draw = staticmethod(_lone_usages)

    usages: rx.Var[Sequence[Any]]
    # The address of an answer, with `{response_id}` in it.
    usage_url: rx.Var[str]

    on_open_usage: StringEvent


memory_history = MemoryHistory.create
memory_usages = MemoryUsages.create
