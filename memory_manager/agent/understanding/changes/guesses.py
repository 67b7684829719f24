"""A change that grammar did not see: which known fact the judge picks, and what it should read afterwards."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding.changes import compounds, propositions
from memory_manager.agent.understanding.changes.compounds import Part
from memory_manager.agent.understanding.changes.evidence import Pair
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.changes.revisions import Revision
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.judges import outdating
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical

_WORTH_ASKING, _SURE = 0.5, 0.88
_MOST_PARTS = 6


class Guess(NamedTuple):
    revision: Revision
    """The known fact, in its parts."""
    at: int
    news: News
    """Only what bears on that part."""
    likelihood: float
    is_sure: bool

    def rests_on(self, passage: Passage | None) -> bool:
        return any(passage is one.passage for one in self.news.told)

    def revised(self, text: str) -> Revision:
        """`text` is the news as it would be stored. A new value goes in the old one's place, if it has one."""
        written = [part.written for part in self.revision.parts]
        if in_place := _in_place(written[self.at], self.news):
            written[self.at] = in_place
            return Revision.whole(self.revision.memory, "".join(written))
        return replace(self.revision, revised={self.at: text})


def may_be_news(news: News) -> bool:
    """Most small talk is not even worth a search."""
    senses = [said.sense for said in (news.whole, *news.clauses)]
    telling = news.whole.corrects or any(sense.lasting + sense.of("wrong") > 0.02 for sense in senses)
    return telling and senses[0].english and senses[0].vector is not None


def guess(news: News, known: Sequence[Memory]) -> Guess | None:
    said = {canonical(one.text) for one in (news.whole, *news.clauses)}
    likelihood, memory = max(
        zip(outdating.likelihoods([memory.text for memory in known], news), known, strict=True),
        key=lambda pair: pair[0],
        default=(0.0, None),
    )
    if memory is None or likelihood < _WORTH_ASKING or canonical(memory.text) in said:
        return None
    parts = compounds.parts(memory.text)
    if len(parts) > _MOST_PARTS:
        return None
    by_part = outdating.likelihoods([part.alone for part in parts], news)
    at = by_part.index(max(by_part))
    if at == 1 == len(parts) - 1 and parts[1].written.startswith(" with ") and not _has_values(parts[0]):
        # "We heat the house" is nothing without its oil.
        parts, at = [Part(memory.text, memory.text)], 0
    old = propositions.read(parts[at].alone)
    bearing, core = _bearing_on(old.text, news)
    if len(bearing.told) == 1 and Pair(old, news.senses(old.text), core, "").leaves_it_true:
        return None
    holds = any(said.holds_now for said in bearing.clauses) and (core.holds_now or len(bearing.told) > 1)
    if not holds and likelihood < _SURE:
        return None
    sure = likelihood >= _SURE and holds and _shows_a_change(news) and not news.is_of_something_of(old)
    return Guess(Revision(memory, parts), at, bearing, likelihood, sure)


def _has_values(part: Part) -> bool:
    return bool(propositions.read(part.alone).values)


def _shows_a_change(news: News) -> bool:
    """A plain "I live in Porto" does not. It may be a slip, or a second home."""
    said = news.whole
    return len(news.told) > 1 or said.corrects or bool(said.plainness) or said.sense.of("fact") < 0.6


def _bearing_on(known: str, news: News) -> tuple[News, Said]:
    """Without the asides and other facts at either end. Also the clause that says most about it."""
    alone = [outdating.likelihoods([known], replace(news, told=[one]))[0] for one in news.told]
    core = alone.index(max(alone))
    words, clauses = words_of(known), news.clauses

    def bears(at: int) -> bool:
        said, sentence = clauses[at], news.told[at].passage.sentence
        if at == core or alone[at] > 0.15:
            return True
        if not said.claim.topic and not said.claim.values:
            return False
        if sentence == news.told[core].passage.sentence:
            return bool(said.claim.words & words) or said.sense.lasting > 0.3 or bool(said.claim.values)
        changing = said.sense.of("change", "ending") > 0.3 or said.plainness
        return bool(changing and (said.claim.words & words or said.claim.values))

    kept = list(filter(bears, range(len(clauses))))
    return replace(news, told=news.told[kept[0] : kept[-1] + 1]), clauses[core]


def _in_place(known: str, news: News) -> str | None:
    old = propositions.read(known)
    values = [value for said in news.clauses for value in said.claim.values]
    quantities = [value for value in values if value.kind != "name"]
    if text := swapped(known, old.quantities, quantities):
        return text
    fresh = [value for value in values if value.kind == "name" and not words_of(value.text) & old.words]
    return swapped(known, old.names, fresh) if len(fresh) == len(old.names) == 1 else None
