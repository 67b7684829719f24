"""`teach_chip`: asks whether to remember a fact, and for whom."""

from collections.abc import Sequence
from typing import Annotated, Any

import reflex as rx
from reflex_base.event import passthrough_event_spec

from memory_manager_ui.kit.elements import button, el, note, user_text
from memory_manager_ui.kit.script import Model, Value, part, use, when
from memory_manager_ui.kit.surface import Event, Surface, emit, label, props, wired
from memory_manager_ui.sharing.actions import refusal
from memory_manager_ui.sharing.picker import audience_form, reach_badge

RememberEvent = Annotated[rx.EventHandler, passthrough_event_spec(str, str, bool)]


def _card(symbol: str, title: Value, *children: Any, state: str) -> rx.Component:
    # The whole text, never clamped: the person is agreeing to share all of it.
    return el(
        ".mm-card.mm-teach",
        note(symbol, el("strong", title), tone="accent"),
        user_text(props().text, "p.mm-text", data_expanded=""),
        *children,
        role="group",
        aria_label=label("about", action=title, text=props().text),
        tab_index=-1,
        data_mm_key="chip",
        data_state=state,
    )


@part
def _question(model: Value) -> rx.Component:
    chip = Model(model)
    form = use(
        "sharing/picker.js",
        "useAudienceForm",
        chip.row,
        props().audiences,
        False,
        chip.saving,
        chip.category_optional,
        chip.remember,
    )
    return _card(
        "spark",
        label("share_teach_title"),
        refusal(chip.error, dismiss=emit("dismiss"), can_dismiss=False),
        audience_form(
            form,
            submit=when(chip.saving, label("saving"), otherwise=label("share_remember")),
            leave=when(wired("dismiss"), button(label("share_not_now"), on_click=emit("dismiss"))),
        ),
        state="asking",
    )


@part
def _chip() -> rx.Component:
    chip = use("sharing/chip.js", "useChip")
    saved = _card(
        "check",
        label("share_remembered"),
        el(".mm-meta", reach_badge(chip.reach)),
        when(chip.shared_by, el(".mm-readers", chip.shared_by)),
        state="remembered",
    )
    known = _card(
        "info",
        label("share_already_shared"),
        el(".mm-readers", chip.shared_by, " ", label("share_no_copy")),
        when(wired("dismiss"), el(".mm-buttons", button(label("dismiss"), on_click=emit("dismiss")))),
        state="already_shared",
    )
    # A new fact starts again at Me.
    question = rx.fragment(_question(model=chip), key=props().text)
    return rx.fragment(when(chip.asking, question), when(chip.remembered, saved), when(chip.known, known))


class TeachChip(Surface):
    """The picker starts at Me, and Org takes a second step."""

    part_name = "teach"
    draw = staticmethod(_chip)

    # The fact on offer.
    text: rx.Var[str]
    # The category that it would be stored under.
    category: rx.Var[str]
    # Where it was learned: a `Source` or its label.
    source: rx.Var[Any]
    # The `AudienceChoice`s of this person.
    audiences: rx.Var[Sequence[Any]]
    # An audience with more readers than this turns brass. 50 by default.
    wide_threshold: rx.Var[int]
    # "asking" (the default), "saving", "remembered", "already_shared" or "dismissed".
    state: rx.Var[str]
    # The `MemoryRow` of a teammate's fact that says the same.
    existing: rx.Var[Any]
    # Once remembered, for whom.
    audience: rx.Var[str]
    team: rx.Var[str | None]
    # "failed", "not_allowed", "paused", "invalid", or a sentence of your own.
    error: rx.Var[str]

    on_remember: RememberEvent
    # In place of `on_remember` when the person leaves the category out.
    on_remember_without_category: RememberEvent
    on_remembered: Event
    on_dismiss: Event


teach_chip = TeachChip.create
