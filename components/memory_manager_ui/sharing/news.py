"""`sharing_news`: how a person's requests ended, and what others did to their shared facts."""

from collections.abc import Sequence
from typing import Any

import reflex as rx

from memory_manager_ui.kit.elements import button, el, flag, icon_button, note
from memory_manager_ui.kit.failure import Fallible, action_notice
from memory_manager_ui.kit.grid import grid, grid_row
from memory_manager_ui.kit.script import Model, Value, call, each, equals, expression, part, use, when
from memory_manager_ui.kit.states import Loadable, when_ready
from memory_manager_ui.kit.surface import label, props
from memory_manager_ui.row.row import clamped_text
from memory_manager_ui.sharing.actions import IdsEvent, SurfaceSharing


def _item(item: Model, can_dismiss: Value) -> rx.Component:
    dismiss = icon_button(
        "close",
        label("about", action=label("dismiss"), text=item.subject),
        hint=label("dismiss"),
        data_mm_next=item.next_key,
        on_click=call(item.dismiss),
    )
    content = el(
        ".mm-news-item",
        el(
            ".mm-news-text",
            el(".mm-ask", el("strong", item.outcome), " ", el("span", item.when)),
            when(
                item.text,
                clamped_text(text=item.text, marked="", after="", name=item.name),
                otherwise=el(".mm-readers", label("share_news_unreadable")),
            ),
        ),
        when(can_dismiss, dismiss),
        data_mm_key=item.key,
        data_state=item.kind,
    )
    return grid_row(content)


@part
def news_list() -> rx.Component:
    """Draws nothing without news. It needs a `SharingProvider`."""
    news = use("sharing/news.js", "useSharingNews")
    toggle = when(news.expanded, label("share_fewer"), otherwise=label("share_news_all", count=news.count))
    dismiss_all = button(label("share_news_dismiss_all"), variant="link", on_click=call(news.dismiss_all))
    return when(
        news.entries,
        el(
            ".mm-card.mm-news",
            el(
                ".mm-news-header",
                el("strong", label("share_news")),
                when(
                    news.several,
                    button(toggle, variant="link", aria_expanded=news.expanded, on_click=call(news.toggle)),
                ),
            ),
            # On a line of its own, so that it never appears where Show all was.
            when(
                expression("({} && {})", news.expanded, news.can_dismiss), el(".mm-news-header", dismiss_all)
            ),
            grid(
                each(news.entries, lambda item: _item(item, news.can_dismiss)),
                name=label("share_news"),
                card=False,
                data_expanded=flag(news.expanded),
            ),
            role="group",
            aria_label=label("share_news"),
        ),
    )


@part
def _news() -> rx.Component:
    given = props()
    none = when(given.news, otherwise=note("info", label("share_news_empty"), tone="neutral"))
    # A skeleton would make the whole page jump, for a list that is usually empty.
    loading = note("info", label("loading"), tone="neutral")
    return el(
        ".mm-stack",
        action_notice(),
        when(equals(given.status, "loading"), loading, otherwise=when_ready(none, news_list())),
    )


class NewsList(Fallible, Loadable):
    """The newest piece of news, with the rest one press away."""

    part_name = "news"

    # The `NewsRow`s, newest first.
    news: rx.Var[Sequence[Any]]

    on_dismiss_news: IdsEvent

    @classmethod
    def draw(cls) -> rx.Component:
        return SurfaceSharing.create(_news())


sharing_news = NewsList.create
