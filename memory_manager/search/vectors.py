"""Unit vectors by slot: scanned by FAISS at 8 bits, then scored at 16.

Each component is a 16-bit fixed-point number, kept as two bytes in two tables. FAISS scans the high bytes, a
quarter of the memory traffic of floats, and the low bytes make the shortlist's scores exact to about 1e-5.
Components of a unit vector lie in [-1, 1] whatever the embedder, so nothing is trained.

The scan is by distance between unsigned bytes, which FAISS computes in whole numbers and so more quickly than
a signed product. Among vectors of one length, the order is the same.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SCALE = 127 * 256
# The middle of high byte 128, which stands for 0: dropping the low byte then rounds to the nearest.
_ZERO = 128 * 256 + 128
_ROWS_AT_ONCE = 2048

Codes = tuple[NDArray[np.uint8], NDArray[np.uint8]]
"""The high and the low bytes of some vectors."""


class Vectors:
    def __init__(self, dim: int) -> None:
        import faiss

        self._faiss: Any = faiss
        self._dim = dim
        self._index = faiss.IndexScalarQuantizer(dim, faiss.ScalarQuantizer.QT_8bit_direct, faiss.METRIC_L2)
        self._high: NDArray[np.uint8] = np.empty((0, dim), np.uint8)
        self._low: NDArray[np.uint8] = np.empty((0, dim), np.uint8)
        self._summed: NDArray[np.bool_] = np.zeros(0, np.bool_)
        self._sum: NDArray[np.int64] = np.zeros(dim, np.int64)

    @property
    def nbytes(self) -> int:
        return self._high.nbytes + self._low.nbytes + self._summed.nbytes + self._sum.nbytes

    def append(self, vectors: NDArray[np.float32]) -> None:
        high, low = _encode(vectors)
        start, end = len(self._high), len(self._high) + len(vectors)
        self._index.add_sa_codes(high)
        # A view of FAISS's own table, which moves when it grows.
        self._high = self._faiss.rev_swig_ptr(self._index.codes.data(), end * self._dim).reshape(end, -1)
        if end > len(self._low):
            room = end + start // 4
            self._low.resize((room, self._dim), refcheck=False)
            self._summed.resize(room, refcheck=False)
        self._low[start:end] = low

    def replace(self, slots: NDArray[np.intp], vectors: NDArray[np.float32]) -> None:
        high, low = _encode(vectors)
        # A use reloads a fading memory, whose vector is as it was.
        if (high.tobytes(), low.tobytes()) == (self._high[slots].tobytes(), self._low[slots].tobytes()):
            return
        self._sum -= self._total(slots[self._summed[slots]])
        self._summed[slots] = False
        self._high[slots], self._low[slots] = high, low

    def sum(self, among: NDArray[np.bool_]) -> NDArray[np.float32]:
        """The sum of the chosen vectors, at the cost of those that differ from the last choice."""
        summed = self._summed[: len(among)]
        changed = (summed != among).nonzero()[0]
        if len(changed):
            joined = among[changed]
            self._sum += self._total(changed[joined]) - self._total(changed[~joined])
            summed[:] = among
        return self._sum.astype(np.float32) / np.float32(_SCALE)

    def dot(self, slots: NDArray[np.intp], queries: NDArray[np.float32]) -> NDArray[np.float32]:
        """One row for each query, holding its product with each slot's vector."""
        return products([self.codes(slots)], queries)

    def codes(self, slots: NDArray[np.intp]) -> Codes:
        return self._high.take(slots, axis=0), self._low.take(slots, axis=0)

    def scan(
        self, unsigned: NDArray[np.float32], among: NDArray[np.bool_], count: int
    ) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """The distances and slots of the nearest `count`, or of all that are chosen if they are fewer."""
        chosen, parameters = int(np.count_nonzero(among)), None
        if not chosen:
            return np.empty(0, np.float32), np.empty(0, np.intp)
        if chosen < len(among):
            bitmap = np.packbits(among, bitorder="little")
            parameters = self._faiss.SearchParameters(sel=self._faiss.IDSelectorBitmap(bitmap))
        distances, slots = self._index.search(unsigned, min(count, chosen), params=parameters)
        return distances[0], slots[0]

    def _total(self, slots: NDArray[np.intp]) -> NDArray[np.int64]:
        total = np.full(self._dim, -_ZERO * len(slots), np.int64)
        for start in range(0, len(slots), _ROWS_AT_ONCE):
            some = slots[start : start + _ROWS_AT_ONCE]
            total += self._high.take(some, axis=0).sum(axis=0, dtype=np.int32) * 256
            total += self._low.take(some, axis=0).sum(axis=0, dtype=np.int32)
        return total


def products(codes: Sequence[Codes], queries: NDArray[np.float32]) -> NDArray[np.float32]:
    """One row for each query, holding its product with each of these vectors in turn."""
    high, low = codes[0] if len(codes) == 1 else map(np.concatenate, zip(*codes, strict=True))
    whole = high.astype(np.uint16)
    whole <<= 8
    whole |= low
    # Wraps round to the signed number.
    whole -= _ZERO
    # Unlike `@`, vecdot never wakes BLAS's thread pool, and a row's result does not depend on its place.
    found: NDArray[np.float32] = np.vecdot(whole.view(np.int16).astype(np.float32), queries[:, None])
    return found / np.float32(_SCALE)


def nearest(
    tables: Sequence[Vectors],
    starts: Sequence[int],
    query: NDArray[np.float32],
    among: NDArray[np.bool_],
    count: int,
) -> tuple[NDArray[np.intp], float]:
    """About the best `count` of more chosen slots than that, in order, and a ceiling on the others' products.

    The tables' slots are numbered through, each table's from its start to the next.
    """
    import faiss

    sizes = np.abs(query)
    stretch = 127 / max(float(sizes[sizes.argmax()]), 1e-9)
    whole_numbers = np.rint(query * stretch)
    unsigned = (whole_numbers + np.float32(128))[None]
    # One query gains nothing from OpenMP, whose pool hangs in a forked worker. The setting is per thread.
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        found = [
            table.scan(unsigned, among[starts[at] : starts[at + 1]], count) for at, table in enumerate(tables)
        ]
    finally:
        faiss.omp_set_num_threads(threads)
    distances, slots = found[0]
    if len(found) > 1:
        distances = np.concatenate([some for some, _ in found])
        best = distances.argsort(kind="stable")[:count]
        distances = distances[best]
        slots = np.concatenate([some + starts[at] for at, (_, some) in enumerate(found)])[best]
    slots.sort()
    # A vector of zeros seems nearer than it is, which only raises the ceiling.
    product = (float(np.vecdot(whole_numbers, whole_numbers)) + 127**2 - float(distances[-1])) / 2
    return slots, product / (127 * stretch)


def _encode(vectors: NDArray[np.float32]) -> Codes:
    scaled = np.maximum(np.minimum(vectors, 1), -1)
    scaled *= _SCALE
    scaled += _ZERO + 0.5
    codes = scaled.astype(np.uint16)
    return (codes >> 8).astype(np.uint8), codes.astype(np.uint8)
