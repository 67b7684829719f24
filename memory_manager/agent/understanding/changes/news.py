"""News that may take several clauses to tell: "The vineyard cancelled. We've signed with a boathouse"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from memory_manager.agent.understanding import references
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import LONGEST, is_question, quotes_speech

_MOST_STRETCHES = 3
_LOOKED_BACK = 6


class Told(NamedTuple):
    """A passage of the person's own that is no question."""

    passage: Passage
    text: str
    """With a name for "he" or "she", if one was found."""


@dataclass(frozen=True, repr=False)
class News:
    told: Sequence[Told]

    @property
    def passages(self) -> list[Passage]:
        return [passage for passage, _ in self.told]

    @cached_property
    def text(self) -> str:
        first, *others = self.told
        text, sentence = first.text, first.passage.sentence
        for passage, more in others:
            joint = (passage.before or ", ") if passage.sentence == sentence else ". "
            capital = more[:1].upper() if joint == ". " and more.partition(" ")[0].islower() else more[:1]
            text, sentence = (
                text.rstrip(".!") + joint.replace(" (", ", ") + capital + more[1:],
                passage.sentence,
            )
        return text.rstrip(".!")

    @property
    def context(self) -> str:
        return self.told[0].passage.context

    @cached_property
    def with_names(self) -> str:
        """The context, with whom "he" and "she" seem to mean."""
        text = self.context
        for passage, resolved in self.told:
            text = text.replace(passage.text, resolved, 1)
        return text


def _told(passages: Sequence[Passage], earlier: Sequence[str]) -> Iterator[Told]:
    before = list(earlier)
    for passage in passages:
        text = passage.text
        if not text or len(text) > LONGEST or passage.frames or passage.is_limited:
            continue
        if not (is_question(text) or quotes_speech(text) or looks_secret(text)):
            yield Told(passage, references.resolved(text, before[:_LOOKED_BACK]) or text)
        before.insert(0, text)


def stretches(passages: Sequence[Passage], earlier: Sequence[str]) -> Iterator[News]:
    """A few sentences at a time, and of a long message only the first few. `earlier` is latest first."""
    grouped = groupby(_told(passages, earlier), key=lambda one: one.passage.context)
    return islice((News(list(told)) for _, told in grouped), _MOST_STRETCHES)
