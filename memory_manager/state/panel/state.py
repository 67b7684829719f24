"""The state behind `memory_panel`: its views, its page of rows, and what a person can do to one."""

import contextlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, ClassVar, cast

import reflex as rx

from memory_manager import InvalidInput, Memories, Memory, NotFound, NotRemembered, Page
from memory_manager.domain import validation
from memory_manager.domain.types import Sort
from memory_manager.service.conversations import deletions
from memory_manager.service.facts import admission, history
from memory_manager.service.runtime.handles import reading
from memory_manager.service.sharing import audiences, repeats
from memory_manager.state.conflicts import SettlingState
from memory_manager.state.history.deleted import DeletedListState
from memory_manager.state.history.views import read_view
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.paging import PAGE_SIZE
from memory_manager.state.kit.rows import Row, conflict_row, row_of, seconds_until_one_leaves
from memory_manager.state.panel.selecting import Name, SelectingState
from memory_manager.state.selection.batches import Done
from memory_manager.state.sharing.state import retract_as
from memory_manager_ui import NEW_MEMORY


class PanelState(SettlingState, SelectingState, DeletedListState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("rows", "deleted")
    _whereabouts: ClassVar[tuple[str, ...]] = ("view", "view_id")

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
    sources: rx.Field[list[str]] = rx.field(default_factory=list)
    added_id: rx.Field[str] = rx.field("")
    total: rx.Field[int] = rx.field(0)
    clear_count: rx.Field[int] = rx.field(0)
    clear_readers: rx.Field[int] = rx.field(0)
    clears_conversations: rx.Field[bool] = rx.field(False)
    offers_conversations: rx.Field[bool] = rx.field(False)
    has_more: rx.Field[bool] = rx.field(False)
    paused: rx.Field[bool] = rx.field(False)
    keyword_only: rx.Field[bool] = rx.field(False)
    history: rx.Field[list[Row]] = rx.field(default_factory=list)
    history_actions: rx.Field[list[str]] = rx.field(default_factory=list)
    usages: rx.Field[list[Row]] = rx.field(default_factory=list)

    # The memory that was last added here, and the search under which it is kept in sight.
    _added: tuple[str, str] = ("", "")

    def _read(self, memories: Memories) -> dict[str, object]:
        page = self._page(memories)
        added = self._just_added(memories)
        listed = page.items + [one for one in added if all(one.id != other.id for other in page.items)]
        with reading(memories) as step:
            summaries = {
                "matching": self._read_matching(step),
                "clear_readers": audiences.other_readers(step),
                # An empty list links to what was deleted.
                "deleted_total": 0 if page.total else history.count_removed(step),
            }
        return {
            **summaries,
            "rows": [row_of(memory, memories.user) for memory in listed],
            "added_id": added[0].id if added else "",
            "sources": page.sources,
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
            **read_view(memories, self.view, self.view_id),
            **(self._read_deleted(memories) if self.view == "deleted" else {"deleted": []}),
        }

    def _resume(self, whereabouts: Mapping[str, str]) -> None:
        self.view, self.view_id = whereabouts["view"], whereabouts["view_id"]

    def _search_key(self) -> str:
        return repr((self.query, self._filters(), self.sort))

    def _just_added(self, memories: Memories) -> list[Memory]:
        memory_id, search = self._added
        if memory_id and search == self._search_key():
            with contextlib.suppress(NotFound):
                return [one for one in [memories.get(memory_id)] if self._is_in_category(one)]
        return []

    def _is_in_category(self, memory: Memory) -> bool:
        return self.category.lower() in ("", memory.category.lower())

    def _page(self, memories: Memories) -> Page:
        try:
            return memories.browse(
                self.query,
                **self._filters(),
                sort=cast(Sort, self.sort) or None,
                limit=self._list_pages * PAGE_SIZE,
            )
        except InvalidInput:
            # No memory can hold what the store refuses to look for, such as a pasted NUL.
            return Page(items=[], total=0, counts={})

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves([*values["rows"], *values["related"]])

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
            self._deleted_pages, self.deleted_query = 1, ""

    @action
    def add(
        self, memories: Memories, text: str, category: str, expires_at: str, pinned: bool = False
    ) -> Iterator[None]:
        def remember() -> None:
            typed = _details({"category": category.strip(), "expires_at": expires_at})
            wanted = {name: value for name, value in {**typed, "pinned": pinned}.items() if value}
            with reading(memories) as step:
                twin = admission.live_twin(step, validation.text(text))
                shared = repeats.already_shared(step, text)
                if step.viewer.paused:
                    raise NotRemembered("paused")
            if twin is None:
                self._bring_into_view(memories.remember(text, **wanted))
                if any(other.owner != memories.user for other in shared):
                    self.action_error = "shared_already"
                return
            # What the form left blank says nothing of a memory that is there already.
            before = memories.get(twin.id)
            memories.update(twin.id, **wanted)
            after = memories.keep(twin.id)
            same = all(getattr(before, name) == getattr(after, name) for name in wanted)
            self.action_error = "repeated" if same else "repeated_changed"
            self._bring_into_view(after)

        yield from self._saving(NEW_MEMORY, remember)

    def _bring_into_view(self, added: Memory) -> None:
        """Filters that hid a memory which was just added would make the save look as if it had failed."""
        self.query = self.scope = self.agent = self.source = ""
        self.unused = False
        if not self._is_in_category(added):
            self.category = ""
        self._added = (added.id, self._search_key())

    @action
    def edit_details(self, memories: Memories, memory_id: str, changes: dict[str, Any]) -> None:
        self._carry_editor_to(memories.update(memory_id, **_details(changes)))

    @action
    def retract(self, memories: Memories, memory_id: str) -> None:
        retract_as("retract", memories, memory_id)
        self._offer_undo(memory_id)

    @action
    def clear_all(self, memories: Memories) -> Iterator[None]:
        def clear() -> Done:
            facts, quotes = deletions.clear(memories)
            return Done("cleared", len(facts), [*facts, *quotes])

        yield from self._batch(clear)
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


def _details(typed: Mapping[str, Any]) -> dict[str, Any]:
    """As `update` takes them. A blank category is left out, and a blank expiry is none."""
    details: dict[str, Any] = {}
    if typed.get("category"):
        details["category"] = typed["category"]
    if "expires_at" in typed:
        try:
            details["expires_at"] = (
                datetime.fromisoformat(typed["expires_at"]) if typed["expires_at"] else None
            )
        except (TypeError, ValueError):
            raise InvalidInput("expires_at must be an ISO 8601 instant.") from None
    return details
