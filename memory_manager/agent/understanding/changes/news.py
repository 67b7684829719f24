"""News that may take several clauses to tell: "The vineyard cancelled. We've signed with a boathouse"."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple

from memory_manager.agent.understanding import references
from memory_manager.agent.understanding.changes.propositions import GENERIC, Proposition, is_verb
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import LONGEST, is_question, quotes_speech
from memory_manager.agent.understanding.vocabulary import words_of

_SENTENCES = 3
_MOST_STRETCHES = 4
_MOST_PASSAGES = 20
_LOOKED_BACK = 6


class Told(NamedTuple):
    """A passage of the person's own that is no question."""

    passage: Passage
    text: str
    """With a name for "he" or "she", if one was found."""


@dataclass(frozen=True, repr=False)
class News:
    told: Sequence[Told]
    senses: Senses
    worked_out: dict[Hashable, Any] = field(default_factory=dict, compare=False)
    """For the judge. `replace` hands it on, so every part of one stretch shares it."""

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

    @cached_property
    def whole(self) -> Said:
        return Said(self.text, self.text, any(one.passage.corrects for one in self.told), self.senses)

    @cached_property
    def clauses(self) -> list[Said]:
        return [
            Said(text.rstrip(".!"), passage.whole, passage.corrects, self.senses)
            for passage, text in self.told
        ]

    def is_of_something_of(self, old: Proposition) -> bool:
        """As "I changed the Volvo's insurance" and "my Volvo insurance" are, of "I own a Volvo"."""
        tokens = self.text.replace("’", "'").split()
        known = old.topic - old.named_subject
        return any(
            determiner.lower() in ("my", "our", "the")
            and words_of(word) & known
            and word[-1].isalnum()
            and following.islower()
            and words_of(following) - old.words - GENERIC
            and not is_verb(following)
            for determiner, word, following in zip(tokens, tokens[1:], tokens[2:], strict=False)
        )


def _told(passages: Sequence[Passage], earlier: Sequence[str]) -> Iterator[Told]:
    before = list(earlier)
    for passage in passages:
        text = passage.text
        if not text or len(text) > LONGEST or passage.frames or passage.is_limited:
            continue
        if not (is_question(text) or quotes_speech(text) or looks_secret(text)):
            yield Told(passage, references.resolved(text, before[:_LOOKED_BACK]) or text)
        before.insert(0, text)


def stretches(passages: Sequence[Passage], earlier: Sequence[str], senses: Senses) -> Iterator[News]:
    """A few sentences at a time, and of a long message only the first few. `earlier` is latest first."""
    told = _told(passages[:_MOST_PASSAGES], earlier)
    sentences = [list(group) for _, group in groupby(told, key=lambda one: one.passage.sentence)]
    for start in islice(range(0, max(len(sentences) - 1, 1), _SENTENCES - 1), _MOST_STRETCHES):
        run = [one for sentence in sentences[start : start + _SENTENCES] for one in sentence]
        if run and len((news := News(run, senses)).text) <= LONGEST:
            yield news
