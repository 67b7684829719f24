"""What a list shows when it has no rows to show."""

from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import announced, button, el, hidden_text, note
from memory_manager_ui.kit.script import Value, equals, expression, part, when
from memory_manager_ui.kit.surface import Event, Surface, emit, label, props, wired


def placeholder(title: Any, *children: Any) -> rx.Component:
    return el(".mm-card.mm-placeholder", el(".mm-placeholder-title", title), *children)


@part
def skeleton() -> rx.Component:
    rows = (
        el(".mm-skeleton-row", el(".mm-skeleton"), el(".mm-skeleton"), aria_hidden=True) for _ in range(3)
    )
    return el(".mm-card.mm-skeletons", hidden_text(label("loading")), *rows, aria_busy=True)


@part
def _failure(retry: Value, can_retry: Value) -> rx.Component:
    return placeholder(
        note("warning", announced(label("load_failed")), tone="danger"),
        when(can_retry, button(label("retry"), on_click=retry)),
    )


def by_status(status: Value, *ready: Any, retry: Value, can_retry: object = True) -> rx.Component:
    """`ready`, unless the status is "loading", "error" or "signed_out"."""
    return rx.fragment(
        when(equals(status, "loading"), skeleton()),
        when(equals(status, "error"), _failure(retry=retry, can_retry=can_retry)),
        when(equals(status, "signed_out"), placeholder(label("signed_out"))),
        when(expression('(({} || "ready") === "ready")', status), *ready),
    )


def when_ready(*ready: Any) -> rx.Component:
    """`ready`, once the enclosing `Loadable` is."""
    return by_status(props().status, *ready, retry=emit("retry"), can_retry=wired("retry"))


class Loadable(Surface):
    # "ready" (the default), "loading", "error" or "signed_out".
    status: rx.Var[str]

    on_retry: Event
