"""`shared_ledger` and `request_queue`, bound to the store."""

from collections.abc import Mapping
from typing import Any, ClassVar

import reflex as rx

import memory_manager_ui as ui
from memory_manager import InvalidInput, Memories, Page
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import PAGE_SIZE, all_rows
from memory_manager.state.kit.rows import Row, row_of, seconds_until_one_leaves
from memory_manager.state.kit.searching import SearchingState
from memory_manager.state.sharing.state import (
    FACT_EVENTS,
    SharingState,
    heard_either_way,
    retract_as,
    same_named,
    sharing_values,
)

_REMOVED_SHOWN = 200
_RESULT_KEYS = ("id", "audience", "team", "reader_count", "owned", "owner_left", "leaves_at")


class LedgerState(SharingState, SearchingState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("facts",)
    _lists_private: ClassVar[bool] = False

    facts: rx.Field[list[Row]] = rx.field(default_factory=list)
    removed: rx.Field[list[Row]] = rx.field(default_factory=list)
    # Kept, since a moderator may not read what they have restored. State is saved, so these hold no words.
    restored: rx.Field[list[Row]] = rx.field(default_factory=list)
    total: rx.Field[int] = rx.field(0)
    shared_count: rx.Field[int] = rx.field(0)
    has_more: rx.Field[bool] = rx.field(False)

    def _read(self, memories: Memories) -> dict[str, object]:
        try:
            found = self._found(memories)
        except InvalidInput:
            # No fact can hold what the store refuses to look for, such as a pasted NUL.
            found = {"facts": [], "removed": [], "total": 0, "shared_count": 0, "has_more": False}
        return sharing_values(memories) | found

    def _found(self, memories: Memories) -> dict[str, object]:
        def browse(shared: bool | None, limit: int) -> Page:
            return memories.browse(self.query, shared=shared, limit=limit, related=False)

        page = browse(None if self._lists_private else True, self._list_pages * PAGE_SIZE)
        gone = memories.recently_deleted(self.query, shared=True, limit=_REMOVED_SHOWN)
        if self._lists_private:
            gone += (m for m in memories.recently_deleted(self.query, shared=False) if m.state == "retracted")
        return {
            "facts": [row_of(memory, memories.user) for memory in page.items],
            "removed": [row_of(memory, memories.user) for memory in gone if "restore" in memory.actions],
            "total": page.total,
            "shared_count": (browse(True, 1) if self._lists_private else page).total,
            "has_more": page.next_cursor is not None,
        }

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves(values["facts"])

    @action
    def retract(self, memories: Memories, memory_id: str) -> None:
        retract_as("retract", memories, memory_id)

    @action
    def restore(self, memories: Memories, memory_id: str) -> None:
        row = row_of(memories.restore(memory_id), memories.user)
        others = [dict(other) for other in self.restored[: _REMOVED_SHOWN - 1] if other["id"] != memory_id]
        self.restored = [{key: row[key] for key in _RESULT_KEYS if key in row}, *others]

    @action
    def load_more(self, memories: Memories) -> None:
        self._list_pages += 1


class FullLedgerState(LedgerState, mixin=True):
    _lists_private: ClassVar[bool] = True


def shared_ledger(*, memories: Resolver, include_private: bool = False, **props: Any) -> rx.Component:
    """The shared facts that the signed-in person reads, live, with the actions that they may take.

    Args:
        memories: The same resolver as `memory_panel` takes.
        include_private: Also list the person's private facts, which they can then share from here.
        **props: Props of the controlled `shared_ledger`, such as `labels` and `wide_threshold`.
    """
    state = state_for(FullLedgerState if include_private else LedgerState, memories)
    wiring = same_named(
        state,
        props="status reset_key removed restored total shared_count has_more query",
        events=f"{FACT_EVENTS} retract restore load_more",
    )
    wiring |= {"facts": all_rows(state, "facts"), "on_retry": state.refresh, "on_query_change": state.search}
    props = heard_either_way("on_change_scope", props)
    return bind(state, ui.shared_ledger(**with_host_props(wiring, props)))


def queue_wiring(state: type[SharingState]) -> dict[str, Any]:
    return {
        **same_named(state, props="status reset_key", events="approve approve_without_category decline"),
        "on_retry": state.refresh,
    }


def request_queue(*, memories: Resolver, **props: Any) -> rx.Component:
    """The requests that wait for the signed-in person, and those that they have made, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `request_queue`.
    """
    state = state_for(SharingState, memories, name="queue")
    props = heard_either_way("on_approve", props)
    return bind(state, ui.request_queue(**with_host_props(queue_wiring(state), props)))
