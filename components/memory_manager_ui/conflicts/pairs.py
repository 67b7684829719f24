"""Two memories that disagree, and `memory_conflicts`, which lists such pairs alone."""

from collections.abc import Sequence
from typing import Any, TypedDict

import reflex as rx

from memory_manager_ui.kit.elements import button, el, note
from memory_manager_ui.kit.failure import action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.script import Model, Value, call, each, part, use, when
from memory_manager_ui.kit.states import placeholder, when_ready
from memory_manager_ui.kit.surface import TwoStringEvent, label
from memory_manager_ui.row.editable import EditableList
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import memory_rows, row_list
from memory_manager_ui.row.types import MemoryRow
from memory_manager_ui.row.undo import toasts


class Conflict(TypedDict, total=False):
    first: MemoryRow | str
    second: MemoryRow | str
    can_keep_first: bool
    can_keep_second: bool
    can_keep_both: bool


def conflict_pair(pair: Model, controls: Value) -> rx.Component:
    keep_both = button(
        label("keep_both"),
        variant="link",
        data_mm_next=pair.next_key,
        data_mm_stop="",
        on_click=call(Model(controls).keep_both, pair.first_id, pair.second_id),
    )
    both = el(
        ".mm-conflict",
        note("warning", label("conflict"), tone="attention"),
        grid(
            memory_rows(pair.sides, controls),
            when(pair.can_keep_both, grid_row(el(".mm-keep-both", keep_both))),
            name=label("conflict"),
            card=False,
        ),
        spread=pair.group,
    )
    return when(
        pair.settled, row_list(pair.settled, controls, name=label("title"), card=False), otherwise=both
    )


@part
def _conflicts() -> rx.Component:
    shown = use("conflicts/pairs.js", "useConflicts")
    pairs = el(
        ".mm-card.mm-results",
        when(shown.leftovers, row_list(shown.leftovers, shown.controls, name=label("title"), card=False)),
        each(shown.pairs, lambda pair: conflict_pair(pair, shown.controls)),
        data_mm_lists="",
    )
    content = when(shown.is_empty, placeholder(label("conflicts_empty")), otherwise=pairs)
    return el(
        ".mm-stack",
        action_notice(),
        when_ready(content),
        toasts(shown),
        open_question(shown),
    )


class MemoryConflicts(EditableList):
    """The memories that disagree, for the person to keep one or both."""

    part_name = "conflicts"
    draw = staticmethod(_conflicts)

    # `Conflict` pairs, whose sides are rows.
    conflicts: rx.Var[Sequence[Any]]

    on_keep: TwoStringEvent
    on_keep_both: TwoStringEvent


memory_conflicts = MemoryConflicts.create
