"""The bar over a list in selection mode, its questions, and the toasts that say what was done."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import button, el, field, flag, icon_button
from memory_manager_ui.kit.overlays import dialog
from memory_manager_ui.kit.script import Model, Value, as_var, call, each, equals, expression, part, use, when
from memory_manager_ui.kit.surface import DictEvent, StringEvent, Surface, label
from memory_manager_ui.row.editor import category_field


class Restoring(Surface):
    """What a list of deleted memories needs to act on many of them."""

    # What came of actions on many memories, oldest first. Each is a toast.
    batches: rx.Var[Sequence[Any]]

    on_restore_many: DictEvent
    on_erase_many: DictEvent
    on_batch_expired: StringEvent


def _variant(risky: Value, otherwise: str) -> Value:
    return expression('({} ? "danger" : {})', risky, otherwise)


def selection_bar(selection: Model) -> rx.Component:
    def action(one: Model) -> rx.Component:
        return button(
            one.name,
            data_variant=_variant(one.is_risky, "default"),
            aria_disabled=flag(selection.is_empty),
            on_click=call(selection.ask, one.key),
        )

    page = el("input", type="checkbox", aria_label=label("select_shown"), spread=selection.page)
    bar = el(
        ".mm-selection",
        el(
            ".mm-selection-head",
            el("label.mm-checkbox", page, el("span", selection.summary)),
            when(selection.more, button(selection.more, variant="link", on_click=selection.toggle_all)),
            icon_button("close", label("select_done"), on_click=selection.stop),
        ),
        el(".mm-row-buttons", each(selection.actions, action)),
        ref=selection.bar,
        role="group",
        aria_label=label("selection"),
    )
    return when(selection.is_on, bar)


@part
def _question(question: Value) -> rx.Component:
    asked, answer = Model(question), use("selection/question.js", "useAnswer", question)
    formats = each(answer.formats, lambda kind: el("option", label(kind.label), value=kind.key))
    form = el(
        "form.mm-editor",
        when(equals(asked.action, "categorize"), category_field(value=answer.input, problem=answer.problem)),
        when(
            equals(asked.action, "export"),
            field(label("export_format"), el("select.mm-input", formats, spread=answer.input)),
        ),
        el(
            ".mm-buttons",
            button(label("cancel"), data_mm_focus="", on_click=asked.close),
            button(
                asked.verb,
                type="submit",
                data_variant=_variant(asked.is_risky, "primary"),
                data_filled="",
                aria_disabled=flag(answer.is_blank),
            ),
        ),
        on_submit=answer.submit,
    )
    return dialog(form, title=asked.title, description=asked.description, on_close=asked.close, alert=True)


def selection_question(selection: Model) -> rx.Component:
    return when(selection.question, _question(question=selection.question))


@part
def batch_toast(toast: Value) -> rx.Component:
    batch = Model(toast)
    timer = use("row/timer.js", "useDismissal", batch.seconds, batch.expire)
    name = label("about", action=label("undo"), text=batch.text)
    return el(
        ".mm-undo.mm-toast",
        el(".mm-undo-text", batch.text),
        when(batch.can_undo, button(label("undo"), aria_label=name, data_mm_focus="", on_click=batch.undo)),
        ref=as_var(timer),
        tab_index=-1,
        data_mm_key=batch.key,
    )


def batch_toasts(toasts: Value) -> rx.Component:
    return each(toasts, lambda toast: batch_toast(toast=toast))
