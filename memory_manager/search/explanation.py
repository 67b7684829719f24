"""A score taken apart, for every row and not only the best: what recall is too hurried to work out."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.search import ranking
from memory_manager.search.calibration import Scale
from memory_manager.search.index import View
from memory_manager.search.ranking import MEANING_WEIGHT, Levels, Rows

_AT_ONCE = 8_192


class Parts(NamedTuple):
    no: int
    score: float
    meaning: float
    keyword: float
    strength: float


class Explained(NamedTuple):
    best: list[Parts]
    floor: float


def explain(
    views: Sequence[View],
    outsiders: Sequence[View],
    query: str,
    vector: NDArray[np.float32] | None,
    *,
    now: int,
    k: int,
    including: Collection[int],
    scale: Scale,
) -> Explained:
    """The best `k` rows of each view, and those that it is `including`, best first.

    `outsiders` are rows that recall does not search. They are weighed as the others are, and change no score.
    """
    inside, outside = ranking.visible_rows(views, now), ranking.visible_rows(outsiders, now)
    directions, levels = ranking.centred(inside, vector, scale)
    if directions is None and vector is not None:
        directions, levels = ranking.weighted([vector], 0.0, scale)
    found: list[Parts] = []
    for part, shares in zip([*inside, *outside], ranking.keyword_shares(inside, query, outside), strict=True):
        found += _best_of(part, shares, directions, levels, now, k, including)
    floor = ranking.floor_for(inside, vector)
    return Explained(sorted(found, key=lambda one: (one.score, one.no), reverse=True), floor)


def _best_of(
    part: Rows,
    shares: NDArray[np.float32],
    directions: NDArray[np.float32] | None,
    levels: Levels,
    now: int,
    k: int,
    including: Collection[int],
) -> Iterator[Parts]:
    index, slots = part.partition, part.visible.nonzero()[0]
    keyword, meaning = shares[slots], np.zeros(len(slots), np.float32)
    fused = keyword
    if directions is not None:
        pieces = np.split(slots, range(_AT_ONCE, len(slots), _AT_ONCE))
        meaning = np.concatenate([ranking.meaning_of([(index, some)], directions, levels) for some in pieces])
        meaning *= part.embedded[slots]
        fused = np.where(part.embedded[slots], meaning + keyword * (1 - MEANING_WEIGHT), keyword)
    strength = index.strength(slots, now)
    scores, nos = ranking.faded(fused, strength), index.nos[slots]
    chosen = np.union1d(np.lexsort((nos, scores))[-k:], np.isin(nos, list(including)).nonzero()[0])
    for at in chosen.tolist():
        values = (
            scores[at],
            meaning[at] / MEANING_WEIGHT,
            keyword[at],
            1 if strength is None else strength[at],
        )
        yield Parts(int(nos[at]), *np.clip(values, 0, 1).tolist())
