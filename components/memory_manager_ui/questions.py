"""The dialogs that a row or the panel opens: three confirmations, and a memory's category and expiry."""

import reflex as rx

from memory_manager_ui.editor import category_and_expiry
from memory_manager_ui.kit import Model, Value, button, dialog, el, equals, expression, label, part, use, when


@part
def _confirmation(question: Value, controls: Value) -> rx.Component:
    asked, control = Model(question), Model(controls)

    def wording(suffix: str) -> Value:
        return label(expression("({} + {})", asked.kind, suffix), count=asked.count)

    return dialog(
        el(
            ".mm-buttons",
            button(label("cancel"), data_mm_focus="", on_click=control.dismiss),
            button(wording("_confirm"), variant="danger", data_filled="", on_click=control.confirm),
        ),
        title=wording("_title"),
        description=expression('[{}, {}].filter(Boolean).join(" ")', wording("_description"), asked.way_back),
        quote=asked.name,
        on_close=control.dismiss,
        alert=True,
    )


@part
def _details(question: Value, controls: Value) -> rx.Component:
    asked, control = Model(question), Model(controls)
    draft = use("browser/details.js", "useDetails", asked.row, controls)
    return dialog(
        el(
            "form.mm-editor",
            category_and_expiry(category=draft.category, expiry=draft.expiry),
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
