"""Recently deleted, in the manager and alone."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import button, el
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.script import Model, Value, call, expression, part, use, when
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import Event, StringEvent, emit, label, props, wired
from memory_manager_ui.panel.filters import search_field
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import row_list, show_more
from memory_manager_ui.selection.selection import Restoring, batch_toasts, selection_bar, selection_question


def _tools(deleted: Model) -> rx.Component:
    selection = Model(deleted.selection)
    return el(
        ".mm-deleted-tools",
        el("span.mm-count", deleted.count),
        el(
            ".mm-row-buttons",
            when(deleted.can_select, button(label("select"), data_mm_select="", on_click=selection.start)),
            when(
                deleted.can_restore_all,
                button(label("restore_all"), on_click=call(selection.ask_of_all, "restore")),
            ),
            when(
                deleted.can_erase_all,
                button(label("erase_all"), variant="danger", on_click=call(selection.ask_of_all, "erase")),
            ),
        ),
    )


@part
def deleted_view(model: Value, controls: Value) -> rx.Component:
    deleted = Model(model)
    selection = Model(deleted.selection)
    search = search_field(name=label("search_deleted"), query=deleted.query, clears=0, report=deleted.search)
    listed = row_list(
        deleted.entries,
        controls,
        name=label("recently_deleted"),
        spread=selection.list,
    )
    return rx.fragment(
        when(deleted.has_search, search),
        when(selection.is_on, selection_bar(selection), otherwise=when(deleted.entries, _tools(deleted))),
        when(deleted.entries, listed, otherwise=placeholder(deleted.empty_text)),
        selection_question(selection),
    )


@part
def _lone_deleted() -> rx.Component:
    given, alone = props(), use("history/views.js", "useLoneDeleted")
    more = show_more(emit("load_more"), expression("{}?.at(-1)?.id", given.memories))
    has_more = expression("({} && {})", given.has_more, wired("load_more"))
    return el(
        ".mm-stack",
        action_notice(),
        when_ready(
            deleted_view(model=alone.deleted, controls=alone.controls), when(has_more, el(".mm-pager", more))
        ),
        el(".mm-toasts", batch_toasts(alone.batches)),
        open_question(alone),
        ref=alone.ref,
    )


class DeletedMemories(Restoring, Fallible, Loadable):
    """Recently deleted memories, with Restore and Erase."""

    part_name = "deleted"
    draw = staticmethod(_lone_deleted)

    memories: rx.Var[Sequence[Any]]
    query: rx.Var[str]
    # How many match. With it the parent searches; without it the component does.
    total: rx.Var[int]
    has_more: rx.Var[bool]

    on_query_change: StringEvent
    on_load_more: Event
    on_restore: StringEvent
    on_erase: StringEvent
    on_show_history: StringEvent


deleted_memories = DeletedMemories.create
