"""The markup of `memory_manager`."""

import reflex as rx

from memory_manager_ui.conflicts.pairs import conflict_pair
from memory_manager_ui.history.deleted import deleted_view
from memory_manager_ui.history.views import history_view, usages_view
from memory_manager_ui.kit.elements import button, el, heading, icon, icon_button, notice, user_text
from memory_manager_ui.kit.failure import action_notice
from memory_manager_ui.kit.overlays import menu, menu_item
from memory_manager_ui.kit.script import Model, call, each, equals, expression, part, use, when
from memory_manager_ui.kit.states import by_status, placeholder, when_ready
from memory_manager_ui.kit.surface import emit, label, props, slot, wired
from memory_manager_ui.panel.filters import filters
from memory_manager_ui.row.questions import open_question
from memory_manager_ui.row.row import memory_row, row_list, show_more
from memory_manager_ui.row.types import NEW_MEMORY
from memory_manager_ui.row.undo import toasts
from memory_manager_ui.selection.selection import batch_toasts, selection_bar, selection_question


def _menu(panel: Model) -> rx.Component:
    control, paused = Model(panel.controls), props().paused
    pause = menu_item(
        when(paused, label("resume"), otherwise=label("pause")),
        on_click=emit("pause_change", expression("!{}", paused)),
    )
    selection = Model(panel.selection)
    return menu(
        each(
            panel.menu_entries,
            lambda view: menu_item(view.title, on_click=call(control.open_view, view.key, "")),
        ),
        slot("menu"),
        when(selection.is_offered, menu_item(label("select_memories"), on_click=selection.start)),
        when(wired("pause_change"), pause),
        when(
            panel.can_clear,
            menu_item(label("clear_all"), danger=True, on_click=call(control.ask, "clear_all")),
        ),
        name=label("panel_menu"),
    )


def _header(panel: Model) -> rx.Component:
    ready = equals(panel.status, "ready")
    add = button(
        icon("plus"),
        label("add"),
        aria_label=label("add_name"),
        data_mm_home=NEW_MEMORY,
        on_click=call(Model(panel.controls).start_edit, NEW_MEMORY),
    )
    return el(
        ".mm-header",
        el(
            ".mm-header-text",
            heading(label("title"), panel.level, ".mm-title", id=panel.title_id),
            when(ready, el("span.mm-count", label("count", count=panel.total))),
        ),
        when(ready, when(wired("add"), add)),
        when(panel.has_menu, _menu(panel)),
    )


def _notices(panel: Model) -> rx.Component:
    resume = when(wired("pause_change"), button(label("resume"), on_click=emit("pause_change", False)))
    return rx.fragment(
        when(props().paused, notice("pause", label("paused_notice"), resume, tone="attention")),
        when(props().keyword_only, notice("info", label("keyword_only"))),
        action_notice(),
        slot("notice"),
    )


def _group(group: Model, panel: Model) -> rx.Component:
    title = rx.fragment(user_text(group.name), " ", el("span.mm-count", label("number", count=group.count)))
    of_category = label("about", action=label("title"), text=group.name)
    name = expression("({} ? {} : {})", group.name, of_category, label("title"))
    return rx.fragment(
        when(group.name, heading(title, panel.sublevel, ".mm-group-title")),
        row_list(
            group.entries,
            panel.controls,
            name=name,
            card=False,
        ),
    )


def _pager(panel: Model) -> rx.Component:
    shown = el("span.mm-count", label("showing", shown=panel.shown_count, count=panel.total))
    return el(".mm-pager", shown, show_more(panel.load_more, panel.last_key))


def _results(panel: Model) -> rx.Component:
    clear = button(label("clear_filters"), on_click=Model(panel.set).clear)
    selection = Model(panel.selection)
    way_back = button(
        label("recently_deleted"), on_click=call(Model(panel.controls).open_view, "deleted", "")
    )
    empty = placeholder(
        label("empty"), el("p", label("empty_description")), when(panel.links_deleted, way_back)
    )
    return rx.fragment(
        selection_bar(selection),
        selection_question(selection),
        when(panel.adding, el(".mm-card", memory_row(entry=panel.adding, controls=panel.controls))),
        when(equals(panel.state, "empty"), empty),
        when(equals(panel.state, "no-matches"), placeholder(label("no_matches"), clear)),
        el(
            ".mm-card.mm-results",
            each(panel.conflicts, lambda pair: conflict_pair(pair, panel.controls)),
            each(panel.groups, lambda group: _group(group, panel)),
            spread=selection.list,
            data_mm_lists="",
        ),
        when(panel.has_more, _pager(panel)),
        when(
            panel.related,
            heading(label("related"), panel.sublevel),
            row_list(panel.related, panel.controls, name=label("related")),
        ),
    )


def _list_view(panel: Model) -> rx.Component:
    return rx.fragment(
        _header(panel),
        when(expression("({} !== {})", panel.status, "signed_out"), _notices(panel), filters(panel)),
        when_ready(_results(panel)),
    )


def _other_view(panel: Model) -> rx.Component:
    given, open_view = props(), Model(panel.controls).open_view
    built_in = {
        "history": history_view(
            entries=given.history,
            memory_id=panel.view_id,
            actions=given.history_actions,
            controls=panel.controls,
        ),
        "usages": usages_view(
            usages=given.usages, open_view=expression("({} && {})", panel.opens_answer, open_view)
        ),
        "deleted": deleted_view(model=panel.deleted, controls=panel.controls),
    }
    return rx.fragment(
        el(
            ".mm-header",
            el(".mm-header-text", heading(panel.view_title, panel.level, ".mm-title", id=panel.title_id)),
            # Drawn first. Orca moves silently to whatever is first in a new view, and would not speak it.
            icon_button(
                "back",
                panel.back_label,
                data_mm_back="",
                aria_describedby=panel.title_id,
                on_click=panel.back,
            ),
        ),
        when(panel.view_subject, user_text(panel.view_subject, "blockquote.mm-quote")),
        action_notice(),
        by_status(
            given.view_status,
            *(when(equals(panel.view_name, name), view) for name, view in built_in.items()),
            when(
                panel.has_more_deleted,
                el(".mm-pager", show_more(panel.request_more, panel.last_deleted_key)),
            ),
            slot(panel.view_slot),
            retry=call(open_view, panel.view_name, panel.view_id),
        ),
    )


@part
def manager_panel() -> rx.Component:
    panel = use("panel/panel.js", "usePanel")
    return el(
        ".mm-stack.mm-panel",
        when(panel.is_list, _list_view(panel), otherwise=_other_view(panel)),
        toasts(panel, batch_toasts(panel.batches)),
        open_question(panel),
        ref=panel.ref,
        role="group",
        aria_labelledby=panel.title_id,
        data_state=panel.state,
    )
