"""Recall: meaning and keywords fused into one score, over the rows that a reader may see."""

import math
from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.calibration import AS_IT_IS, Scale
from memory_manager.search.function_words import query_keywords
from memory_manager.search.identifiers import Identifier, identifiers_in
from memory_manager.search.index import PartitionIndex, View
from memory_manager.search.words import stems

MEANING_WEIGHT = 0.7
CENTRING = 0.75
"""How much of the query's likeness to the reader's average memory is discounted: it tells no two apart."""
CENTRING_GAIN = 0.1
"""The most that centring adds to a cosine, so that the odd fact out does not answer every question."""
FADED_WEIGHT = 0.7
"""What is left of the score of a memory that has faded completely."""
KEYWORD_FLOOR = 0.18

IMAGINED_MEMORIES = 20
"""Added when weighing words, since a word in one of two memories is not thereby a common word."""
_PERMUTED_SHARE = -1.0
"""Below that of a row with no keyword, since an embedder can hardly tell two orders of the parts apart."""
_SHORTLIST = 48
_SCORED_DIRECTLY = 256


class Rows(NamedTuple):
    """The visible part of one partition."""

    partition: PartitionIndex
    visible: NDArray[np.bool_]
    embedded: NDArray[np.bool_]
    total: int


class Levels(NamedTuple):
    """What is added to the product with each direction."""

    centred: float = 0.0
    at_most: float = MEANING_WEIGHT * CENTRING_GAIN


class _Query(NamedTuple):
    directions: NDArray[np.float32] | None
    """The weighted query, centred and then as it came."""
    levels: Levels
    k: int
    floor: float
    fade_at: int | None


def default_floor(memories: int) -> float:
    """The score below which a hit is noise. The more memories, the higher the best chance resemblance."""
    return min(0.13 + 0.028 * math.log(max(memories, 3)), 0.36)


def floor_for(parts: Sequence[Rows], vector: NDArray[np.float32] | None) -> float:
    return KEYWORD_FLOOR if vector is None else default_floor(sum(part.total for part in parts))


def rank(
    views: Sequence[View],
    query: str,
    vector: NDArray[np.float32] | None,
    *,
    now: int,
    k: int,
    min_score: float | None,
    exclude: Collection[int] = (),
    scale: Scale = AS_IT_IS,
) -> list[tuple[int, float]]:
    """The best `k` row numbers with their scores (0 to 1), best first, and newest first among equals.

    Without a `vector`, keywords alone decide. Rows that a view hides have no effect on any score. Rows in
    `exclude` are left out, and the others score as they would with them.
    """
    parts = visible_rows(views, now)
    if not parts or k <= 0:
        return []
    if min_score is None:
        min_score = floor_for(parts, vector)
    directions, levels = centred(parts, vector, scale)
    # Scores are clipped last, so that rows below 0 still come in order of likeness.
    best = _best(parts, query, _Query(directions, levels, k, min_score or -math.inf, now), exclude)
    return [(no, min(max(score, 0.0), 1.0)) for no, score in best]


def neighbours(
    views: Sequence[View], text: str, vector: NDArray[np.float32] | None, *, now: int, k: int
) -> list[int]:
    """The rows most like a new fact, faded or not: the ones that it might contradict."""
    parts = visible_rows(views, now)
    if not parts or k <= 0:
        return []
    directions = None if vector is None else np.array([vector * MEANING_WEIGHT], np.float32)
    return [no for no, _ in _best(parts, text, _Query(directions, Levels(), k, 0.05, None), ())]


def visible_rows(views: Sequence[View], now: int) -> list[Rows]:
    parts = []
    for index, allows in views:
        if not len(index):
            continue
        visible = index.visible(allows, now)
        if total := int(np.count_nonzero(visible)):
            parts.append(Rows(index, visible, visible & index.embedded[: index.size], total))
    return sorted(parts, key=attrgetter("total"), reverse=True)


def centred(
    parts: list[Rows], vector: NDArray[np.float32] | None, scale: Scale
) -> tuple[NDArray[np.float32] | None, Levels]:
    """The directions to search in, and constants that give back what centring takes on average."""
    embedded = 0 if vector is None else sum(int(np.count_nonzero(part.embedded)) for part in parts)
    if vector is None or not embedded:
        return None, Levels()
    mean = sum(part.partition.vectors.sum(part.embedded) for part in parts) / embedded
    discount = CENTRING * max(float(np.dot(vector, mean)), 0.0)
    moved = vector - mean * (discount / max(float(np.dot(mean, mean)), 1e-9))
    return weighted([moved, vector], discount, scale)


def weighted(
    directions: Sequence[NDArray[np.float32]], discount: float, scale: Scale
) -> tuple[NDArray[np.float32], Levels]:
    levels = Levels(MEANING_WEIGHT * scale.of(discount), MEANING_WEIGHT * (scale.offset + CENTRING_GAIN))
    return np.array(directions, np.float32) * (MEANING_WEIGHT * scale.gain), levels


def keyword_shares(parts: list[Rows], text: str, uncounted: Sequence[Rows] = ()) -> list[NDArray[np.float32]]:
    """For every slot, the share of the text's keywords that it holds. Rare ones among `parts` count more."""
    memories = sum(part.total for part in parts) + IMAGINED_MEMORIES
    wanted = query_keywords(text)
    holders = []
    for part in (*parts, *uncounted):
        each = part.partition.texts.with_stems(wanted)
        holders.append(each if part.total == len(part.visible) else [s[part.visible[s]] for s in each])
    found = [sum(len(slots) for slots in of_stem[: len(parts)]) for of_stem in zip(*holders, strict=True)]
    weights = [math.log(1 + (memories - count + 0.5) / (count + 0.5)) for count in found]
    whole = sum(weights)
    shares = [np.zeros(len(part.visible), np.float32) for part in (*parts, *uncounted)]
    for share, each in zip(shares, holders, strict=True):
        for slots, weight in zip(each, weights, strict=True):
            np.add.at(share, slots, np.float32(weight / whole))
    if identifiers := identifiers_in(text):
        _demote_permutations(parts, identifiers, shares[: len(parts)])
    return shares


def _demote_permutations(
    parts: list[Rows], identifiers: list[Identifier], shares: list[NDArray[np.float32]]
) -> None:
    """Where some row has an identifier exactly, a row with only its parts is about something else."""
    exact: list[set[int]] = [set() for _ in parts]
    alike: list[set[int]] = [set() for _ in parts]
    for identifier in identifiers:
        holders = [_holding(part, identifier) for part in parts]
        if any(exactly for exactly, _ in holders):
            for at, (exactly, in_any_order) in enumerate(holders):
                exact[at].update(exactly)
                alike[at].update(in_any_order)
    for share, exactly_one, permuted in zip(shares, exact, alike, strict=True):
        share[list(permuted - exactly_one)] = _PERMUTED_SHARE


def _holding(part: Rows, identifier: Identifier) -> tuple[list[int], list[int]]:
    """The slots that have it exactly, and all that have its parts, or all but one of three or more."""
    postings = part.partition.texts
    wanted = set(stems(identifier.parts))
    held = np.bincount(np.concatenate(postings.with_stems(wanted)))
    slots = (held >= len(wanted) - (len(wanted) > 2)).nonzero()[0]
    alike = slots[part.visible[slots]].tolist()
    return [slot for slot in alike if identifier.exactly.search(postings.texts[slot])], alike


def _best(parts: list[Rows], text: str, query: _Query, exclude: Collection[int]) -> list[tuple[int, float]]:
    hits: list[tuple[float, int]] = []
    for part, shares in zip(parts, keyword_shares(parts, text), strict=True):
        if len(hits) >= query.k:
            # What cannot beat the other partitions' best need not be looked for.
            hits = sorted(hits, reverse=True)[: query.k]
            query = query._replace(floor=hits[-1][0])
        if len(exclude):
            excluded = part.partition.slots_of(exclude)
            part.visible[excluded] = part.embedded[excluded] = False
        if query.directions is None:
            hits += _by_keywords(part.partition, part.visible, shares, query)
            continue
        if np.count_nonzero(part.embedded) < part.total:
            hits += _by_keywords(part.partition, part.visible & ~part.embedded, shares, query)
        hits += _by_both(part, shares, query.directions, query)
    return [(no, score) for score, no in sorted(hits, reverse=True)[: query.k]]


def _by_keywords(
    index: PartitionIndex, among: NDArray[np.bool_], shares: NDArray[np.float32], query: _Query
) -> list[tuple[float, int]]:
    slots = (among & (shares >= query.floor)).nonzero()[0]
    return _top(index, slots, shares[slots], query)


def _by_both(
    part: Rows, shares: NDArray[np.float32], directions: NDArray[np.float32], query: _Query
) -> list[tuple[float, int]]:
    """The top of the fused score, without computing it for every row.

    FAISS gives the nearest rows, and so a ceiling on the meaning of all the others. Only rows whose keywords
    could lift that ceiling past the k-th best score so far stay in the running, until none is left.
    """
    index, running = part.partition, part.embedded
    hits: list[tuple[float, int]] = []
    shortlist = max(_SHORTLIST, 2 * query.k)
    direct = shortlist
    while left := np.count_nonzero(running):
        if left <= direct:
            slots, ceiling = running.nonzero()[0], None
        else:
            slots, ceiling = index.vectors.nearest(directions[0], running, shortlist)
        scores = meaning_of(index, slots, directions, query.levels) + shares[slots] * (1 - MEANING_WEIGHT)
        hits = sorted(hits + _top(index, slots, scores, query), reverse=True)[: query.k]
        if ceiling is None:
            break
        running[slots] = False
        to_beat = hits[-1][0] if len(hits) == query.k else query.floor
        running &= shares > (to_beat - ceiling - query.levels.centred) / (1 - MEANING_WEIGHT)
        shortlist *= 2
        direct = max(_SCORED_DIRECTLY, shortlist)
    return hits


def meaning_of(
    index: PartitionIndex, slots: NDArray[np.intp], directions: NDArray[np.float32], levels: Levels
) -> NDArray[np.float32]:
    """Already weighted."""
    products = index.vectors.dot(slots, directions)
    meaning: NDArray[np.float32] = np.minimum(products[0] + levels.centred, products[-1] + levels.at_most)
    return meaning


def faded(scores: NDArray[np.floating], strength: NDArray[np.float64] | None) -> NDArray[np.floating]:
    return scores if strength is None else scores - scores.clip(0) * (1 - FADED_WEIGHT) * (1 - strength)


def _top(
    index: PartitionIndex, slots: NDArray[np.intp], scores: NDArray[np.floating], query: _Query
) -> list[tuple[float, int]]:
    scores = faded(scores, None if query.fade_at is None else index.strength(slots, query.fade_at))
    if len(slots) > max(query.k, _SCORED_DIRECTLY):
        contending = scores >= np.partition(scores, -query.k)[-query.k]
        slots, scores = slots[contending], scores[contending]
    nos = index.nos[slots]
    order = np.lexsort((nos, scores))[-query.k :]
    best = zip(scores[order].tolist(), nos[order].tolist(), strict=True)
    return [(score, no) for score, no in best if score >= query.floor]
