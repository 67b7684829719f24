"""What one store's handles share, and what one operation works with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memory_manager.domain import access, validation
from memory_manager.domain.access import Viewer
from memory_manager.domain.moments import ALWAYS, Period
from memory_manager.domain.policy import Policy
from memory_manager.domain.record import Record
from memory_manager.domain.types import Verb
from memory_manager.search.index import View
from memory_manager.service.runtime.embedder import Embedding, Vector
from memory_manager.service.runtime.indexes import Indexes
from memory_manager.storage import partitions, records, vectors
from memory_manager.storage.database import Database
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction

Judge = Callable[[str, str], str | bool | None]


@dataclass
class Core:
    database: Database
    embedding: Embedding
    indexes: Indexes
    clock: Callable[[], datetime]
    judge: Judge
    visitor_limit: int
    leaver_window: int
    policy: Policy | None = None
    trail_retention: int | None = None
    chores: list[Callable[[], object]] = field(default_factory=list)
    """Work that layers above the store want done at the start of each `maintain()`."""
    model_problems: dict[str, str] = field(default_factory=dict)
    """By agent."""
    quote_spans: dict[str, int] = field(default_factory=dict)
    """By agent, how long this process's Archivist keeps quotes. 0 if it keeps none."""
    saved_quote_spans: dict[str, int] = field(default_factory=dict)
    """Those that the database is known to have too."""

    def now(self) -> int:
        return validation.moment(self.clock(), "The clock's time")


@dataclass(slots=True)
class Step:
    """One operation's transaction, the person as the directory has them in it, and its time."""

    core: Core
    tx: Transaction
    viewer: Viewer
    now: int

    @property
    def actor(self) -> Actor:
        return Actor(self.now, self.viewer.user, self.viewer.agent)

    @property
    def partitions(self) -> list[str]:
        return access.partitions(self.viewer)

    def expect_a_search(self) -> None:
        self.tx.ahead(partitions.marks, self.tx, self.partitions)

    def tell_panels(self) -> None:
        partitions.tell_panels(self.tx, self.viewer.workspace, self.viewer.user)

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

    def all_traceable(self, ids: Sequence[str]) -> list[Record]:
        """In the order asked for. One that is not there refuses them all."""
        found = {record.id: record for record in records.by_ids(self.tx, ids)}
        if not all(id_ in found and access.can_trace(self.viewer, found[id_], self.now) for id_ in ids):
            raise access.not_found()
        return [found[id_] for id_ in ids]

    def all_permitted(self, ids: Sequence[str], verb: Verb) -> list[Record]:
        found = self.all_traceable(ids)
        for record in found:
            access.require(self.viewer, record, verb, self.now)
        return found

    def owned(self) -> list[Record]:
        """Every live memory here that is this person's."""
        found = records.owned_in(self.tx, self.partitions, self.viewer.user)
        return [record for record in found if access.is_live(record, self.now)]

    def outside(self, period: Period) -> list[int]:
        """The row numbers that a search within this period leaves out."""
        return [] if period == ALWAYS else records.learned_outside(self.tx, self.partitions, period)

    @contextmanager
    def searching(
        self, allows: Callable[[Any], bool], among: Sequence[str] | None = None
    ) -> Iterator[list[View]]:
        """The indexes that this person reads, or those `among` them, narrowed by a test of each facet."""
        with self.core.indexes.holding(self.tx, self.partitions if among is None else among) as indexes:
            yield [View(index, allows) for index in indexes]


@dataclass(slots=True)
class Write(Step):
    """A step from `intake`: its texts were embedded before it, and what it changed is compared after it."""

    vectors: Mapping[str, Vector]
    changed: dict[int, Record | None]
    """By row number. A record given here is compared as it is, without being read back."""

    def compare_later(self, record: Record) -> None:
        self.changed[record.no] = None

    def store_vector(self, record: Record) -> None:
        """Without one for its text, the memory joins the backlog."""
        if (vector := self.vectors.get(record.text)) is None:
            vectors.drop(self.tx, record.no)
        else:
            vectors.put(self.tx, self.core.embedding.tag, [(record.no, vector.tobytes())])
