"""What one store's handles share, and what one operation works with."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from memory_manager.domain import access, validation
from memory_manager.domain.access import Viewer
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import Verb
from memory_manager.search.index import View
from memory_manager.service.embedding import Embedding
from memory_manager.service.indexes import Indexes
from memory_manager.storage import records
from memory_manager.storage.database import Database
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction

Judge = Callable[[str, str], str | bool | None]


class Step(NamedTuple):
    """One operation's transaction, the person as the directory has them in it, and its time."""

    tx: Transaction
    viewer: Viewer
    now: int

    @property
    def actor(self) -> Actor:
        return Actor(self.now, self.viewer.user, self.viewer.agent)

    @property
    def partitions(self) -> list[str]:
        return access.partitions(self.viewer)

    def find(self, memory_id: object) -> Record:
        """Unchecked: the caller decides what this person may know of it."""
        record = records.by_id(self.tx, validation.identifier(memory_id, "id"))
        if record is None:
            raise access.not_found()
        return record

    def readable(self, memory_id: object) -> Record:
        record = self.find(memory_id)
        if not access.can_read(self.viewer, record, self.now):
            raise access.not_found()
        return record

    def traceable(self, memory_id: object) -> Record:
        record = self.find(memory_id)
        if not access.can_trace(self.viewer, record, self.now):
            raise access.not_found()
        return record

    def permitted(self, memory_id: object, verb: Verb) -> Record:
        record = self.find(memory_id)
        access.require(self.viewer, record, verb, self.now)
        return record


@dataclass
class Core:
    database: Database
    embedding: Embedding
    indexes: Indexes
    clock: Callable[[], datetime]
    judge: Judge
    visitor_limit: int
    leaver_window: int
    chores: list[Callable[[], object]] = field(default_factory=list)
    """Work that layers above the store want done at the start of each `maintain()`."""

    def now(self) -> int:
        return validation.moment(self.clock(), "The clock's time")

    @contextmanager
    def searching(
        self, step: Step, allows: Callable[[Facet], bool], among: Sequence[str] | None = None
    ) -> Iterator[list[View]]:
        """The indexes that this person reads, or those `among` them, narrowed by a filter."""
        test: Callable[[Any], bool] = allows
        with self.indexes.holding(step.tx, step.partitions if among is None else among) as indexes:
            yield [View(index, test) for index in indexes]
