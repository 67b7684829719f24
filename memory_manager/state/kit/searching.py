"""A paged list under a search field."""

import reflex as rx

from memory_manager.domain.validation import MAX_TEXT
from memory_manager.state.kit.paging import PagedState


class SearchingState(PagedState, mixin=True):
    query: rx.Field[str] = rx.field("")

    _list_pages: int = 1

    @rx.event(supersedes=True)
    async def search(self, query: str) -> None:
        await self._search("query", "_list_pages", query)

    async def _search(self, var: str, pages: str, query: str) -> None:
        """For an event and not an `@action`: a newer query cancels it, and a thread cannot be cancelled."""
        shown_to = self._person
        try:
            memories = await self._identify()
        except Exception:
            return
        if memories and shown_to in (None, self._person) and isinstance(query, str):
            setattr(self, var, query[:MAX_TEXT])
            setattr(self, pages, 1)
        # The query before this one may have been cancelled between reading its rows and sending them.
        self._assume_nothing_arrived()
        await self._show(memories)
