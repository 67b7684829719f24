"""Which of the things that a search finds really bear on a message."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from memory_manager.agent.understanding.inquiry import Inquiry, subjects
from memory_manager.domain.types import Hit
from memory_manager.search.words import keywords

Search = Callable[[str, int, float | None], list[Hit]]
"""Takes a query, the most hits and the floor."""
Compare = Callable[[str, int, Collection[str]], Iterable[Hit]]
"""A search with no floor, for the scores of the given ids. It may stop once it has them."""

_CLOSE = 0.35
"""A statement that shares no subject with a memory must score this much to be about it."""
_COMPARED = 50
_DOUBTED_FROM = 0.22
# Shares of the best score.
_IN_THE_RUNNING = 0.4
_FOLLOWS = 0.6
_NEAR_THE_BEST = 0.8


def bearing(search: Search, compare: Compare, inquiry: Inquiry, k: int, min_score: float | None) -> list[Hit]:
    """A floor that the host gave is the only test of closeness."""
    if not inquiry.query or not k:
        return []
    if inquiry.second_reading:
        return _by_both_readings(search, compare, inquiry, k, min_score)
    found = search(inquiry.query, k, min_score)
    if min_score is not None or inquiry.thorough:
        return found
    if not inquiry.asks and not inquiry.chosen:
        about = subjects(inquiry.query)
        found = [hit for hit in found if hit.score >= _CLOSE or about.intersection(keywords(hit.memory.text))]
    return list(_contending(found, inquiry.query, _IN_THE_RUNNING))


def is_by_chance(hit: Hit, query: str) -> bool:
    """A weak match whose only words in common carry no topic, as "a good tent" and "a good stove" have."""
    shared = set(keywords(query)).intersection(keywords(hit.memory.text))
    about = subjects(query) if shared and hit.score < _CLOSE else frozenset()
    return bool(about) and about.isdisjoint(shared)


def _by_both_readings(
    search: Search, compare: Compare, inquiry: Inquiry, k: int, min_score: float | None
) -> list[Hit]:
    """Scored with the earlier turns and without, so that "What about Acme?" moves on to Acme."""
    found = search(inquiry.query, 2 * k, min_score)
    if min_score is None:
        found = list(_contending(found, inquiry.query, _FOLLOWS))
    ids = {hit.memory.id for hit in found}
    others = compare(inquiry.second_reading, max(k, _COMPARED), ids) if ids else []
    second = {hit.memory.id: hit.score for hit in others}
    found = [
        hit.model_copy(update={"score": (hit.score + second.get(hit.memory.id, 0)) / 2}) for hit in found
    ]
    found.sort(key=lambda hit: -hit.score)
    floor = _FOLLOWS * found[0].score if found and min_score is None else min_score or 0
    return [hit for hit in found if hit.score >= floor][:k]


def _contending(hits: Sequence[Hit], query: str, share: float, least: float = 0) -> Iterator[Hit]:
    """Those with this share of the best score, or with a word of the query that no better one has."""
    unanswered = set(keywords(query))
    for hit in hits:
        words = unanswered.intersection(keywords(hit.memory.text))
        unanswered -= words
        if words or hit.score >= max(share * hits[0].score, least):
            yield hit


def in_doubt(matches: Sequence[Hit], pairs: Iterable[frozenset[str]], query: str) -> frozenset[str]:
    """The ids of the facts whose disagreement matters to this question."""
    best = _contending(matches, query, _NEAR_THE_BEST, _DOUBTED_FROM) if query else matches
    ids = {hit.memory.id for hit in best}
    return frozenset(side for pair in pairs if pair & ids for side in pair)
