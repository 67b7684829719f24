"""The way back from a deletion: a row in the list, or a toast."""

import reflex as rx

from memory_manager_ui.kit.elements import button, el, user_text
from memory_manager_ui.kit.script import Model, Value, as_var, call, each, expression, part, use
from memory_manager_ui.kit.surface import label


@part
def undo_offer(entry: Value, controls: Value, toast: Value) -> rx.Component:
    deleted, control = Model(entry), Model(controls)
    timer = use("row/timer.js", "useDismissal", deleted.seconds, call(control.expire, deleted.key))
    return el(
        "div",
        el(
            ".mm-undo-text",
            el("span", label(deleted.wording)),
            " ",
            user_text(deleted.name, "span.mm-undo-fact"),
        ),
        button(
            label("undo"),
            aria_label=label("about", action=label("undo"), text=deleted.name),
            data_mm_focus="",
            data_mm_stop="",
            on_click=call(control.undo, deleted.key),
        ),
        class_name=expression('({} ? "mm-undo mm-toast" : "mm-undo")', toast),
        ref=as_var(timer),
        spread=deleted.room,
        data_mm_key=deleted.key,
        data_state="deleted",
    )


def toasts(model: Model, *others: rx.Component) -> rx.Component:
    offers = each(model.toasts, lambda toast: undo_offer(entry=toast, controls=model.controls, toast=True))
    return el(".mm-toasts", offers, *others)
