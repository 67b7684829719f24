"""One memory's row, in every list that shows memories."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import (
    badge,
    button,
    el,
    flag,
    hidden_text,
    icon,
    icon_button,
    note,
    user_text,
)
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.overlays import menu, menu_item
from memory_manager_ui.kit.script import Model, Value, call, each, expression, imported, part, use, when
from memory_manager_ui.kit.surface import emit, label, props, slot
from memory_manager_ui.row.editor import editor
from memory_manager_ui.row.undo import undo_offer


@part
def clamped_text(text: Value, marked: Value, after: Value, name: Value) -> rx.Component:
    """Three lines of text, with `marked` highlighted, and "More" when there is more."""
    clamp = use("row/overflow.js", "useClamp", expression("[{}, {}, {}].join()", text, marked, after))
    toggle = expression('({} ? "less" : "more")', clamp.expanded)
    return el(
        ".mm-statement",
        el(
            "p.mm-text",
            text,
            when(marked, el("mark.mm-mark", marked), after),
            dir="auto",
            ref=clamp.ref,
            data_expanded=flag(clamp.expanded),
        ),
        when(
            clamp.expandable,
            button(
                label(toggle),
                variant="link",
                aria_label=label("about", action=label(toggle), text=name),
                aria_expanded=clamp.expanded,
                on_click=clamp.toggle,
            ),
        ),
    )


def _badge(item: Model) -> rx.Component:
    symbols = when(item.warns, icon("warning"), otherwise=when(item.pins, icon("pin")))
    return badge(symbols, user_text(item.text), tone=item.tone)


def facts(items: Value, *, choose_source: Value | None = None, plain: bool = False) -> rx.Component:
    """A source, a date and the like, with dots between them. `plain` ones are never a link."""

    def draw(fact: Model) -> rx.Component:
        words = user_text(fact.text)
        if choose_source is not None:
            # The row's menu does the same for the keyboard.
            choice = button(
                user_text(fact.text),
                variant="link",
                title=label("from_this_source"),
                tab_index=-1,
                on_click=call(choose_source, fact.source),
            )
            words = when(fact.source, choice, otherwise=words)
        link = when(fact.link, user_text(fact.text, "a.mm-link", spread=fact.link), otherwise=words)
        return el("span.mm-fact", words if plain else link)

    return el("span.mm-facts", each(items, draw))


@part
def usage_line(text: Value, response_id: Value, url: Value, open_view: Value) -> rx.Component:
    """When an answer used a memory; a link to that answer if there is a way to open it."""
    way = use("row/usage.js", "useUsageLink", response_id, url, open_view)
    in_place = when(way.button, button(text, variant="link", spread=way.button), otherwise=text)
    line = when(way.link, el("a.mm-link", text, spread=way.link), otherwise=in_place)
    return note("spark", line, tone="accent")


def _last_use(row: Model, entry: Model, controls: Model) -> rx.Component:
    open_view = expression("({} && {})", row.opens_answer, controls.open_view)
    return usage_line(
        text=row.last_used, response_id=row.response_id, url=entry.usage_url, open_view=open_view
    )


def old_value_note() -> rx.Component:
    return note("warning", label("used_old_value"), tone="attention")


def named_button(action: str, text: Value, **attributes: object) -> rx.Component:
    """A button whose accessible name is its visible label followed by the fact."""
    return button(label(action), aria_label=label("about", action=label(action), text=text), **attributes)  # type: ignore[arg-type]


def _icon_action(symbol: str, action: str, row: Model, **attributes: Value | str) -> rx.Component:
    name = label("about", action=label(action), text=row.name)
    return icon_button(symbol, name, hint=label(action), **attributes)


def _actions(row: Model, controls: Model) -> rx.Component:
    return el(
        ".mm-row-actions",
        when(
            row.can_edit,
            _icon_action("edit", "edit", row, data_mm_focus="", on_click=call(controls.start_edit, row.id)),
        ),
        when(row.can_delete, _icon_action("delete", "delete", row, on_click=call(controls.delete, row.data))),
        when(row.can_remove, _icon_action("close", "remove", row, on_click=emit("remove", row.id))),
    )


def _menu(row: Model, controls: Model) -> rx.Component:
    return menu(
        when(row.menu_pin, menu_item(row.menu_pin, on_click=call(controls.toggle_pin, row.data))),
        when(
            row.menu_history,
            menu_item(label("show_history"), on_click=call(controls.open_view, "history", row.id)),
        ),
        when(
            row.menu_usages, menu_item(label("usages"), on_click=call(controls.open_view, "usages", row.id))
        ),
        when(row.menu_details, menu_item(label("details"), on_click=call(controls.ask, "details", row.data))),
        when(
            row.menu_source,
            menu_item(label("from_this_source"), on_click=call(controls.choose_source, row.menu_source)),
        ),
        when(
            row.menu_open,
            menu_item(label("open_to_agents"), on_click=call(controls.open_to_agents, row.data)),
        ),
        when(row.has_row_menu, slot("row_menu", row.data)),
        name=label("about", action=label("row_menu"), text=row.name),
    )


def _buttons(entry: Model, row: Model, controls: Model) -> rx.Component:
    conflict = Model(entry.conflict)
    keep = call(controls.keep, row.id, conflict.drop_id)
    show_history = call(controls.open_view, "history", row.id)
    return el(
        ".mm-row-buttons",
        when(
            conflict.can_keep,
            named_button("keep_this", row.name, data_mm_next=conflict.drop_id, on_click=keep),
        ),
        when(
            row.can_keep_fading,
            named_button("keep_fading", row.name, on_click=call(controls.keep_fading, row.data)),
        ),
        when(
            row.can_restore,
            named_button("restore", row.name, data_mm_focus="", on_click=call(controls.restore, row.data)),
        ),
        when(
            row.can_erase,
            named_button("erase", row.name, variant="danger", on_click=call(controls.ask, "erase", row.data)),
        ),
        when(
            row.links_history, named_button("show_history", row.name, variant="link", on_click=show_history)
        ),
        when(
            row.can_save_quote,
            named_button("save_quote", row.name, on_click=call(controls.save_quote, row.data)),
        ),
        when(row.saved_as_memory, note("check", label("quote_saved"), tone="success")),
        when(
            row.can_forget,
            named_button("forget_quote", row.name, on_click=call(controls.delete, row.data)),
        ),
        when(entry.has_row_actions, slot("row_actions", row.data)),
    )


@part
def _statement(entry: Value, controls: Value) -> rx.Component:
    row, state, control = use("row/row.js", "useRow", entry), Model(entry), Model(controls)
    return rx.fragment(
        el(
            ".mm-row-head",
            clamped_text(text=row.before, marked=row.marked, after=row.after, name=row.name),
            _actions(row, control),
        ),
        el(
            ".mm-row-foot",
            el(
                ".mm-row-details",
                el(
                    ".mm-meta",
                    each(row.leading_badges, _badge),
                    when(state.has_row_badges, slot("row_badges", row.data)),
                    when(row.facts, facts(row.facts, choose_source=control.choose_source)),
                    each(row.trailing_badges, _badge),
                    when(state.saved, note("check", label("saved"), tone="success")),
                ),
                when(row.last_used, _last_use(row, state, control)),
                when(state.used_old_value, old_value_note()),
                when(row.change, note("warning", row.change, tone="attention")),
            ),
            when(
                row.score, el("span.mm-score", hidden_text(label("score_name"), " "), el("span", row.score))
            ),
            when(row.has_menu, el(".mm-row-actions", _menu(row, control))),
        ),
        _buttons(state, row, control),
    )


@part
def _selectable(entry: Value) -> rx.Component:
    """Its list handles the clicks and the keys."""
    row, state = use("row/row.js", "useRow", entry), Model(Model(entry).selection)
    box = el(
        "input",
        type="checkbox",
        checked=state.selected,
        disabled=state.disabled,
        aria_label=label("about", action=label("select"), text=row.name),
        data_mm_focus="",
        data_mm_stop="",
        on_change=expression("(() => null)"),
    )
    details = el(".mm-meta", each(row.leading_badges, _badge), when(row.facts, facts(row.facts, plain=True)))
    return el(
        ".mm-row.mm-selectable",
        el("label.mm-checkbox", box),
        el(".mm-statement", user_text(Model(row.data).text, "p.mm-text"), details),
        data_mm_key=row.id,
        data_state=imported("row/row.js", "selectionState", state),
    )


@part
def memory_row(entry: Value, controls: Value) -> rx.Component:
    state = Model(entry)
    plain = el(
        ".mm-row",
        when(
            state.editing,
            editor(entry=entry, controls=controls),
            otherwise=_statement(entry=entry, controls=controls),
        ),
        data_mm_key=state.key,
        data_kind=Model(state.row).kind,
        data_state=imported("row/row.js", "rowState", entry),
    )
    return when(
        state.deleted,
        undo_offer(entry=entry, controls=controls, toast=False),
        otherwise=when(state.selection, _selectable(entry=entry), otherwise=plain),
    )


def show_more(load: Value, last_key: Value) -> rx.Component:
    """The button under a list whose last row is `last_key`."""
    loading = props().loading_more
    text = when(loading, label("loading"), otherwise=label("load_more"))
    return button(text, aria_disabled=flag(loading), data_mm_more="", data_mm_next=last_key, on_click=load)


def memory_rows(entries: Value, controls: Value) -> rx.Component:
    return each(entries, lambda entry: grid_row(memory_row(entry=entry, controls=controls)))


def row_list(entries: Value, controls: Value, *, name: Value, **attributes: Any) -> rx.Component:
    """`attributes` are the `grid`'s."""
    return grid(memory_rows(entries, controls), name=name, **attributes)
