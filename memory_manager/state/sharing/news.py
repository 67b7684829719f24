"""`sharing_news`, bound to the store."""

from typing import Any

import reflex as rx

from memory_manager import Memories, SharingNews
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.bound import BoundState
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.rows import Row
from memory_manager_ui.sharing.news import NewsList

_NEWS_SHOWN = 200


class NewsState(BoundState, mixin=True):
    news: rx.Field[list[Row]] = rx.field(default_factory=list)

    def _read(self, memories: Memories) -> dict[str, object]:
        return {"news": news_rows(memories)}

    @action
    def dismiss_news(self, memories: Memories, ids: list[str]) -> None:
        memories.dismiss_news(ids)


def news_rows(memories: Memories) -> list[Row]:
    return [_news_row(one) for one in memories.sharing_news(limit=_NEWS_SHOWN)]


def _news_row(news: SharingNews) -> Row:
    return {
        "id": news.id,
        "kind": news.kind,
        "request": news.request,
        "text": news.text,
        "actor": news.actor_name,
        "owner": news.owner_name,
        "at": news.at.isoformat(),
    }


def sharing_news(*, memories: Resolver, **props: Any) -> rx.Component:
    """How the signed-in person's requests ended, and what others did to their shared facts, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `sharing_news`.
    """
    state = state_for(NewsState, memories)
    wiring = {
        **{name: getattr(state, name) for name in ("news", "status", "reset_key", "action_error")},
        "on_dismiss_news": state.dismiss_news,
        "on_dismiss_error": state.dismiss_error,
        "on_retry": state.refresh,
    }
    return bind(state, NewsList.create(**with_host_props(wiring, props)))
