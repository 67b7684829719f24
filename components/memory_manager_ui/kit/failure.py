"""Tells the person that their last action failed, or is waiting for someone else."""

import reflex as rx

from memory_manager_ui.kit.elements import icon_button, notice
from memory_manager_ui.kit.script import part, use, when
from memory_manager_ui.kit.surface import Event, Surface, emit, label, wired


class Fallible(Surface):
    # What came of the last action: "failed", "not_allowed", "gone", "changed", "requested", or a sentence.
    action_error: rx.Var[str | None]

    on_dismiss_error: Event


@part
def action_notice() -> rx.Component:
    outcome = use("kit/changes.js", "useActionOutcome")
    dismiss = when(
        wired("dismiss_error"), icon_button("close", label("dismiss"), on_click=emit("dismiss_error"))
    )
    failure = notice("warning", outcome.text, dismiss, tone="danger", data_mm_outcome="")
    remark = notice("info", outcome.text, dismiss, data_mm_outcome="")
    return when(outcome.text, when(outcome.is_remark, remark, otherwise=failure))
