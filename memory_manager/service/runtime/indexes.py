"""In-process indexes, one per partition: built on demand, caught up before each read, bounded by an LRU."""

import logging
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from memory_manager.domain import interrupts
from memory_manager.domain.decay import half_life
from memory_manager.domain.moments import NEVER
from memory_manager.domain.record import Facet, Record, visible_until
from memory_manager.search.index import Entries, PartitionIndex
from memory_manager.service.runtime.embedder import Embedding
from memory_manager.storage import partitions
from memory_manager.storage.transaction import Transaction

_log = logging.getLogger("memory_manager")
_OVERSIZED = (
    "One search index takes %d MiB, and cache_bytes is %d MiB. Raise it, or searches will rebuild the index."
)
_BESIDE_THE_LARGEST = 8


class Contents(NamedTuple):
    """What a partition holds, and so how its index is made."""

    new: Callable[[int], PartitionIndex]
    catch_up: Callable[[Any, Transaction, str, int, str], None]
    """Takes the index, a transaction, the partition, the revision reached, and the embedder's tag."""


def _catch_up_with_memories(index: PartitionIndex, tx: Transaction, key: str, after: int, tag: str) -> None:
    if after:
        tx.ahead(next, partitions.changes(tx, key, after, tag))
        index.remove(partitions.departures(tx, key, after))
    for rows in partitions.changes(tx, key, after, tag):
        _apply(index, rows)


_MEMORIES = Contents(PartitionIndex, _catch_up_with_memories)


@dataclass(slots=True)
class _Slot:
    # Re-entrant, so that an interrupted thread can release it without knowing whether it got it.
    lock: "threading.RLock" = field(default_factory=threading.RLock)
    index: PartitionIndex | None = None
    epoch: str = ""
    revision: int = 0
    counted_bytes: int = 0


class Indexes:
    def __init__(self, embedding: Embedding, limit: int) -> None:
        self._embedding = embedding
        self._limit = limit
        self._warned = False
        self.clear()

    def clear(self) -> None:
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self.nbytes = 0
        self.compared: list[int] = []
        """New rows that were checked for conflicts and still have a marker. Stale when the indexes are."""

    def drop(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in keys:
                if slot := self._slots.pop(key, None):
                    self.nbytes -= slot.counted_bytes

    def drop_outdated(self, tx: Transaction) -> None:
        """Let go of indexes that may hold something that another process erased."""
        with self._lock:
            held = {key: slot.epoch for key, slot in self._slots.items()}
        marks = partitions.marks(tx, list(held))
        self.drop(key for key, epoch in held.items() if key not in marks or marks[key].epoch != epoch)

    @contextmanager
    def holding(
        self, tx: Transaction, keys: Sequence[str], contents: Contents = _MEMORIES
    ) -> Iterator[list[PartitionIndex]]:
        """The current indexes of these partitions, for this thread alone.

        Never inside a write: an index that had read uncommitted rows would keep them after a rollback.
        """
        if self._pid != os.getpid():
            self.clear()
        marks = partitions.marks(tx, keys)
        if gone := [key for key in keys if key not in marks and key in self._slots]:
            self.drop(gone)
        with self._lock:
            # One order for every thread, so that none waits for another that waits for it.
            slots = {key: self._most_recent(key) for key in sorted(marks)}
        held = [slot.lock for slot in slots.values()]

        def release() -> None:
            for lock in held:
                with suppress(RuntimeError):
                    lock.release()
            held.clear()
            interrupts.done(release)

        interrupts.expect(release)
        try:
            for lock in held:
                lock.acquire()
            try:
                yield [self._catch_up(tx, key, slot, marks[key], contents) for key, slot in slots.items()]
            finally:
                self._account(slots)
        finally:
            release()

    def _most_recent(self, key: str) -> _Slot:
        if key not in self._slots:
            self._slots[key] = _Slot()
        self._slots.move_to_end(key)
        return self._slots[key]

    def _account(self, used: dict[str, _Slot]) -> None:
        with self._lock:
            for key, slot in used.items():
                if slot.index is not None and self._slots.get(key) is slot:
                    size = slot.index.nbytes
                    if size > self._limit and not self._warned:
                        self._warned = True
                        _log.warning(_OVERSIZED, size // 2**20 + 1, self._limit // 2**20)
                    self.nbytes += size - slot.counted_bytes
                    slot.counted_bytes = size
            while (
                self.nbytes > self._limit and self._slots and (oldest := next(iter(self._slots))) not in used
            ):
                rest = self.nbytes - self._slots[oldest].counted_bytes
                # Or one person who fills the cache would start cold after anyone else's search.
                if rest <= self._limit // _BESIDE_THE_LARGEST:
                    break
                self.nbytes = rest
                del self._slots[oldest]

    def _catch_up(
        self, tx: Transaction, key: str, slot: _Slot, mark: partitions.Mark, contents: Contents
    ) -> PartitionIndex:
        if slot.index is None or slot.epoch != mark.epoch:
            if slot.index is not None:
                self.compared = []
            self._embedding.read_recorded(tx)
            slot.index, slot.epoch, slot.revision = contents.new(self._embedding.dim), mark.epoch, 0
        if slot.revision < mark.revision:
            try:
                contents.catch_up(slot.index, tx, key, slot.revision, self._embedding.tag)
            except BaseException:
                slot.index = None
                raise
            slot.revision = mark.revision
        return slot.index


def _apply(index: PartitionIndex, rows: Sequence[Any]) -> None:
    entries: Any = [[] for _ in Entries._fields]
    nos, texts, extras, vectors, row_facets, until, half_lives, touched, sources, dated = entries
    gone = []
    facets: dict[tuple[Any, ...], Facet] = {}
    for row in rows:
        _, no, state, text, source, vector, expires_at, retract_at, lifetime, uses, touched_at, at = row[:12]
        if state != "live":
            gone.append(no)
            continue
        values = row[12:]
        if (facet := facets.get(values)) is None:
            facet = Facet._make(values)
            # Where a fact was learned filters nothing, and would give each conversation a facet.
            facet = facets[values] = (
                facet if facet.scope == "conversation" else facet._replace(conversation=None)
            )
        nos.append(no)
        texts.append(text)
        extras.append(f"{facet.category}\n{source}")
        vectors.append(vector)
        row_facets.append(facet)
        until.append(NEVER if expires_at is retract_at is None else visible_until(expires_at, retract_at))
        half_lives.append(half_life(lifetime, facet.scope, uses, facet.pinned))
        touched.append(touched_at)
        sources.append(source)
        dated.append(at)
    index.remove(gone)
    if nos:
        index.upsert(Entries._make(entries))


def index_of(found: Sequence[Record], vectors: Mapping[int, bytes], dim: int) -> PartitionIndex:
    """Of memories that no partition's index holds, as if they were live and fresh."""
    index, nos, texts = PartitionIndex(dim), [r.no for r in found], [r.text for r in found]
    blank, zero, never = [""] * len(found), [0] * len(found), [NEVER] * len(found)
    index.upsert(Entries(nos, texts, blank, list(map(vectors.get, nos)), zero, never, zero, zero, blank))
    return index
