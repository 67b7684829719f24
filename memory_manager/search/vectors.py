"""Unit vectors by slot: scanned by FAISS at 8 bits, then scored at 16.

Each component is a 16-bit fixed-point number, kept as two bytes in two tables. FAISS scans the high bytes, a
quarter of the memory traffic of floats, and the low bytes make the shortlist's scores exact to about 1e-5.
Components of a unit vector lie in [-1, 1] whatever the embedder, so nothing is trained.

The scan is by distance between unsigned bytes, which FAISS computes in whole numbers and so more quickly than
a signed product. Among vectors of one length, the order is the same.
"""

import numpy as np
from numpy.typing import NDArray

_SCALE = 127 * 256
# The middle of high byte 128, which stands for 0: dropping the low byte then rounds to the nearest.
_ZERO = 128 * 256 + 128
_ROWS_AT_ONCE = 2048


class Vectors:
    def __init__(self, dim: int) -> None:
        import faiss

        self._faiss = faiss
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
        rows = self._high.take(slots, axis=0).astype(np.float32)
        rows *= 256
        rows += self._low.take(slots, axis=0)
        rows -= _ZERO
        # Unlike `@`, vecdot never wakes BLAS's thread pool, and a row's result does not depend on its place.
        products: NDArray[np.float32] = np.vecdot(rows, queries[:, None]) / np.float32(_SCALE)
        return products

    def nearest(
        self, query: NDArray[np.float32], among: NDArray[np.bool_], count: int
    ) -> tuple[NDArray[np.intp], float]:
        """About the best `count` of more chosen slots than that, and a ceiling on the others' products."""
        faiss = self._faiss
        sizes = np.abs(query)
        stretch = 127 / max(float(sizes[sizes.argmax()]), 1e-9)
        whole_numbers = np.rint(query * stretch)
        parameters = None
        if np.count_nonzero(among) < len(among):
            bitmap = np.packbits(among, bitorder="little")
            parameters = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))
        unsigned = whole_numbers + np.float32(128)
        # One query gains nothing from OpenMP, whose pool hangs in a forked worker. The setting is per thread.
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)
        try:
            distances, slots = self._index.search(unsigned[None], count, params=parameters)
        finally:
            faiss.omp_set_num_threads(threads)
        # A vector of zeros seems nearer than it is, which only raises the ceiling.
        product = (float(np.vecdot(whole_numbers, whole_numbers)) + 127**2 - float(distances[0, -1])) / 2
        return slots[0], product / (127 * stretch)

    def _total(self, slots: NDArray[np.intp]) -> NDArray[np.int64]:
        total = np.full(self._dim, -_ZERO * len(slots), np.int64)
        for start in range(0, len(slots), _ROWS_AT_ONCE):
            some = slots[start : start + _ROWS_AT_ONCE]
            total += self._high.take(some, axis=0).sum(axis=0, dtype=np.int32) * 256
            total += self._low.take(some, axis=0).sum(axis=0, dtype=np.int32)
        return total


def _encode(vectors: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    scaled = np.maximum(np.minimum(vectors, 1), -1)
    scaled *= _SCALE
    scaled += _ZERO + 0.5
    codes = scaled.astype(np.uint16)
    return (codes >> 8).astype(np.uint8), codes.astype(np.uint8)
