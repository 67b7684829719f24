"""A person's search: every typed word must match, so counts are exact."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.highlights import Span, matched_spans
from memory_manager.search.index import View
from memory_manager.search.postings import Postings
from memory_manager.search.words import find_at_word_start, fold, split_words


def match(views: Sequence[View], query: str, *, now: int) -> dict[Hashable, NDArray[np.int64]]:
    """The numbers of the visible rows that match, grouped by facet, in no particular order.

    Each typed word must begin a word of the text, category or source, whatever the case and accents.
    Punctuation is taken literally, and scripts without spaces match anywhere.
    """
    typed = list(dict.fromkeys(fold(query).split()))
    groups: dict[Hashable, NDArray[np.int64]] = {}
    for index, allows in views:
        matching = index.visible(allows, now)
        # Plain words first: they narrow the rows in which the others must be looked for.
        for word in sorted(typed, key=lambda word: not word.isalnum()):
            if matching.any():
                matching &= _holding(index.texts, word, matching) | _holding(index.extras, word, matching)
        slots = matching.nonzero()[0]
        if not len(slots):
            continue
        facet_ids = index.facet_ids[slots]
        counts = np.bincount(facet_ids)
        # NumPy radix-sorts small integers.
        nos = index.nos[slots[facet_ids.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")]]
        start = 0
        for facet_id, count in enumerate(counts.tolist()):
            if count:
                facet, group = index.facets[facet_id], nos[start : start + count]
                groups[facet] = np.concatenate([groups[facet], group]) if facet in groups else group
                start += count
    return groups


def has_every_word(query: str) -> Callable[[str], bool]:
    """The same test, for a text that is in no index."""
    typed = list(dict.fromkeys(fold(query).split()))
    return lambda text: all(
        find_at_word_start(folded, word) >= 0 for folded in [fold(text)] for word in typed
    )


def _holding(field: Postings, typed: str, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
    words = split_words(typed)
    holding = among
    for word in set(words):
        found = np.zeros(len(among), np.bool_)
        found[field.with_prefix(word)] = True
        holding = holding & found
    if words == [typed]:
        return holding
    texts = field.texts
    literal = [slot for slot in holding.nonzero()[0].tolist() if typed in texts[slot]]
    holding = np.zeros(len(among), np.bool_)
    holding[[slot for slot in literal if find_at_word_start(texts[slot], typed) >= 0]] = True
    return holding


def matched_span(text: str, query: str) -> Span | None:
    """The one phrase of `text` to mark for a typed search or a question, as code-point offsets."""
    return matched_spans([text], query)[0]
