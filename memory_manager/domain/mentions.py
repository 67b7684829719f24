"""Whether a message, note or name may hold part of a fact. Erasure relies on it, so it errs towards yes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from memory_manager.domain.conversations import without_asked_about
from memory_manager.domain.wording import normalise

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_WORD_OR_CHARACTER = re.compile(rf"{_UNSPACED.pattern}|(?:(?!{_UNSPACED.pattern})[^\W_])+")
_STEM_LENGTH = 5
_OPENING = 4
_EVERYDAY = frozenset(
    """
    about all also and any are asked been but can could did does for from had has have her his how into its
    like likes not our person prefer prefers she that the their them they this user visitor was were what
    when where which who why will with would you your
    """.split()  # noqa: SIM905
)


def _marks(text: str) -> set[str]:
    marks: set[str] = set()
    for word in _WORD.findall(text):
        if _UNSPACED.search(word):
            marks.update(word[start : start + 2] for start in range(len(word) - 1))
        elif word not in _EVERYDAY and (len(word) > 2 or word.isdigit()):
            marks.add(word.removesuffix("s")[:_STEM_LENGTH])
    return marks


def words_of(texts: Iterable[str]) -> set[str]:
    """The beginnings of all but the most everyday words."""
    return {mark for text in texts for mark in _marks(normalise(text))}


def raises_topic(text: str, note: str) -> bool:
    """Whether a text has every word of a topic note's subject, however short."""
    subject = _WORD_OR_CHARACTER.findall(normalise(without_asked_about(note)))
    return bool(subject) and set(subject).issubset(_WORD_OR_CHARACTER.findall(normalise(text)))


class Mentions:
    """Tests texts against some facts, without reading every fact for each: `text in Mentions(facts)`."""

    def __init__(self, facts: Iterable[str]) -> None:
        self._facts = {normalise(fact) for fact in facts} - {""}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._having: dict[str, list[set[str]]] = defaultdict(list)
        self._having_as_rare: dict[str, list[set[str]]] = defaultdict(list)
        marked = [_marks(fact) for fact in self._facts]
        for fact, marks in zip(self._facts, marked, strict=True):
            self._lengths[fact[:_OPENING]].add(len(fact))
            for mark in marks:
                self._having[mark].append(marks)
        self._openings = {len(opening) for opening in self._lengths}
        for marks in marked:
            for mark in self._rarer_half(marks):
                self._having_as_rare[mark].append(marks)

    def __contains__(self, text: str) -> bool:
        """True if it quotes a fact, or if the shorter of the two shares half its words with the other."""
        text = normalise(text)
        marks = _marks(text)
        candidates = (
            *(self._having.get(mark, ()) for mark in self._rarer_half(marks)),
            *(self._having_as_rare.get(mark, ()) for mark in marks),
        )
        return self._is_quoted_in(text) or any(
            2 * len(marks & theirs) >= min(len(marks), len(theirs)) for some in candidates for theirs in some
        )

    def raise_topic(self, note: str) -> bool:
        """Whether `raises_topic` holds for one of the facts."""
        subject = set(_WORD_OR_CHARACTER.findall(normalise(without_asked_about(note))))
        fewest = min((self._by_word.get(word, []) for word in subject), key=len, default=[])
        return any(subject <= words for words in fewest)

    @cached_property
    def _by_word(self) -> dict[str, list[set[str]]]:
        found = defaultdict(list)
        for words in (set(_WORD_OR_CHARACTER.findall(fact)) for fact in self._facts):
            for word in words:
                found[word].append(words)
        return found

    def _rarer_half(self, marks: set[str]) -> list[str]:
        """Whatever shares half of these marks has one of those returned."""
        return sorted(marks, key=lambda mark: len(self._having.get(mark, ())))[: len(marks) // 2 + 1]

    def _is_quoted_in(self, text: str) -> bool:
        return any(
            text[start : start + length] in self._facts
            for size in self._openings
            for start in range(len(text))
            for length in self._lengths.get(text[start : start + size], ())
        )
