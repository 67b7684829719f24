"""One partition's memories in searchable form. A cache: SQL can always rebuild it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.interning import Interned
from memory_manager.search.postings import Postings
from memory_manager.search.vectors import Vectors

_VACANT = np.iinfo(np.int64).min
_REPLACED_AT_ONCE = 500
_BYTES_PER_ROW = 110
_BYTES_PER_FACET = 400
_BYTES_PER_SOURCE = 300
_BYTES_WHEN_EMPTY = 4096


class Entries(NamedTuple):
    """What search needs of some memories. Times are microseconds, instants counted from the epoch.

    In columns, because an object for each row of a cold start would set off the garbage collector.
    """

    nos: Sequence[int]
    """Row numbers: unique across partitions, and larger for newer rows. None comes twice."""
    texts: Sequence[str]
    extras: Sequence[str]
    """Category and source label. A person's search matches them; recall does not."""
    vectors: Sequence[bytes | None]
    """A unit float32 vector, or None until the text is embedded."""
    facets: Sequence[Hashable]
    """The attributes that filters look at. Many rows share one."""
    until: Sequence[int]
    """The row is invisible from this instant."""
    half_life: Sequence[float]
    """0 for a memory that never fades."""
    touched: Sequence[int]
    sources: Sequence[str]
    """Apart from the facet, since each row may have its own."""
    dated: Sequence[int] = ()
    """When it was last said to be true. The default is `touched`."""


class PartitionIndex:
    """Rows live in numbered slots, with one array for each attribute. The caller does the locking."""

    def __init__(self, dim: int) -> None:
        self.texts = Postings()
        self.extras = Postings()
        self.vectors = Vectors(dim)
        self.nos = np.zeros(0, np.int64)
        self.embedded = np.zeros(0, np.bool_)
        self.lengths = np.zeros(0, np.int32)
        self.dated = np.zeros(0, np.int64)
        self.facet_ids = np.zeros(0, np.intp)
        self._facets, self._sources = Interned(), Interned()
        self.facets = self._facets.values
        self._source_ids = np.zeros(0, np.int32)
        self._until = np.zeros(0, np.int64)
        self._half_life = np.zeros(0, np.float64)
        self._touched = np.zeros(0, np.int64)
        self._no_vector = bytes(4 * dim)
        self._slot_of: dict[int, int] = {}
        self._vacant: list[int] = []
        self._last_sources: tuple[tuple[bytes, int], Mapping[str, int]] | None = None
        """The last answer of `commonest_sources`, which each keystroke of a search asks for."""

    def __len__(self) -> int:
        return len(self._slot_of)

    @property
    def size(self) -> int:
        """The number of slots, vacant ones included. The arrays may be longer."""
        return len(self._slot_of) + len(self._vacant)

    @property
    def nbytes(self) -> int:
        parts = self.texts.nbytes + self.extras.nbytes + self.vectors.nbytes
        rows = sum(column.nbytes for column in self._columns()) + self.size * _BYTES_PER_ROW
        shared = len(self.facets) * _BYTES_PER_FACET + len(self._sources.values) * _BYTES_PER_SOURCE
        return _BYTES_WHEN_EMPTY + parts + rows + shared

    def upsert(self, entries: Entries) -> None:
        """Add rows, replacing any with the same number."""
        if not set(map(len, filter(None, entries.vectors))) <= {len(self._no_vector)}:
            raise ValueError(f"This index takes vectors of {len(self._no_vector) // 4} float32 numbers.")
        self._last_sources = None
        entries = entries._replace(dated=entries.dated or entries.touched)
        if self._vacant or not self._slot_of.keys().isdisjoint(entries.nos):
            slots = [self._reuse_slot(entries, row) for row in range(len(entries.nos))]
            left = [slot is None for slot in slots]
            self._set_vectors({s: v for s, v in zip(slots, entries.vectors, strict=True) if s is not None})
            entries = Entries._make(list(compress(column, left)) for column in entries)
        if entries.nos:
            self._append(entries)

    def remove(self, nos: Iterable[int]) -> None:
        """Drop rows, with their words and vectors. Unknown numbers are ignored."""
        vacant = len(self._vacant)
        for no in nos:
            slot = self._slot_of.pop(no, None)
            if slot is None:
                continue
            self._last_sources = None
            self._release(slot)
            self._set_words(slot, "", "")
            self._until[slot], self._half_life[slot], self.facet_ids[slot] = _VACANT, 0, 0
            self._vacant.append(slot)
        self._set_vectors(dict.fromkeys(self._vacant[vacant:]))

    def unembedded(self, limit: int, but: Collection[int] = ()) -> list[int]:
        """The numbers of rows that have no vector yet."""
        if np.count_nonzero(self.embedded) == len(self):
            return []
        waiting = ~self.embedded[: self.size] & (self._until[: self.size] != _VACANT)
        nos: list[int] = self.nos[waiting.nonzero()[0][: limit + len(but)]].tolist()
        return [no for no in nos if no not in but][:limit]

    def visible(self, allows: Callable[[Hashable], bool], now: int) -> NDArray[np.bool_]:
        """Which slots hold a row that has not expired and whose facet is allowed."""
        visible = self._until[: self.size] > now
        refused = [facet_id for facet_id, facet in self.facets.items() if not allows(facet)]
        if refused:
            allowed = np.ones(self._facets.size, np.bool_)
            allowed[refused] = False
            visible &= allowed.take(self.facet_ids[: self.size])
        return visible

    def not_from(self, source: str) -> NDArray[np.int64]:
        """The numbers of the rows with any other source."""
        other = self._source_ids[: self.size] != self._sources.ids.get(source, -1)
        nos: NDArray[np.int64] = self.nos[: self.size][other & (self._until[: self.size] != _VACANT)]
        return nos

    def commonest_sources(self, allows: Callable[[Hashable], bool], now: int, most: int) -> Mapping[str, int]:
        """With how many visible rows each has."""
        if self._sources.ids.keys() <= {""}:
            return {}
        visible = self.visible(allows, now)
        asked = np.packbits(visible).tobytes(), most
        if self._last_sources is None or self._last_sources[0] != asked:
            self._last_sources = asked, self._count_sources(visible, most)
        return self._last_sources[1]

    def _count_sources(self, visible: NDArray[np.bool_], most: int) -> dict[str, int]:
        rows = np.bincount(self._source_ids[: self.size][visible])
        held = rows.nonzero()[0]
        if len(held) > most:
            held = held[np.argpartition(rows[held], -most - 1)[-most - 1 :]]
        names: Iterable[Any] = map(self._sources.values.__getitem__, held.tolist())
        counts = dict(zip(names, rows[held].tolist(), strict=True))
        counts.pop("", None)
        return counts

    def slots_of(self, nos: Iterable[int]) -> list[int]:
        return list(map(self._slot_of.__getitem__, filter(self._slot_of.__contains__, nos)))

    def strength(self, slots: NDArray[np.intp], now: int) -> NDArray[np.float64] | None:
        """From 1 (fresh) down to 0 for each slot, or None when none of them fades."""
        half_life = self._half_life[slots]
        if not np.count_nonzero(half_life):
            return None
        age = np.maximum(now - self._touched[slots], 0)
        strength: NDArray[np.float64] = np.exp2(-age / np.where(half_life > 0, half_life, np.inf))
        return strength

    def _columns(self) -> tuple[NDArray[np.generic], ...]:
        times = self._until, self._half_life, self._touched, self.dated
        return self.nos, self.embedded, self.lengths, self.facet_ids, self._source_ids, *times

    def _append(self, entries: Entries) -> None:
        nos, texts, extras, vectors, facets, until, half_life, touched, sources, dated = entries
        start, end = self.size, self.size + len(nos)
        if end > len(self.nos):
            for column in self._columns():
                column.resize(end + start // 4, refcheck=False)
        self.nos[start:end] = nos
        self.embedded[start:end] = list(map(bool, vectors))
        self.facet_ids[start:end] = self._facets.claim_all(facets)
        self._source_ids[start:end] = self._sources.claim_all(sources)
        self._until[start:end] = until
        self._half_life[start:end] = half_life
        self._touched[start:end] = touched
        self.dated[start:end] = dated
        self.lengths[start:end] = list(map(len, texts))
        self.texts.append(texts)
        self.extras.append(extras)
        self.vectors.append(self._matrix(vectors))
        self._slot_of.update(zip(nos, range(start, end), strict=True))

    def _reuse_slot(self, entries: Entries, row: int) -> int | None:
        """Put all of a row but its vector in its own slot or a vacant one, if there is either."""
        no = entries.nos[row]
        if no in self._slot_of:
            self._release(self._slot_of[no])
        elif self._vacant:
            self._slot_of[no] = self._vacant.pop()
        else:
            return None
        slot = self._slot_of[no]
        self.nos[slot] = no
        self.facet_ids[slot] = self._facets.claim(entries.facets[row])
        self._source_ids[slot] = self._sources.claim(entries.sources[row])
        self._until[slot] = entries.until[row]
        self._half_life[slot] = entries.half_life[row]
        self._touched[slot] = entries.touched[row]
        self.dated[slot], self.lengths[slot] = entries.dated[row], len(entries.texts[row])
        self._set_words(slot, entries.texts[row], entries.extras[row])
        return slot

    def _set_words(self, slot: int, text: str, extra: str) -> None:
        self.texts.replace(slot, text)
        self.extras.replace(slot, extra)

    def _set_vectors(self, by_slot: Mapping[int, bytes | None]) -> None:
        rows = iter(by_slot.items())
        while some := dict(islice(rows, _REPLACED_AT_ONCE)):
            slots = np.array(list(some), np.intp)
            self.vectors.replace(slots, self._matrix(some.values()))
            self.embedded[slots] = list(map(bool, some.values()))

    def _matrix(self, vectors: Collection[bytes | None]) -> NDArray[np.float32]:
        joined = b"".join([vector or self._no_vector for vector in vectors])
        return np.frombuffer(joined, np.float32).reshape(len(vectors), -1)

    def _release(self, slot: int) -> None:
        self._facets.release(int(self.facet_ids[slot]))
        self._sources.release(int(self._source_ids[slot]))


class View(NamedTuple):
    """A partition as one reader sees it. `allows` is asked once for each distinct facet."""

    index: PartitionIndex  # type: ignore[assignment]  # hides tuple.index, which nothing uses
    allows: Callable[[Hashable], bool]
