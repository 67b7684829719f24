"""A person's search: every typed word must match, so counts are exact."""

import re
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.index import View
from memory_manager.search.postings import Postings
from memory_manager.search.words import (
    STOP_WORDS,
    UNSPACED,
    blank_punctuation,
    fold,
    is_unspaced,
    split_words,
    stems,
)

_WORD = re.compile(f"[{UNSPACED}]|[^ {UNSPACED}]+")
_LONGEST_BRIDGE = 2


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
    holding[[slot for slot in literal if _find(texts[slot], typed) >= 0]] = True
    return holding


def _find(folded: str, typed: str) -> int:
    """Where `typed` first occurs other than in the middle of a word, or -1."""
    start = folded.find(typed)
    while start > 0 and _continues_word(folded[start - 1]) and _continues_word(typed[0]):
        start = folded.find(typed, start + 1)
    return start


def _continues_word(character: str) -> bool:
    return blank_punctuation(character) != " " and not is_unspaced(character)


class _Mark(NamedTuple):
    start: int
    end: int
    word: str


def matched_span(text: str, query: str) -> tuple[int, int] | None:
    """The one phrase of `text` to mark for a typed search or a question, as code-point offsets.

    It is the query itself where the text has it, and otherwise the run of words that shares most with it.
    """
    folded, typed = fold(text), fold(query).split()
    if not typed:
        return None
    phrase = " ".join(typed)
    start = _find(folded, phrase)
    span = (start, start + len(phrase)) if start >= 0 else _best_run(folded, typed)
    if span is None or text.isascii():
        return span
    ends = list(accumulate(len(fold(character)) for character in text))
    first = next(offset for offset, end in enumerate(ends) if end > span[0])
    last = next(offset for offset, end in enumerate(ends) if end >= span[1])
    # Accents fold to nothing, and belong to the letter before them.
    return first, last + ends[last:].count(ends[last])


def _best_run(folded: str, typed: list[str]) -> tuple[int, int] | None:
    spaced = blank_punctuation(folded)
    marks = _marks(folded, spaced, typed)
    runs: list[list[_Mark]] = []
    for mark in sorted(marks):
        if runs and _bridges(spaced, max(before.end for before in runs[-1][-2:]), mark.start):
            runs[-1].append(mark)
        else:
            runs.append([mark])
    if not runs:
        return None
    best = max(runs, key=lambda run: (len(words := {mark.word for mark in run}), sum(map(len, words))))
    return best[0].start, max(mark.end for mark in best)


def _marks(folded: str, spaced: str, typed: list[str]) -> list[_Mark]:
    """Where the query's words are. Small words count only in a typed search that has no others."""
    literal = [(word, _find(folded, word)) for word in typed]
    asked = set(split_words(" ".join(typed)))
    telling = asked - STOP_WORDS
    found = list(_WORD.finditer(spaced))
    wanted = set(stems(list(telling)))
    marks = []
    for word, stem in zip(found, stems([word[0] for word in found]), strict=True):
        if stem in wanted and word[0] not in STOP_WORDS:
            marks.append(_Mark(word.start(), word.end(), stem))
        elif (pair := spaced[word.start() : word.start() + 2]) in telling and is_unspaced(pair):
            marks.append(_Mark(word.start(), word.start() + 2, pair))
    marks += [
        _Mark(start, start + len(word), stems([word])[0])
        for word, start in literal
        if start >= 0 and not telling.isdisjoint(split_words(word))
    ]
    if not marks and all(start >= 0 for _, start in literal):
        return [_Mark(start, start + len(word), word) for word, start in literal]
    return marks


def _bridges(spaced: str, end: int, start: int) -> bool:
    """Whether only a small word or two lie between two marks."""
    between = spaced[end:start].split()
    if between and spaced[end] != " " and not is_unspaced(between[0]):
        del between[0]  # the untyped rest of a word
    return len(between) <= _LONGEST_BRIDGE and STOP_WORDS.issuperset(between)
