"""Whether a quote says what a fact said. Silence can be lifted, so this errs towards yes."""

import re
from collections.abc import Iterable
from functools import cached_property

from memory_manager.domain.conversations import without_asked_about
from memory_manager.search.conflicts import contradiction
from memory_manager.search.conflicts.measures import MAGNITUDES, NUMBERS
from memory_manager.search.words import keywords

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。！？]")
_CLAUSE_END = re.compile(r"[,;:]\s+(?:(?:and|but|so)\s)?|\s(?:and|but|so|because|[-–—])\s")
_OF_THE_PERSON = re.compile(r"^(?:the )?(?:visitor|user|person)(?:['’]s)?\s", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_WORDS_OF_A_SENTENCE = 5
"""A fact with more keywords than this is recognised even when they are spread over a quote."""
_ALIKE = 0.45
"""The least cosine of an echo. A word in common raises a cosine by itself, so then it takes more."""
_ALIKE_WITH_A_VALUE = 0.5
_ALIKE_WITH_A_WORD = 0.55
_NUMBER_WORDS = frozenset(keywords(" ".join([*NUMBERS, *MAGNITUDES])))
_FEW_PASSAGES = 12
_MOST_PASSAGES = 40


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def parts_of(text: str) -> list[str]:
    """Its sentences and clauses."""
    whole = sentences(text)
    return list(dict.fromkeys([*whole, *(c for s in whole for c in _CLAUSE_END.split(s) if " " in c)]))


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(keywords(" ".join(words)))


def names_in(text: str) -> frozenset[str]:
    """Capitalised words that begin no sentence."""
    return _stems(w for sentence in sentences(text) for w in _WORD.findall(sentence)[1:] if w[0].isupper())


def _numbers(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if any(map(str.isdigit, word)))


def values_in(text: str) -> frozenset[str]:
    """Its names, and its numbers of three characters or more."""
    return names_in(text) | {word for word in _numbers(frozenset(keywords(text))) if len(word) > 2}


class Gist:
    """What one wording of a fact says, and what an edit put in its place."""

    def __init__(self, text: str, replacement: str = "") -> None:
        self.text = _OF_THE_PERSON.sub("", without_asked_about(text))
        self.words = frozenset(keywords(self.text))
        self._replacement = replacement

    @cached_property
    def _new_words(self) -> frozenset[str]:
        return frozenset(keywords(_OF_THE_PERSON.sub("", self._replacement)))

    @cached_property
    def dropped(self) -> frozenset[str]:
        """The words that the fact no longer has."""
        return self.words - self._new_words

    @cached_property
    def _names(self) -> frozenset[str]:
        return names_in(self.text)

    @property
    def codes(self) -> frozenset[str]:
        """Words such as a passport's number, which are the fact all by themselves."""
        return frozenset(word for word in _numbers(self.words) if len(word) > 5)

    def is_worded_in(self, text: str, *, afterwards: bool = False) -> bool:
        """Whether it has every keyword. Deleting "I am tired" does not ban that word `afterwards`."""
        parts = [text] if len(self.words) > _WORDS_OF_A_SENTENCE else sentences(text)
        if afterwards and len(self.words) == 1:
            parts = [c for part in parts for c in _CLAUSE_END.split(part) if len(keywords(c)) <= 2]
        return bool(self.words) and any(self.words.issubset(keywords(part)) for part in parts)

    def passages(self, parts: list[str]) -> list[str]:
        """Of a text's `parts_of`, those that might mean the same: in a long text, those with a word of it."""
        if len(parts) > _FEW_PASSAGES:
            parts = [part for part in parts if not self.words.isdisjoint(keywords(part))]
        return parts[:_MOST_PASSAGES]

    def is_meant_by(self, passage: str, cosine: float) -> bool:
        if cosine < _ALIKE:
            return False
        words = frozenset(keywords(passage))
        if words & (self._names | _numbers(self.words)):
            enough = _ALIKE_WITH_A_VALUE
        elif passage.endswith("?"):
            # "Where do I live?" gives nothing away.
            return False
        else:
            enough = _ALIKE_WITH_A_WORD if words & self.words else _ALIKE
        return cosine >= enough and not self._has_another_value(passage, words)

    def _has_another_value(self, passage: str, words: frozenset[str]) -> bool:
        """An embedder finds "I live in Porto" like "I live in Ghent", and any two remarks on Acme alike."""
        if words & (self._new_words - self.words) and not words & self.dropped:
            return True
        figures = _numbers(self.words)
        for ours, theirs in ((self._names, names_in(passage)), (figures, _numbers(words))):
            if ours and not ours & words and theirs - self.words:
                return True
        only_names = words & self.words <= self._names | _stems(self.text.split()[:1])
        if figures and self._names & words and only_names and not words & (figures | _NUMBER_WORDS):
            return True
        return contradiction(self.text, passage) is not None
