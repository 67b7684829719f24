"""What sharing adds to `memory_manager`. All of it needs a `SharingProvider` around the panel."""

import reflex as rx

from memory_manager_ui.kit.elements import button, notice
from memory_manager_ui.kit.overlays import menu_item
from memory_manager_ui.kit.script import Model, Value, as_var, part, use, when
from memory_manager_ui.kit.surface import emit, label
from memory_manager_ui.sharing.actions import fact_actions, refusal
from memory_manager_ui.sharing.news import news_list

REQUESTS_VIEW = "requests"


def row_buttons(row: Value) -> rx.Component:
    return fact_actions(row=row, shared_only=True, before_retract=None)


@part
def share_entry(row: Value) -> rx.Component:
    entry = as_var(use("sharing/actions.js", "useShareEntry", row))
    return when(entry, menu_item(label("share_share"), aria_haspopup="dialog", on_click=Model(entry).open))


@part
def sharing_notices() -> rx.Component:
    notices = use("sharing/actions.js", "usePanelNotices")
    review = button(label("share_review"), on_click=emit("view_change", REQUESTS_VIEW, ""))
    waiting = notice("info", label("share_requests_waiting", count=notices.waiting), review, tone="attention")
    return rx.fragment(
        refusal(notices.action_error, dismiss=notices.dismiss), when(notices.waiting, waiting), news_list()
    )
