"""What the network made of a message, as likelihoods."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from statistics import fmean
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from memory_manager.agent.understanding.changes.rewording import spliced
from memory_manager.agent.understanding.close_reading.layout import OfTheWhole, Span, Word
from memory_manager.agent.understanding.sentences import LONGEST

_NOT_TELLING, _PLAINLY = 0.25, 0.7
_LEAST_WORDS = 3


class _Marked(NamedTuple):
    side: int
    span: Span
    tells: float
    value: float


class Swap(NamedTuple):
    """The known fact, with the message's value in place of its own."""

    text: str
    value: str
    likelihood: float


class Marks(NamedTuple):
    message: str
    known: str | None
    whole: dict[OfTheWhole, float]
    words: Sequence[_Marked]

    def __repr__(self) -> str:
        return "Marks()"

    @classmethod
    def of(
        cls,
        message: str,
        known: str | None,
        words: Sequence[Word],
        whole: NDArray[np.float32],
        tokens: NDArray[np.float32],
    ) -> "Marks":
        marked = [
            _Marked(one.side, one.span, *_likelihoods(tokens[one.tokens].mean(axis=0))) for one in words
        ]
        return cls(message, known, dict(zip(get_args(OfTheWhole), _likelihoods(whole), strict=True)), marked)

    def tells(self, clause: str) -> float | None:
        """That it is worth keeping or, beside a fact, that it tells the news. None if it was not read.

        Its likelier half decides, since a clause may have been cut with some chatter on it.
        """
        found = sorted(word.tells for word in self._words_of(clause))
        return fmean(found[len(found) // 2 :]) if found else None

    def telling_part(self, clause: str) -> str:
        """Without the words that run on from its fact: "I'm on nights so how do I sleep"."""
        words = self._words_of(clause)
        end = next((at for at, word in enumerate(words) if word.tells < _NOT_TELLING), len(words))
        fact, rest = words[:end], words[end:]
        if min(len(fact), len(rest)) < _LEAST_WORDS or any(word.tells > 0.5 for word in rest):
            return clause
        if min(word.tells for word in fact) < 0.5 or clause not in self.message:
            return clause
        return self.message[self.message.find(clause) : fact[-1].span[1]]

    def telling_runs(self, clause: str) -> list[str]:
        """Each stretch of its words that is plainly worth keeping."""
        runs = groupby(self._words_of(clause), lambda word: word.tells > 0.5)
        sure = (list(run) for inside, run in runs if inside)
        return [
            self.message[run[0].span[0] : run[-1].span[1]]
            for run in sure
            if fmean(w.tells for w in run) > _PLAINLY
        ]

    @property
    def most_telling(self) -> float:
        return max((word.tells for word in self.words), default=0.0)

    def _words_of(self, clause: str) -> list[_Marked]:
        """The clause may have lost a filler from its middle."""
        if (start := self.message.find(clause)) >= 0:
            reach = {*range(start, start + len(clause))}
        else:
            blocks = SequenceMatcher(None, self.message, clause[:LONGEST]).get_matching_blocks()
            reach = {at for start, _, size in blocks if size > 3 for at in range(start, start + size)}
        return [word for word in self.words if not word.side and word.span[0] in reach]

    def swap(self) -> Swap | None:
        (new, sure_of_new), (old, sure_of_old) = self._value(0), self._value(1)
        if not (self.known and new and old):
            return None
        value, likelihood = self.message[slice(*new)], min(sure_of_new, sure_of_old)
        text = spliced(*_cut(self.known, old), *_cut(self.message, new))
        return Swap(text, value, likelihood)

    def _value(self, side: int) -> tuple[Span | None, float]:
        """The likeliest run of words. It is only as likely as its least likely word, in or out."""
        words = [word for word in self.words if word.side == side]
        runs = [list(run) for inside, run in groupby(words, lambda word: word.value > 0.5) if inside]
        if not runs:
            return None, 0.0
        best = max(runs, key=lambda run: fmean(word.value for word in run))
        text = self.known or "" if side else self.message
        said = text[best[0].span[0] : best[-1].span[1]].casefold()
        others = (w for w in words if w not in best and text[slice(*w.span)].casefold() not in said)
        return (best[0].span[0], best[-1].span[1]), min(
            [*(word.value for word in best), *(1 - word.value for word in others)]
        )


def _cut(text: str, span: Span) -> tuple[str, str, str]:
    return text[: span[0]], text[slice(*span)], text[span[1] :]


def _likelihoods(odds: NDArray[np.float32]) -> list[float]:
    return [*map(float, 1 / (1 + np.exp(-odds)))]
