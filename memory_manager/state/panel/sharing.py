"""Sharing inside `memory_panel`: buttons on shared rows, Share in a private row's menu, requests and news."""

from collections.abc import Callable
from typing import Any

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories
from memory_manager.state.kit.binding import bind, state_for
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.sharing.ledger import queue_wiring
from memory_manager.state.sharing.news import NewsState, news_rows
from memory_manager.state.sharing.state import FACT_EVENTS, SharingState, same_named, sharing_values
from memory_manager_ui.sharing.actions import SharingProvider
from memory_manager_ui.sharing.slots import REQUESTS_VIEW, row_buttons, share_entry, sharing_notices

_RowSlot = Callable[[rx.Var[Any]], rx.Component]


class RowSharingState(SharingState, NewsState, mixin=True):
    def _read(self, memories: Memories) -> dict[str, object]:
        return {**sharing_values(memories), "news": news_rows(memories)}


def manager_with_sharing(
    props: dict[str, Any], *, memories: Resolver, name: str, on_retract: Any
) -> rx.Component:
    """`memory_manager(**props)`, with sharing added to whatever its slots already hold."""
    state = state_for(RowSharingState, memories, name=name)
    threshold = {key: props[key] for key in ("wide_threshold",) if key in props}
    queue = ui.request_queue(**queue_wiring(state), **threshold, show_heading=False)
    slots: dict[str, Any] = {
        "row_actions": _both(row_buttons, props.get("row_actions")),
        "row_menu": _both(lambda row: share_entry(row=row), props.get("row_menu")),
        "notice": rx.fragment(sharing_notices(), *([props["notice"]] if "notice" in props else [])),
        "views": [
            *props.get("views", ()),
            ui.PanelView(REQUESTS_VIEW, title="share_requests", content=queue, in_menu=False),
        ],
    }
    wiring = same_named(
        state,
        props="news status",
        events=f"{FACT_EVENTS} dismiss_news",
    )
    return bind(
        state, SharingProvider.create(ui.memory_manager(**props | slots), **wiring, on_retract=on_retract)
    )


def _both(ours: _RowSlot, theirs: _RowSlot | None) -> _RowSlot:
    return ours if theirs is None else lambda row: rx.fragment(ours(row), theirs(row))
