"""The panel's filters, and what a person can do to all that they leave or to a selection."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import reflex as rx
from pydantic import StringConstraints

from memory_manager import InvalidInput, Memories
from memory_manager.domain import validation
from memory_manager.domain.record import Record
from memory_manager.domain.types import Scope, Sort
from memory_manager.service.conversations import deletions
from memory_manager.service.facts import bulk, corrections
from memory_manager.service.retrieval import pages
from memory_manager.service.retrieval.filters import filter_of
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import reading, writing
from memory_manager.service.sharing import audiences
from memory_manager.state.kit.actions import action
from memory_manager.state.kit.rows import Row
from memory_manager.state.kit.searching import SearchingState
from memory_manager.state.selection.batches import BatchState, Done, Selection
from memory_manager.state.transfer.exports import download_of
from memory_manager.transfer.exports import Format

Name = Annotated[str, StringConstraints(max_length=validation.MAX_NAME)]
Label = Annotated[str, StringConstraints(max_length=validation.MAX_LABEL)]


class FilterState(SearchingState, mixin=True):
    category: rx.Field[str] = rx.field("")
    scope: rx.Field[str] = rx.field("")
    agent: rx.Field[str] = rx.field("")
    source: rx.Field[str] = rx.field("")
    unused: rx.Field[bool] = rx.field(False)
    sort: rx.Field[str] = rx.field("")

    def _filters(self) -> dict[str, Any]:
        """As `browse` takes them."""
        return {
            "category": self.category or None,
            "scope": self.scope or None,
            "learned_by": self.agent or None,
            "source": self.source or None,
            "used": False if self.unused else None,
        }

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
    def choose_source(self, memories: Memories, source: Label | None) -> None:
        self.source, self._list_pages = source or "", 1

    @action
    def choose_unused(self, memories: Memories, unused: bool) -> None:
        self.unused, self._list_pages = unused, 1

    @action
    def choose_sort(self, memories: Memories, sort: Sort | Literal[""] | None) -> None:
        self.sort, self._list_pages = sort or "", 1


class SelectingState(FilterState, BatchState, mixin=True):
    matching: rx.Field[Row] = rx.field(default_factory=dict)

    _selecting: bool = False

    def _read_matching(self, step: Step) -> Row:
        """Only while selecting, since it reads every match."""
        found = self._matches(step) if self._selecting else []
        return {"count": len(found), "readers": audiences.other_readers(step, found)}

    def _matches(self, step: Step) -> list[Record]:
        try:
            query = validation.string(self.query, "query", None).strip()
            return pages.owned_matches(step, query, filter_of(**self._filters()))
        except InvalidInput:
            return []

    def _selected(self, memories: Memories, selection: dict[str, Any]) -> list[str]:
        chosen = Selection.model_validate(selection)
        with reading(memories) as step:
            ids = [record.id for record in self._matches(step)] if chosen.matching else chosen.ids
        chosen.require(len(ids))
        return validation.ids(ids)

    @rx.event
    async def change_selecting(self, selecting: bool) -> None:
        """Not an `action`: it follows each action on a selection, whose failure it must leave on show."""
        self._selecting = selecting is True
        await self._identify_and_show()

    @action
    def delete_many(self, memories: Memories, selection: dict[str, Any]) -> Iterator[None]:
        def delete() -> Done:
            deleted = deletions.delete(memories, self._selected(memories, selection))
            return Done("deleted", len(deleted), deleted)

        yield from self._batch(delete)

    @action
    def categorize_many(self, memories: Memories, selection: dict[str, Any], category: str) -> Iterator[None]:
        yield from self._batch(lambda: self._update("categorized", memories, selection, category, None))

    @action
    def pin_many(self, memories: Memories, selection: dict[str, Any], pinned: bool) -> Iterator[None]:
        word = "pinned" if pinned else "unpinned"
        yield from self._batch(lambda: self._update(word, memories, selection, None, pinned))

    def _update(
        self, word: str, memories: Memories, selection: dict[str, Any], category: object, pinned: object
    ) -> Done:
        ids, wanted = self._selected(memories, selection), corrections.details(category, ..., pinned)
        with writing(memories) as step:
            before = {
                r.id: {name: getattr(r, name) for name in wanted} for r in step.all_permitted(ids, "edit")
            }
            bulk.update(step, dict.fromkeys(ids, wanted))
        return Done(word, len(ids), before=before, after=wanted)

    @action
    def export_many(self, memories: Memories, selection: dict[str, Any], format: str) -> Iterator[Any]:
        files = []

        def export() -> Done:
            ids = self._selected(memories, selection)
            files.append(download_of(memories, validation.choice(format, "format", Format), ids))
            return Done("exported", len(ids))

        yield from self._batch(export)
        yield from files
