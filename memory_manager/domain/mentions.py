"""Whether a message, note or name may hold part of a fact. Erasure relies on it, so it errs towards yes."""

import re
from collections.abc import Iterable

from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.wording import normalise

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_STEM_LENGTH = 5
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
    subject = _WORD.findall(normalise(note.removeprefix(ASKED_ABOUT)))
    return bool(subject) and set(subject).issubset(_WORD.findall(normalise(text)))


class Mentions:
    """Tests texts against some facts: `text in Mentions(facts)`."""

    def __init__(self, facts: Iterable[str]) -> None:
        self._facts = [(fact, _marks(fact)) for fact in {normalise(fact) for fact in facts} if fact]

    def __contains__(self, text: str) -> bool:
        """True if it quotes a fact, or if the shorter of the two shares half its words with the other."""
        text = normalise(text)
        marks = _marks(text)
        return any(
            fact in text or 2 * len(marks & theirs) >= max(1, min(len(marks), len(theirs)))
            for fact, theirs in self._facts
        )
