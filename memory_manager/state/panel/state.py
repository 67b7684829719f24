"""The state behind `memory_panel`: its filters, its page of rows, and what a person can do to them."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, cast

import reflex as rx
from pydantic import StringConstraints

from memory_manager import InvalidInput, Memories, Page
from memory_manager.domain.types import DEFAULT_CATEGORY, Scope
from memory_manager.domain.validation import MAX_NAME
from memory_manager.state.conflicts import SettlingState
from memory_manager.state.history.views import read_view
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.paging import PAGE_SIZE
from memory_manager.state.kit.rows import Row, conflict_row, row_of, seconds_until_one_leaves
from memory_manager.state.kit.searching import SearchingState
from memory_manager.state.sharing.state import retract_as
from memory_manager_ui import NEW_MEMORY

Name = Annotated[str, StringConstraints(max_length=MAX_NAME)]


class PanelState(SettlingState, SearchingState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("rows", "deleted")

    category: rx.Field[str] = rx.field("")
    scope: rx.Field[str] = rx.field("")
    agent: rx.Field[str] = rx.field("")
    view: rx.Field[str] = rx.field("list")
    view_id: rx.Field[str] = rx.field("")

    rows: rx.Field[list[Row]] = rx.field(default_factory=list)
    related: rx.Field[list[Row]] = rx.field(default_factory=list)
    conflicts: rx.Field[list[Row]] = rx.field(default_factory=list)
    recently_deleted: rx.Field[list[Row]] = rx.field(default_factory=list)
    counts: rx.Field[dict[str, int]] = rx.field(default_factory=dict)
    # JavaScript reorders an object's keys when they look like numbers, so the order travels apart.
    categories: rx.Field[list[str]] = rx.field(default_factory=list)
    scopes: rx.Field[list[str]] = rx.field(default_factory=list)
    agents: rx.Field[list[str]] = rx.field(default_factory=list)
    total: rx.Field[int] = rx.field(0)
    clear_count: rx.Field[int] = rx.field(0)
    clears_conversations: rx.Field[bool] = rx.field(False)
    offers_conversations: rx.Field[bool] = rx.field(False)
    has_more: rx.Field[bool] = rx.field(False)
    paused: rx.Field[bool] = rx.field(False)
    keyword_only: rx.Field[bool] = rx.field(False)
    history: rx.Field[list[Row]] = rx.field(default_factory=list)
    history_actions: rx.Field[list[str]] = rx.field(default_factory=list)
    usages: rx.Field[list[Row]] = rx.field(default_factory=list)
    deleted: rx.Field[list[Row]] = rx.field(default_factory=list)

    _deleted_pages: int = 1

    def _read(self, memories: Memories) -> dict[str, object]:
        page = self._page(memories)
        return {
            "rows": [row_of(memory, memories.user) for memory in page.items],
            "related": [row_of(memory, memories.user) for memory in page.related],
            "conflicts": [conflict_row(conflict, memories.user) for conflict in page.conflicts],
            "recently_deleted": self._undo_rows(memories).get("", []),
            "counts": page.counts,
            "categories": list(page.counts),
            "scopes": _choices(page.scopes, self.scope, at_least=2),
            "agents": _choices(page.agents, self.agent, at_least=1),
            "total": page.total,
            "clear_count": memories.count(owned=True),
            "clears_conversations": memories.has_past_turns,
            "offers_conversations": memories.offers_past_conversations,
            "has_more": page.next_cursor is not None,
            "paused": memories.paused,
            "keyword_only": memories.store.status().search == "keyword",
            **read_view(memories, self.view, self.view_id, limit=self._deleted_pages * PAGE_SIZE),
        }

    def _page(self, memories: Memories) -> Page:
        try:
            return memories.browse(
                self.query,
                category=self.category or None,
                scope=cast(Scope, self.scope) or None,
                learned_by=self.agent or None,
                limit=self._list_pages * PAGE_SIZE,
            )
        except InvalidInput:
            # No memory can hold what the store refuses to look for, such as a pasted NUL.
            return Page(items=[], total=0, counts={})

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves([*values["rows"], *values["related"]])

    @action
    def choose_category(self, memories: Memories, category: Name | None) -> None:
        self.category, self._list_pages = category or "", 1

    @action
    def choose_scope(self, memories: Memories, scope: Scope | Literal[""] | None) -> None:
        self.scope, self._list_pages = scope or "", 1

    @action
    def choose_agent(self, memories: Memories, agent: Name | None) -> None:
        self.agent, self._list_pages = agent or "", 1

    @action
    def load_more(self, memories: Memories) -> None:
        if self.view == "deleted":
            self._deleted_pages += 1
        else:
            self._list_pages += 1

    @action
    def open_view(self, memories: Memories, view: Name, memory_id: Name) -> None:
        self.view, self.view_id = view, memory_id
        if view == "list":
            self._deleted_pages = 1

    @action
    def add(
        self, memories: Memories, text: str, category: str, expires_at: str, pinned: bool = False
    ) -> Iterator[None]:
        def remember() -> None:
            added = memories.remember(
                text,
                category=category.strip() or DEFAULT_CATEGORY,
                expires_at=_expiry(expires_at),
                pinned=pinned,
            )
            self._bring_into_view(added.category)

        yield from self._saving(NEW_MEMORY, remember)

    def _bring_into_view(self, category: str) -> None:
        """Filters that hid a memory which was just added would make the save look as if it had failed."""
        self.query = self.scope = self.agent = ""
        if self.category != category:
            self.category = ""

    @action
    def change_details(self, memories: Memories, memory_id: str, category: str, expires_at: str) -> None:
        category = category.strip() or DEFAULT_CATEGORY
        self._carry_editor_to(memories.update(memory_id, category=category, expires_at=_expiry(expires_at)))

    @action
    def retract(self, memories: Memories, memory_id: str) -> None:
        retract_as("retract", memories, memory_id)
        self._offer_undo(memory_id)

    @action
    def erase(self, memories: Memories, memory_id: str) -> None:
        memories.erase(memory_id)

    @action
    def clear_all(self, memories: Memories) -> None:
        memories.clear_all()
        self._close_editor()

    @action
    def change_pause(self, memories: Memories, paused: bool) -> None:
        if paused:
            memories.pause()
        else:
            memories.resume()


def _choices(present: list[Any], chosen: str, *, at_least: int) -> list[str]:
    """A filter is offered once there is something to tell apart, and for as long as it is set."""
    if chosen:
        return list(dict.fromkeys([*present, chosen]))
    return present if len(present) >= at_least else []


def _expiry(instant: str) -> datetime | None:
    try:
        return datetime.fromisoformat(instant) if instant else None
    except ValueError:
        raise InvalidInput("expires_at must be an ISO 8601 instant.") from None
