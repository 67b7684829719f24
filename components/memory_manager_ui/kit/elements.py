"""Plain elements in the package's look."""

from typing import Any

import reflex as rx
from reflex_components_core.el.element import Element

from memory_manager_ui.kit.script import Value, as_var, expression, use

_ICONS = {
    "arrow": "M3 8h10M9 4l4 4-4 4",
    "back": "M9.5 3.5 5 8l4.5 4.5",
    "check": "m3 8.5 3.25 3.25L13 4.5",
    "chevron": "m4 6 4 4 4-4",
    "close": "m3.5 3.5 9 9m0-9-9 9",
    "delete": "M2.5 4.25h11M6 4V2.25h4V4M3.75 4.5l.65 9.25h7.2l.65-9.25",
    "edit": "m2.5 13.5.7-3.2L11 2.5 13.5 5l-7.8 7.8z",
    "info": "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5M8 7.5V11m0-6v.1",
    "more": "M3 8h.01M8 8h.01M13 8h.01",
    "pause": "M5.5 3.5v9m5-9v9",
    "pin": "M5.5 2.25h5M6.25 2.5v4L4 9.75h8L9.75 6.5v-4M8 10v3.75",
    "plus": "M8 3v10M3 8h10",
    "search": "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5m3.5 8.25 3.25 3.25",
    "spark": "M8 3c.5 3 2 4.5 5 5-3 .5-4.5 2-5 5-.5-3-2-4.5-5-5 3-.5 4.5-2 5-5",
    "undo": "M5.5 3 2.75 5.75 5.5 8.5M3 5.75h6.25a3.625 3.625 0 0 1 0 7.25H6",
    "warning": "M8 2.25 14.25 13.25H1.75zM8 6.5v3m0 1.9v.1",
}


class _Tag(Element):
    tag = "div"


def el(selector: str, *children: Any, spread: Value | None = None, **attributes: Any) -> rx.Component:
    """An element from `"tag.class.class"`. `spread` adds an object of further attributes.

    A handler is a browser function (`call`, `emit`) or an ordinary Reflex event.
    """
    tag, *classes = selector.split(".")
    events = {
        name: attributes.pop(name)
        for name, value in list(attributes.items())
        if name.startswith("on_") and not isinstance(value, rx.Var)
    }
    raw = {
        name.replace("_", "-") if name.startswith(("aria_", "data_")) else name: value
        for name, value in attributes.items()
        if value is not None
    }
    element = _Tag.create(
        *children,
        class_name=" ".join(classes) or None,
        custom_attrs=raw,
        special_props=[] if spread is None else [spread],
        **events,
    )
    element.tag = tag or "div"
    return element


def flag(condition: object) -> Value:
    """An attribute's value that is absent unless `condition` holds."""
    return expression("({} ? true : undefined)", condition)


def icon(name: str) -> rx.Component:
    return el(
        "svg.mm-icon", el("path", d=_ICONS[name]), view_box="0 0 16 16", aria_hidden=True, data_icon=name
    )


def user_text(text: Any, selector: str = "span", **attributes: Any) -> rx.Component:
    """Words that come from people, not from `Labels`. They take their own direction."""
    return el(selector, text, dir="auto", **attributes)


def hidden_text(*children: Any) -> rx.Component:
    """Text for screen readers only."""
    return el("span.mm-visually-hidden", *children)


def heading(text: Any, level: object = 3, selector: str = ".mm-heading", **attributes: Any) -> rx.Component:
    return el(selector, text, role="heading", aria_level=as_var(level), **attributes)


def button(*children: Any, variant: str = "default", **attributes: Any) -> rx.Component:
    """`variant` is default, primary, danger or link."""
    return el("button.mm-button", *children, **{"type": "button", "data_variant": variant, **attributes})


def icon_button(name: str, label: Value, *, hint: Value | None = None, **attributes: Any) -> rx.Component:
    """`label` is the accessible name and `hint` the shorter tooltip."""
    title = label if hint is None else hint
    return el("button.mm-icon-button", icon(name), type="button", aria_label=label, title=title, **attributes)


def badge(*children: Any, tone: str | Value = "neutral", **attributes: Any) -> rx.Component:
    """`tone` is neutral, outline, info, accent or attention."""
    return el("span.mm-badge", *children, data_tone=tone, **attributes)


def note(symbol: str, *children: Any, tone: str, **attributes: Any) -> rx.Component:
    """A line with an icon. `tone` is neutral, accent, attention, danger or success."""
    return el(".mm-note", icon(symbol), el("span", *children), data_tone=tone, **attributes)


def notice(symbol: str, text: Any, *actions: Any, tone: str = "neutral", **attributes: Any) -> rx.Component:
    """A boxed message with optional buttons."""
    return el(".mm-notice", note(symbol, text, tone=tone), *actions, data_tone=tone, **attributes)


def field(name: Any, control: rx.Component) -> rx.Component:
    """A control under its visible label."""
    return el("label.mm-field", el("span", name), control)


def checkbox(name: Any, hint: Any, **attributes: Any) -> rx.Component:
    """`attributes` go to the input."""
    words = el("span", name, " ", el("span.mm-hint", hint))
    return el("label.mm-checkbox", el("input", type="checkbox", **attributes), words)


def announced(text: Value) -> Value:
    """`text`, also spoken when the enclosing `part` appears and whenever it changes."""
    return as_var(use("kit/changes.js", "useAnnounced", text))
