"""Recall: meaning and keywords fused into one score, over the rows that a reader may see."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.search import vectors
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
_LOOKED_UP_SINGLY = 500
_SCORED_DIRECTLY = 256


class Rows(NamedTuple):
    """The visible part of one partition."""

    partition: PartitionIndex
    visible: NDArray[np.bool_]
    embedded: NDArray[np.bool_]
    total: int


_Chosen = list[tuple[PartitionIndex, NDArray[np.intp]]]
"""Some slots of each partition."""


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
            if len(slots):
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
    shares = keyword_shares(parts, text)
    unembedded = [query.directions is None or np.count_nonzero(part.embedded) < part.total for part in parts]
    if len(exclude):
        _leave_out(parts, exclude)
    for part, share, by_keywords in zip(parts, shares, unembedded, strict=True):
        if by_keywords:
            among = part.visible if query.directions is None else part.visible & ~part.embedded
            slots = (among & (share >= query.floor)).nonzero()[0]
            hits += _top([(part.partition, slots)], share[slots], query)
    if query.directions is not None:
        hits += _by_both(parts, _joined(shares), query.directions, query)
    return [(no, score) for score, no in sorted(hits, reverse=True)[: query.k]]


def _leave_out(parts: list[Rows], nos: Collection[int]) -> None:
    if isinstance(nos, np.ndarray) and len(nos) * len(parts) > _LOOKED_UP_SINGLY:
        kept = np.isin(_joined([part.partition.nos[: len(part.visible)] for part in parts]), nos, invert=True)
        for part, (first, end) in zip(parts, pairwise(_starts(parts)), strict=True):
            for mask in (part.visible, part.embedded):
                mask &= kept[first:end]
        return
    listed = nos.tolist() if isinstance(nos, np.ndarray) else nos
    for part in parts:
        if slots := part.partition.slots_of(listed):
            part.visible[slots] = part.embedded[slots] = False


def _starts(parts: list[Rows]) -> list[int]:
    """Where each partition's slots begin if they are numbered through, and where the last one's end."""
    return [0, *accumulate([len(part.visible) for part in parts])]


def _by_both(
    parts: list[Rows], shares: NDArray[np.float32], directions: NDArray[np.float32], query: _Query
) -> list[tuple[float, int]]:
    """The top of the fused score, without computing it for every row.

    FAISS gives the nearest rows, and so a ceiling on the meaning of all the others. Only rows whose keywords
    could lift that ceiling past the k-th best score so far stay in the running, until none is left. The
    partitions' slots are numbered through, so that they share one shortlist.
    """
    running, tables = _joined([part.embedded for part in parts]), [part.partition.vectors for part in parts]
    starts = _starts(parts)
    hits: list[tuple[float, int]] = []
    shortlist = max(_SHORTLIST, 2 * query.k)
    direct = shortlist
    while left := np.count_nonzero(running):
        if left <= direct:
            slots, ceiling = running.nonzero()[0], None
        else:
            slots, ceiling = vectors.nearest(tables, starts, directions[0], running, shortlist)
        chosen = _by_partition(parts, starts, slots)
        scores = meaning_of(chosen, directions, query.levels) + shares[slots] * (1 - MEANING_WEIGHT)
        hits = sorted(hits + _top(chosen, scores, query), reverse=True)[: query.k]
        if ceiling is None:
            break
        running[slots] = False
        to_beat = hits[-1][0] if len(hits) == query.k else query.floor
        running &= shares > (to_beat - ceiling - query.levels.centred) / (1 - MEANING_WEIGHT)
        shortlist *= 2
        direct = max(_SCORED_DIRECTLY, shortlist)
    return hits


def _joined(pieces: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


def _by_partition(parts: list[Rows], starts: Sequence[int], slots: NDArray[np.intp]) -> _Chosen:
    """`slots` are in order."""
    if len(parts) == 1:
        return [(parts[0].partition, slots)]
    return [
        (parts[at].partition, slots[first:end] - starts[at])
        for at, (first, end) in enumerate(pairwise(slots.searchsorted(starts).tolist()))
        if first < end
    ]


def meaning_of(chosen: _Chosen, directions: NDArray[np.float32], levels: Levels) -> NDArray[np.float32]:
    """Already weighted."""
    products = vectors.products([index.vectors.codes(slots) for index, slots in chosen], directions)
    meaning: NDArray[np.float32] = np.minimum(products[0] + levels.centred, products[-1] + levels.at_most)
    return meaning


def faded(scores: NDArray[np.floating], strength: NDArray[np.float64] | None) -> NDArray[np.floating]:
    return scores if strength is None else scores - scores.clip(0) * (1 - FADED_WEIGHT) * (1 - strength)


def _top(chosen: _Chosen, scores: NDArray[np.floating], query: _Query) -> list[tuple[float, int]]:
    if query.fade_at is not None:
        each = [index.strength(slots, query.fade_at) for index, slots in chosen]
        if any(some is not None for some in each):
            whole = [
                np.ones(len(s)) if some is None else some for some, (_, s) in zip(each, chosen, strict=True)
            ]
            scores = faded(scores, _joined(whole))
    nos = _joined([index.nos[slots] for index, slots in chosen])
    if len(nos) > max(query.k, _SCORED_DIRECTLY):
        contending = scores >= np.partition(scores, -query.k)[-query.k]
        nos, scores = nos[contending], scores[contending]
    order = np.lexsort((nos, scores))[-query.k :]
    best = zip(scores[order].tolist(), nos[order].tolist(), strict=True)
    return [(score, no) for score, no in best if score >= query.floor]
