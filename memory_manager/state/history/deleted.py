"""Recently deleted: searching it, and restoring or erasing many."""

from collections.abc import Iterator
from typing import Any

import reflex as rx

from memory_manager import InvalidInput, Memories
from memory_manager.domain import access, validation
from memory_manager.domain.types import Verb
from memory_manager.service.conversations import removals
from memory_manager.service.facts import history
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import reading
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.paging import PAGE_SIZE
from memory_manager.state.kit.rows import Row, row_of
from memory_manager.state.kit.searching import SearchingState
from memory_manager.state.selection.batches import BatchState, Done, Selection


class DeletedListState(SearchingState, BatchState, mixin=True):
    deleted: rx.Field[list[Row]] = rx.field(default_factory=list)
    deleted_query: rx.Field[str] = rx.field("")
    deleted_total: rx.Field[int] = rx.field(0)

    _deleted_pages: int = 1

    def _read_deleted(self, memories: Memories) -> dict[str, object]:
        limit = self._deleted_pages * PAGE_SIZE
        try:
            query = validation.string(self.deleted_query, "query", None).strip()
        except InvalidInput:
            return {"deleted": [], "deleted_total": 0, "has_more": False}
        with reading(memories) as step:
            found = history.removed(step, None if query else limit, query=query)
            total = len(found) if query else history.count_removed(step)
            rows = [row_of(memory, memories.user) for memory in results.several(step, found[:limit])]
        return {"deleted": rows, "deleted_total": total, "has_more": total > limit}

    @rx.event(supersedes=True)
    async def search_deleted(self, query: str) -> None:
        await self._search("deleted_query", "_deleted_pages", query)

    @action
    def restore(self, memories: Memories, memory_id: str) -> None:
        """What a moderator restores may never show in their own list, so they are told how it stands."""
        restored = memories.restore(memory_id)
        if restored.owner != memories.user:
            self._tell(Done("restored", 1, leaves_at=restored.retract_at))

    @action
    def restore_many(self, memories: Memories, selection: dict[str, Any]) -> Iterator[None]:
        yield from self._batch(lambda: self._restore(memories, self._gone(memories, selection, "restore")))

    @action
    def erase(self, memories: Memories, memory_id: str) -> None:
        memories.erase(memory_id)

    @action
    def erase_many(self, memories: Memories, selection: dict[str, Any]) -> Iterator[None]:
        yield from self._batch(
            lambda: Done("erased", memories.erase_many(self._gone(memories, selection, "erase")))
        )

    def _gone(self, memories: Memories, selection: dict[str, Any], verb: Verb) -> list[str]:
        """One that another tab has restored since is no longer what they meant."""
        with reading(memories) as step:
            chosen = Selection.model_validate(selection)
            if chosen.matching:
                gone = history.removed(step, None, query=self.deleted_query.strip())
            else:
                gone = removals.among(step, validation.ids(chosen.ids))
        chosen.require(len(gone))
        return [record.id for record in gone if verb in access.verbs(step.viewer, record, step.now)]


def deleted_wiring(state: Any) -> dict[str, Any]:
    return {
        "batches": state.batches,
        "on_batch_expired": state.expire_batch,
        "on_restore": state.restore,
        "on_erase": state.erase,
        "on_restore_many": state.restore_many,
        "on_erase_many": state.erase_many,
    }
