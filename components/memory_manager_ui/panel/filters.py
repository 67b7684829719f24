"""The panel's search field, its category chips, and the filters that fold away."""

import reflex as rx

from memory_manager_ui.kit.elements import el, field, icon, icon_button, user_text
from memory_manager_ui.kit.script import Model, Value, call, each, expression, part, use, when
from memory_manager_ui.kit.surface import label


@part
def search_field(name: Value, query: Value, clears: Value, report: Value) -> rx.Component:
    search = use("panel/search-field.js", "useSearchField", query, clears, report)
    return el(
        ".mm-search",
        icon("search"),
        el(
            "input.mm-input",
            type="search",
            role="searchbox",
            auto_complete="off",
            spell_check=False,
            aria_label=name,
            placeholder=name,
            spread=search.input,
        ),
        # Escape does the same for the keyboard.
        when(search.draft, icon_button("close", label("clear_search"), tab_index=-1, on_click=search.clear)),
    )


@part
def _chips(chips: Value, choose: Value) -> rx.Component:
    def draw(chip: Model) -> rx.Component:
        return el(
            "button.mm-chip",
            when(chip.name, user_text(chip.name), otherwise=el("span", label("all"))),
            " ",
            el("span.mm-chip-count", label("number", count=chip.count)),
            type="button",
            aria_pressed=chip.pressed,
            on_click=call(choose, chip.name),
        )

    return el(".mm-chip-group", each(chips, draw), role="group", aria_label=label("categories"))


def _select(name: str, options: Value, value: Value, change: Value) -> rx.Component:
    control = el(
        "select.mm-input",
        el("option", label(f"any_{name}"), value=""),
        each(options, lambda option: user_text(option.name, "option", value=option.key)),
        value=expression('({} ?? "")', value),
        on_change=change,
    )
    return when(options, field(label(f"{name}_filter"), control))


def _chosen(words: rx.Component, name: Value, remove: Value) -> rx.Component:
    """A folded filter that is on."""
    return el(
        "button.mm-chip.mm-chip-chosen",
        words,
        icon("close"),
        type="button",
        aria_label=label("remove_filter", name=name),
        data_mm_next="filters",
        on_click=remove,
    )


def _fold(panel: Model) -> rx.Component:
    change = Model(panel.set)
    source = label("source_named", name=panel.source)
    sort = label("sort_order", form=panel.sort)
    toggle = el(
        "button.mm-chip.mm-chip-fold",
        label("more_filters"),
        icon("chevron"),
        type="button",
        aria_expanded=panel.is_unfolded,
        data_mm_home="filters",
        on_click=change.fold,
    )
    chosen = rx.fragment(
        when(panel.source, _chosen(el("span", source), source, call(change.choose_source, None))),
        when(panel.unused, _chosen(el("span", label("unused")), label("unused"), change.unused)),
        when(panel.sort, _chosen(el("span", sort), sort, change.unsort)),
    )
    return rx.fragment(when(panel.can_unfold, toggle), when(panel.is_unfolded, otherwise=chosen))


def _unfolded(panel: Model) -> rx.Component:
    change = Model(panel.set)
    unused = el("input", type="checkbox", checked=panel.unused, on_change=change.unused)
    return el(
        ".mm-fields.mm-filters",
        _select("source", panel.sources, panel.source, change.source),
        _select("sort", panel.sorts, panel.sort, change.sort),
        when(panel.offers_unused, el("label.mm-checkbox", unused, el("span", label("unused")))),
    )


def filters(panel: Model) -> rx.Component:
    change = Model(panel.set)
    return rx.fragment(
        search_field(name=label("search"), query=panel.query, clears=panel.clears, report=change.query),
        el(
            ".mm-fields.mm-filters",
            _select("scope", panel.scopes, panel.scope, change.scope),
            _select("agent", panel.agents, panel.agent, change.agent),
        ),
        el(".mm-chips", when(panel.chips, _chips(chips=panel.chips, choose=change.category)), _fold(panel)),
        when(panel.is_unfolded, _unfolded(panel)),
    )
