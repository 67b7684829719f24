"""Menus and modal dialogs."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import button, el, icon, user_text
from memory_manager_ui.kit.script import Model, Value, part, use, when
from memory_manager_ui.kit.surface import label


@part
def menu(children: rx.Var[rx.Component], name: Value) -> rx.Component:
    """A button called `name` that opens a menu of `menu_item`s."""
    state = use("kit/menu.js", "useMenu")
    return rx.fragment(
        el(
            "button.mm-icon-button.mm-menu-button",
            icon("more"),
            type="button",
            aria_label=name,
            spread=state.trigger,
        ),
        when(state.is_open, el(".mm-menu", children, spread=state.menu)),
    )


def menu_item(*children: Any, danger: bool = False, **attributes: Any) -> rx.Component:
    """An entry for the `menu` and `row_menu` slots."""
    tone = "danger" if danger else None
    return el(
        "button.mm-menu-item",
        *children,
        type="button",
        role="menuitem",
        tab_index=-1,
        data_tone=tone,
        **attributes,
    )


@part
def _dialog(
    children: rx.Var[rx.Component], title: Value, description: Value, quote: Value, role: Value, close: Value
) -> rx.Component:
    modal = use("kit/dialog.js", "useModal", close)
    return el(
        "dialog.mm-dialog",
        el("h2.mm-dialog-title", title, id=modal.title_id),
        el(
            ".mm-dialog-description",
            when(quote, user_text(el("span", quote, id=modal.quote_id), "blockquote.mm-quote")),
            when(description, el("p", description, id=modal.body_id)),
        ),
        children,
        el(".mm-visually-hidden", aria_live="polite", data_mm_live=""),
        role=role,
        spread=modal.dialog,
    )


def dialog(
    *children: Any,
    title: Value,
    on_close: Value,
    description: Value | str = "",
    quote: Value | str = "",
    alert: bool = False,
) -> rx.Component:
    """A modal dialog, open for as long as it is drawn. It opens on the child marked `data_mm_focus=""`."""
    role = "alertdialog" if alert else "dialog"
    return _dialog(*children, title=title, description=description, quote=quote, role=role, close=on_close)


def confirmation(action: Value, *, on_confirm: Value, on_close: Value, **wording: Any) -> rx.Component:
    """Asks before a risky `action`, and opens on Cancel. `wording` is the `dialog`'s."""
    buttons = el(
        ".mm-buttons",
        button(label("cancel"), data_mm_focus="", on_click=on_close),
        button(action, variant="danger", data_filled="", on_click=on_confirm),
    )
    return dialog(buttons, on_close=on_close, alert=True, **wording)


def disclosure() -> Model:
    """`is_open`, `subject`, `open(subject)` and `close()`, held in the browser; one per `part`."""
    return use("kit/dialog.js", "useDisclosure")
