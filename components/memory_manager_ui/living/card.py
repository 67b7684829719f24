"""`living_memory`: an agent's latest reflection, how near the next one is, and Reset."""

from datetime import datetime
from typing import Any, Literal, TypedDict

import reflex as rx

from memory_manager_ui.kit.elements import badge, button, el, heading, note, user_text
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.overlays import confirmation
from memory_manager_ui.kit.script import Model, Value, each, equals, part, use, when
from memory_manager_ui.kit.states import Loadable, placeholder, when_ready
from memory_manager_ui.kit.surface import Event, label, props, wired


class Reflection(TypedDict, total=False):
    """The fields of the store's `LivingMemory`."""

    agent: str
    text: str
    reflected_at: datetime | str | None
    conversations: int
    method: Literal["model", "extractive"] | None
    waiting_conversations: int
    waiting_characters: int


@part
def _question(card: Value) -> rx.Component:
    living = Model(card)
    return confirmation(
        label("living_reset"),
        title=label("living_reset_title"),
        description=label("living_reset_description"),
        on_close=living.dismiss,
        on_confirm=living.confirm,
    )


def _section(section: Model) -> rx.Component:
    def point(item: Model) -> rx.Component:
        return user_text(item.text, "li")

    return el(
        ".mm-living-section",
        when(section.title, user_text(section.title, "p.mm-living-title")),
        when(section.points, el("ul", each(section.points, point))),
        dir="auto",
    )


def _reflection(living: Model) -> rx.Component:
    return el(
        ".mm-card.mm-living-card",
        each(living.sections, _section),
        el(
            ".mm-living-footer",
            el(".mm-living-facts", when(living.method, badge(living.method)), el("span", living.origin)),
            when(wired("reset"), button(label("living_reset"), variant="danger", on_click=living.ask)),
        ),
    )


def _progress(living: Model) -> rx.Component:
    return el(
        ".mm-living-next",
        el(".mm-living-bar", el("span", style={"inline-size": living.progress}), aria_hidden=True),
        el("p", living.next),
    )


@part
def _card() -> rx.Component:
    living = use("living/card.js", "useLivingMemory")
    empty = placeholder(label("living_empty"), el("p", label("living_empty_hint")))
    ready = when_ready(
        when(living.sections, _reflection(living), otherwise=empty),
        _progress(living),
    )
    return el(
        ".mm-stack",
        el(
            ".mm-header",
            el(".mm-header-text", heading(label("kind_living"), living.level, ".mm-title")),
            when(living.agent, badge(user_text(living.agent), tone="accent")),
        ),
        note("info", label("living_explanation"), tone="neutral"),
        action_notice(),
        ready,
        when(equals(props().status, "forbidden"), placeholder(label("living_forbidden"))),
        when(living.is_asking, _question(card=living)),
    )


class LivingMemory(Fallible, Loadable):
    """What an agent has distilled from recent conversations, for its operator.

    Its `status` may also be "forbidden".
    """

    part_name = "living-memory"
    draw = staticmethod(_card)

    # A `Reflection`.
    reflection: rx.Var[Any]
    # The two thresholds of the next reflection: 10 and 10,000 by default.
    after_conversations: rx.Var[int]
    after_characters: rx.Var[int]
    heading_level: rx.Var[int]

    # Fires once the operator has confirmed.
    on_reset: Event


living_memory = LivingMemory.create
