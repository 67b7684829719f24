"""The dialogs that a row or the panel opens: three confirmations, and a memory's category and expiry."""

import reflex as rx

from memory_manager_ui.kit.elements import button, el
from memory_manager_ui.kit.overlays import confirmation, dialog
from memory_manager_ui.kit.script import Model, Value, equals, expression, part, use, when
from memory_manager_ui.kit.surface import label
from memory_manager_ui.row.editor import category_and_expiry


@part
def _confirmation(question: Value, controls: Value) -> rx.Component:
    asked, control = Model(question), Model(controls)

    def wording(suffix: str) -> Value:
        return label(expression("({} + {})", asked.kind, suffix))

    return confirmation(
        wording("_confirm"),
        title=expression("({} ?? {})", asked.title, wording("_title")),
        description=expression("({} ?? {})", asked.description, wording("_description")),
        quote=asked.name,
        on_close=control.dismiss,
        on_confirm=control.confirm,
    )


@part
def _details(question: Value, controls: Value) -> rx.Component:
    asked, control = Model(question), Model(controls)
    draft = use("row/details.js", "useDetails", asked.row, controls)
    return dialog(
        el(
            "form.mm-editor",
            category_and_expiry(draft, draft.problem),
            when(
                Model(draft.expiry).value,
                button(label("clear_expiry"), variant="link", on_click=draft.clear_expiry),
            ),
            el(
                ".mm-buttons",
                button(label("cancel"), on_click=control.dismiss),
                button(label("save"), variant="primary", type="submit"),
            ),
            on_submit=draft.submit,
        ),
        title=label("details"),
        quote=asked.name,
        on_close=control.dismiss,
    )


def open_question(model: Model) -> rx.Component:
    """The dialog that `model` is asking, if any."""
    asking = {"question": model.question, "controls": model.controls}
    is_details = equals(Model(model.question).kind, "details")
    return when(model.question, when(is_details, _details(**asking), otherwise=_confirmation(**asking)))
