"""The embedder, and what the store does when it cannot use it."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import patience
from memory_manager.domain.errors import InvalidInput, StoreUnavailable
from memory_manager.domain.types import StoreStatus
from memory_manager.search.calibration import Calibration, calibrate
from memory_manager.search.embedders import Embedder, supply_of
from memory_manager.search.model_files import ModelUnavailable, StillDownloading
from memory_manager.storage import glance, meta
from memory_manager.storage.transaction import Transaction

Vector = NDArray[np.float32]
_Embed = Callable[[Sequence[str]], object]

_by_plain_cosines = ContextVar("by_plain_cosines", default=False)
_log = logging.getLogger("memory_manager")
# An embedder that is down is left alone for this many times as long as it took to fail.
_BACK_OFF = 20
_QUICK_FAILURE_SECONDS = 0.05
_LONGEST_WAIT_SECONDS = 300
_CAP_SECONDS = 3_600
"""How long batches stay small, since the failure that made them so may have been a passing one."""
_SET_ASIDE_FOR = 3_600_000_000
_PROBE = ["ready"]


class _BadVectors(Exception):
    pass


class _TooSlow(Exception):
    pass


class SetAside:
    """The rows whose text the embedder refused, which the backlog leaves alone for an hour."""

    def __init__(self) -> None:
        self._nos: frozenset[int] = frozenset()
        self._since = 0

    def at(self, now: int) -> frozenset[int]:
        return self._nos if 0 <= now - self._since < _SET_ASIDE_FOR else frozenset()

    def add(self, nos: Sequence[int], now: int) -> None:
        if nos:
            _log.warning("The embedder refused %d texts, which are found by keyword alone.", len(nos))
            earlier = self.at(now)
            self._nos, self._since = earlier.union(nos), self._since if earlier else now

    def clear(self) -> None:
        self._nos = frozenset()


class Embedding:
    def __init__(self, embedder: Embedder) -> None:
        if not isinstance(embedder, Embedder) or not isinstance(embedder.dim, int) or embedder.dim < 1:
            raise InvalidInput("An embedder needs a name, a positive dim and embed(texts).")
        self._embedder = embedder
        self._for_queries: _Embed | None = getattr(embedder, "embed_queries", None)
        self._calibration = Calibration() if getattr(embedder, "calibrated", False) else None
        self._calibrating: Future[Calibration] | None = None
        self.dim, self.supply = embedder.dim, supply_of(embedder)
        self.tag = f"{embedder.name}/{embedder.dim}"
        self.refused_memories, self.refused_quotes = SetAside(), SetAside()
        self._recorded: str | None = None
        self._failure: str | None = None
        self._retry_at = 0.0
        self._cap, self._cap_until = 0, 0.0
        self._overdue: Future[Vector] | None = None
        self._overdue_until = 0.0

    @property
    def matches(self) -> bool:
        """Whether the stored vectors are this embedder's."""
        return self._recorded == self.tag

    @property
    def scales(self) -> Calibration:
        """Known once `calibrate` has said so, as it has when `query` gives a vector."""
        found = self._calibration or Calibration()
        return Calibration(facts=found.facts) if _by_plain_cosines.get() else found

    @contextmanager
    def scoring_for(self, min_score: float | None) -> Iterator[None]:
        """A floor that a host gives for an embedder of its own was tuned on that embedder's cosines."""
        tuned = bool(min_score) and not hasattr(self._embedder, "calibrated")
        token = _by_plain_cosines.set(tuned or _by_plain_cosines.get())
        try:
            yield
        finally:
            _by_plain_cosines.reset(token)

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
                "It searches by keyword until it is opened with the former, or moved to the latter by "
                "reembed() or `memory-manager maintain --reembed`.",
            )
        if self._failure:
            return StoreStatus(
                search="keyword",
                reason="embedder_unavailable",
                message=f"The embedder is unavailable: {self._failure} "
                "Memories are still saved, searched by keyword, and embedded once it works.",
            )
        return StoreStatus(search="hybrid")

    def each(self, texts: Sequence[str], embed: _Embed | None = None) -> list[Vector | None] | None:
        """Unit vectors, with None for a text that is refused. None if the store has to do without."""
        if not self.matches or not texts or time.monotonic() < self._retry_at:
            return None
        try:
            return self.require_each(texts, embed)
        except StoreUnavailable:
            return None

    def vectors(self, texts: Sequence[str]) -> Vector | None:
        """For comparing: a refused text gets zeros, and so is like no other."""
        found = self.each(texts)
        return None if found is None else self._filled(found)

    def vector(self, text: str, embed: _Embed | None = None) -> Vector | None:
        found = glance.once((self, text, embed is None), lambda: self.each([text], embed))
        return None if found is None else found[0]

    def query(self, text: str) -> Vector | None:
        """To search with, and to score by `scales.queries`."""
        if not self.calibrate():
            return None
        vector = self.vector(text, self._for_queries)
        return None if vector is None else self.scales.aimed(vector)

    def calibrate(self) -> bool:
        """Whether the scale is known. The work goes on after a caller with a deadline has stopped waiting."""
        if self._calibration is None and self.matches and time.monotonic() >= self._retry_at:
            seconds = patience.left()
            if seconds == math.inf:
                with suppress(StoreUnavailable):
                    self._calibration = self._measured()
            else:
                work = self._calibrating = self._calibrating or patience.in_background(self._measured)
                if wait([work], seconds / 4).done:
                    self._calibrating = None
                    self._calibration = None if work.exception() else work.result()
        return self._calibration is not None

    def _measured(self) -> Calibration:
        return calibrate(
            lambda texts: self._filled(self.require_each(texts, self._for_queries)),
            lambda texts: self._filled(self.require_each(texts)),
        )

    def _filled(self, rows: Sequence[Vector | None]) -> Vector:
        return np.array([np.zeros(self.dim, np.float32) if row is None else row for row in rows])

    def require_each(self, texts: Sequence[str], embed: _Embed | None = None) -> list[Vector | None]:
        """With no texts, this only proves that the embedder works."""
        started, embed = time.monotonic(), embed or self._embedder.embed
        try:
            if self._failure or not texts:
                self._call(_PROBE, embed)
            found = self._in_batches(list(texts), embed)
        except Exception as error:
            raise self._down(error, time.monotonic() - started) from None
        self._failure, self._retry_at = None, 0.0
        return found

    def _in_batches(self, texts: list[str], embed: _Embed, *, probed: bool = False) -> list[Vector | None]:
        found: list[Vector | None] = []
        while (done := len(found)) < len(texts):
            size = self._cap if time.monotonic() < self._cap_until else len(texts)
            found += self._batch(texts[done : done + size], embed, probed)
        return found

    def _batch(self, texts: list[str], embed: _Embed, probed: bool) -> list[Vector | None]:
        """A failure is the texts' own if a harmless one still works. If not, that one's error is raised."""
        if (found := self._try(texts, embed)) is not None:
            return list(found)
        if len(texts) == 1 or not probed:
            self._call(_PROBE, embed)
            # A passing failure must not be taken for a refusal, or for a cap.
            if (found := self._try(texts, embed)) is not None:
                return list(found)
        if len(texts) == 1:
            return [None]
        half = (len(texts) + 1) // 2
        both = [
            row for some in (texts[:half], texts[half:]) for row in self._in_batches(some, embed, probed=True)
        ]
        capped = time.monotonic() < self._cap_until and self._cap <= half
        if not capped and all(row is not None for row in both):
            self._cap, self._cap_until = half, time.monotonic() + _CAP_SECONDS
        return both

    def _try(self, texts: list[str], embed: _Embed) -> Vector | None:
        try:
            return self._call(texts, embed)
        except (ModelUnavailable, _TooSlow):
            raise
        except Exception:
            return None

    def _call(self, texts: list[str], embed: _Embed) -> Vector:
        """A caller with a deadline gives it half of the time left, and none while an earlier call hangs."""
        if (seconds := patience.left()) == math.inf:
            return self._unit(embed(list(texts)), len(texts))
        if self._overdue and not self._overdue.done() and time.monotonic() < self._overdue_until:
            raise _TooSlow("it is slow to answer.")
        call = patience.in_background(lambda: self._unit(embed(list(texts)), len(texts)))
        if not wait([call], seconds / 2).done:
            self._overdue, self._overdue_until = call, time.monotonic() + seconds * _BACK_OFF
            raise _TooSlow("it is slow to answer.")
        return call.result()

    def _down(self, error: Exception, took: float) -> StoreUnavailable:
        # Another embedder's message may quote the text that it was given.
        ours = isinstance(error, ModelUnavailable | _BadVectors | _TooSlow)
        first, self._failure = not self._failure, str(error) if ours else f"it raised {type(error).__name__}."
        if took > _QUICK_FAILURE_SECONDS and not isinstance(error, StillDownloading | _TooSlow):
            self._retry_at = time.monotonic() + min(took * _BACK_OFF, _LONGEST_WAIT_SECONDS)
        if first:
            _log.warning("%s", self.status().message)
        return StoreUnavailable(f"The embedder is unavailable: {self._failure}")

    def _unit(self, raw: object, count: int) -> Vector:
        vectors = np.asarray(raw, dtype=np.float32)
        if vectors.shape != (count, self.dim):
            raise _BadVectors(f"it returned the shape {vectors.shape}, not {(count, self.dim)}.")
        lengths = np.sqrt(np.vecdot(vectors, vectors))
        if np.count_nonzero(np.isfinite(lengths)) < count:
            raise _BadVectors("it returned NaN or infinity.")
        unit: Vector = vectors / np.maximum(lengths, np.float32(1e-12))[:, None]
        return unit
