"""`shared_ledger` and `request_queue`, bound to the store."""

from collections.abc import Mapping
from typing import Any, ClassVar

import reflex as rx

import memory_manager_ui as ui
from memory_manager import Memories
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.binding import bind, state_for, with_host_props
from memory_manager.state.kit.identity import Resolver
from memory_manager.state.kit.paging import PAGE_SIZE, PagedState, all_rows
from memory_manager.state.kit.rows import Row, row_of, seconds_until_one_leaves
from memory_manager.state.sharing.state import SharingState, retract_as, same_named, sharing_values

_REMOVED_SHOWN = 200


class LedgerState(SharingState, PagedState, mixin=True):
    _paged: ClassVar[tuple[str, ...]] = ("facts",)
    _lists_private: ClassVar[bool] = False

    facts: rx.Field[list[Row]] = rx.field(default_factory=list)
    removed: rx.Field[list[Row]] = rx.field(default_factory=list)
    total: rx.Field[int] = rx.field(0)
    has_more: rx.Field[bool] = rx.field(False)

    _pages: int = 1

    def _read(self, memories: Memories) -> dict[str, object]:
        page = memories.browse(shared=None if self._lists_private else True, limit=self._pages * PAGE_SIZE)
        gone = memories.recently_deleted(shared=True, limit=_REMOVED_SHOWN)
        if self._lists_private:
            gone += (m for m in memories.recently_deleted(shared=False) if m.state == "retracted")
        removed = [memory for memory in gone if "restore" in memory.actions]
        return {
            **sharing_values(memories),
            "facts": [row_of(memory, memories.user) for memory in page.items],
            "removed": [row_of(memory, memories.user) for memory in removed],
            "total": page.total,
            "has_more": page.next_cursor is not None,
        }

    def _seconds_fresh(self, values: Mapping[str, Any]) -> float:
        return seconds_until_one_leaves(values["facts"])

    @action
    def retract(self, memories: Memories, memory_id: str) -> None:
        retract_as("retract", memories, memory_id)

    @action
    def restore(self, memories: Memories, memory_id: str) -> None:
        memories.restore(memory_id)

    @action
    def load_more(self, memories: Memories) -> None:
        self._pages += 1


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
        props="status reset_key removed total has_more",
        events="transfer change_scope retract claim request_retract restore load_more",
    )
    wiring |= {"facts": all_rows(state, "facts"), "on_retry": state.refresh}
    return bind(state, ui.shared_ledger(**with_host_props(wiring, props)))


def queue_wiring(state: type[SharingState]) -> dict[str, Any]:
    return {
        **same_named(state, props="status reset_key", events="approve decline"),
        "on_retry": state.refresh,
    }


def request_queue(*, memories: Resolver, **props: Any) -> rx.Component:
    """The requests that wait for the signed-in person, and those that they have made, live.

    Args:
        memories: The same resolver as `memory_panel` takes.
        **props: Props of the controlled `request_queue`.
    """
    state = state_for(SharingState, memories, name="queue")
    return bind(state, ui.request_queue(**with_host_props(queue_wiring(state), props)))
