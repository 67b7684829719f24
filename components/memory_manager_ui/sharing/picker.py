"""The audience picker, with the readers that a choice would bring and all that they would see."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import (
    announced,
    badge,
    button,
    el,
    flag,
    hidden_text,
    icon,
    note,
    user_text,
)
from memory_manager_ui.kit.script import Model, Value, each, expression, part, use, when
from memory_manager_ui.kit.surface import label


def reach_badge(reach: Value) -> rx.Component:
    """An audience and its reader count; brass, with an icon, when it is wide."""
    model = Model(reach)
    wide = when(model.wide, icon("warning"), hidden_text(label("share_wide_badge"), " "))
    return badge(wide, el("span", model.text), tone=model.tone)


@part
def readers_of(choice: Value) -> rx.Component:
    readers = use("sharing/picker.js", "useReaders", choice)
    toggle = when(readers.expanded, label("share_fewer"), otherwise=label("share_all", count=readers.count))
    return when(
        readers.names,
        el(
            ".mm-readers",
            el("span", label("share_readers", count=readers.count), aria_hidden=True),
            el(
                "ul",
                each(readers.names, lambda reader: el("li", user_text(reader.name))),
                role="list",
                aria_label=label("share_readers", count=readers.count),
                tab_index=expression("({} ? 0 : undefined)", readers.expanded),
                data_expanded=flag(readers.expanded),
            ),
            when(
                readers.can_expand,
                button(toggle, variant="link", aria_expanded=readers.expanded, on_click=readers.toggle),
            ),
        ),
    )


def _tickbox(choice: Model, title: Value, *parts: Any) -> rx.Component:
    return el(
        "label.mm-source-choice", el("input", spread=choice.input), el("span", el("span", title), *parts)
    )


def source_choice(choice: Value) -> rx.Component:
    """The link is spelled out and not clickable: its address is what the person is deciding about."""
    source = Model(choice)
    name = when(source.name, " ", user_text(source.name, "span.mm-source-part"))
    url = when(source.url, " ", el("span.mm-source-part", el("bdi", source.url, dir="auto")))
    return when(choice, _tickbox(source, label("share_source"), name, url))


def all_that_is_shared(disclosed: Value) -> rx.Component:
    """`disclosed` comes from `useDisclosed`."""
    shared = Model(disclosed)
    category = Model(shared.category)
    moves = el("span.mm-hint", label("share_category_moves", name=category.fallback))
    return when(
        disclosed,
        when(
            shared.category,
            _tickbox(
                category,
                label("share_category"),
                " ",
                user_text(category.name, "span.mm-source-part"),
                when(category.keep, otherwise=rx.fragment(" ", moves)),
            ),
        ),
        source_choice(shared.source),
        el(
            ".mm-meta.mm-disclosed",
            el("span", label("share_also_seen")),
            each(shared.details, lambda detail: badge(detail.text)),
        ),
    )


@part
def spoken_warning(text: Value) -> rx.Component:
    return note("warning", announced(text), tone="attention")


def _choice(choice: Model) -> rx.Component:
    return el(
        "label.mm-chip.mm-audience",
        el("input", spread=choice.input),
        when(choice.wide, icon("warning")),
        el("span", choice.name),
        el("span.mm-chip-count", label("number", count=choice.count)),
        data_state=expression('({} ? "checked" : "unchecked")', choice.checked),
        data_wide=flag(choice.wide),
    )


def _first_step(form: Model, submit: Any, leave: rx.Component) -> rx.Component:
    return rx.fragment(
        el(".mm-chips", each(form.choices, _choice), role="radiogroup", aria_label=label("share_picker")),
        when(
            form.shared, readers_of(choice=form.chosen), otherwise=el(".mm-readers", label("share_private"))
        ),
        when(form.warning, spoken_warning(text=form.warning)),
        when(form.loss, spoken_warning(text=form.loss)),
        all_that_is_shared(form.disclosed),
        el(
            ".mm-buttons",
            leave,
            button(
                when(form.needs_second_step, label("share_continue"), otherwise=submit),
                variant="primary",
                type="submit",
                aria_disabled=flag(form.blocked),
            ),
        ),
    )


def _second_step(form: Model) -> rx.Component:
    return el(
        ".mm-second-step",
        note("warning", el("strong", label("share_org_title")), tone="attention"),
        el("p", label("share_org_description", count=form.count)),
        el(
            ".mm-buttons",
            button(label("share_back"), data_mm_focus="", on_click=form.back),
            button(
                label("share_with_readers", count=form.count),
                variant="primary",
                type="submit",
                aria_disabled=flag(form.blocked),
                on_click=form.refuse_double_click,
            ),
        ),
        role="group",
        aria_label=expression(
            '[{}, {}].join(" ")', label("share_org_title"), label("share_org_description", count=form.count)
        ),
    )


def audience_form(form: Model, *, submit: Any, leave: rx.Component) -> rx.Component:
    """`form` comes from `useAudienceForm`. `submit` is its button's words, and `leave` the way out."""
    steps = when(form.confirming, _second_step(form), otherwise=_first_step(form, submit, leave))
    return el("form.mm-share-form", steps, spread=form.form)
