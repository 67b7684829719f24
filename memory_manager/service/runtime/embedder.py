"""The embedder, and what the store does when it cannot use it."""

import logging
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain.errors import InvalidInput, StoreUnavailable
from memory_manager.domain.types import StoreStatus
from memory_manager.search.embedders import Embedder, ModelUnavailable
from memory_manager.storage import glance, meta
from memory_manager.storage.transaction import Transaction

Vector = NDArray[np.float32]

_log = logging.getLogger("memory_manager")
# An embedder that fails slowly is left alone for this many times as long, so it cannot stall every request.
_BACK_OFF = 20
_QUICK_FAILURE_SECONDS = 0.05
_LONGEST_WAIT_SECONDS = 300


class _BadVectors(Exception):
    pass


class Embedding:
    def __init__(self, embedder: Embedder) -> None:
        if not isinstance(embedder, Embedder) or not isinstance(embedder.dim, int) or embedder.dim < 1:
            raise InvalidInput("An embedder needs a name, a positive dim and embed(texts).")
        self._embedder = embedder
        self.dim = embedder.dim
        self.tag = f"{embedder.name}/{embedder.dim}"
        self._recorded: str | None = None
        self._failure: str | None = None
        self._retry_at = 0.0

    @property
    def matches(self) -> bool:
        """Whether the stored vectors are this embedder's."""
        return self._recorded == self.tag

    def read_recorded(self, tx: Transaction) -> str | None:
        recorded = meta.get(tx, "embedder")
        changed, self._recorded = recorded != self._recorded, recorded
        if changed and recorded is not None and not self.matches:
            _log.warning("%s", self.status().message)
        return recorded

    def status(self) -> StoreStatus:
        if not self.matches:
            return StoreStatus(
                search="keyword",
                reason="embedder_mismatch",
                message=f"This store was embedded with {self._recorded} but opened with {self.tag}. "
                "It searches by keyword until reembed() is called.",
            )
        if self._failure:
            return StoreStatus(
                search="keyword",
                reason="embedder_unavailable",
                message=f"The embedder is unavailable: {self._failure} "
                "Memories are still saved, searched by keyword, and embedded once it works.",
            )
        return StoreStatus(search="hybrid")

    def vectors(self, texts: Sequence[str]) -> Vector | None:
        """Unit vectors, or None if the store has to do without."""
        if not self.matches or not texts or time.monotonic() < self._retry_at:
            return None
        try:
            return self.require_vectors(texts)
        except StoreUnavailable:
            return None

    def vector(self, text: str) -> Vector | None:
        vectors = glance.once((self, text), lambda: self.vectors([text]))
        return None if vectors is None else vectors[0]

    def require_vectors(self, texts: Sequence[str]) -> Vector:
        started = time.monotonic()
        try:
            vectors = self._unit(self._embedder.embed(list(texts)), len(texts))
        except Exception as error:
            # Another embedder's message may quote the text that it was given.
            ours = isinstance(error, ModelUnavailable | _BadVectors)
            first, self._failure = (
                not self._failure,
                str(error) if ours else f"it raised {type(error).__name__}.",
            )
            took = time.monotonic() - started
            if took > _QUICK_FAILURE_SECONDS:
                self._retry_at = time.monotonic() + min(took * _BACK_OFF, _LONGEST_WAIT_SECONDS)
            if first:
                _log.warning("%s", self.status().message)
            raise StoreUnavailable(f"The embedder is unavailable: {self._failure}") from None
        self._failure, self._retry_at = None, 0.0
        return vectors

    def _unit(self, raw: object, count: int) -> Vector:
        vectors = np.asarray(raw, dtype=np.float32)
        if vectors.shape != (count, self.dim):
            raise _BadVectors(f"it returned the shape {vectors.shape}, not {(count, self.dim)}.")
        lengths = np.sqrt(np.vecdot(vectors, vectors))
        if np.count_nonzero(np.isfinite(lengths)) < count:
            raise _BadVectors("it returned NaN or infinity.")
        unit: Vector = vectors / np.maximum(lengths, np.float32(1e-12))[:, None]
        return unit
