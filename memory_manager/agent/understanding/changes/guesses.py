"""A change that grammar did not see: which known fact the judge picks, and what it should read afterwards."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from memory_manager.agent.understanding.changes import compounds, propositions
from memory_manager.agent.understanding.changes.compounds import Part
from memory_manager.agent.understanding.changes.evidence import Pair
from memory_manager.agent.understanding.changes.news import News
from memory_manager.agent.understanding.changes.propositions import GENERIC, Proposition
from memory_manager.agent.understanding.changes.revisions import Revision
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.judges import outdating
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts.places import is_place

_WORTH_ASKING, _SURE = 0.5, 0.88
_MOST_PARTS = 6


class Guess(NamedTuple):
    revision: Revision
    """The known fact, in its parts."""
    at: int
    news: News
    """Only what bears on that part."""
    is_sure: bool

    def rests_on(self, passage: Passage | None) -> bool:
        return any(passage is one.passage for one in self.news.told)

    def revised(self, text: str) -> Revision:
        """`text` is the news as it would be stored. A new value goes in the old one's place, if it has one."""
        written = [part.written for part in self.revision.parts]
        part = written[self.at]
        if in_place := _requantified(part, self.news) or _renamed(part, self.news):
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
    parts, at = _part_meant(memory.text, news)
    old = propositions.read(parts[at].alone)
    bearing, core = _bearing_on(old.text, news)
    if len(bearing.told) == 1 and _leaves_it_true(old, core):
        return None
    holds = any(said.holds_now for said in bearing.clauses) and (core.holds_now or len(bearing.told) > 1)
    if not holds and likelihood < _SURE:
        return None
    doubts = news.is_of_something_of(old) or core.goes_on
    doubts = doubts or _is_of_another(old, bearing) or _is_of_another_kind(old, news)
    sure = likelihood >= _SURE and holds and _shows_a_change(news) and not doubts
    return Guess(Revision(memory, parts), at, bearing, sure)


def _part_meant(known: str, news: News) -> tuple[list[Part], int]:
    parts = compounds.parts(known)
    likely = outdating.likelihoods([part.alone for part in parts[:_MOST_PARTS]], news)
    at = max(range(len(likely)), key=lambda at: (bool(_requantified(parts[at].alone, news)), likely[at]))
    # "We heat the house" is nothing without its oil.
    needed = len(parts) == 2 and parts[at].written.startswith(" with ") and not _has_values(parts[0])
    return ([Part(known, known)], 0) if needed else (parts, at)


def _leaves_it_true(old: Proposition, said: Said) -> bool:
    """As a partial stop does, and "Zara's cousin is 6 now" of Zara's age."""
    new = said.claim
    theirs = new.owner & old.named_subject and new.subject and not new.subject & (old.words | GENERIC)
    same_frame = not (old.verb or new.verb or old.owner)
    return bool(theirs and same_frame) or Pair(old, said.senses(old.text), said, "").leaves_it_true


def _is_of_another(old: Proposition, news: News) -> bool:
    """The same said of another subject: "Incubator C is kept at 28", of Incubator A."""
    claims = [said.claim for said in news.clauses]
    alike = all(new.subject and new.verb == old.verb and not new.is_about(old) for new in claims)
    return bool(old.subject) and alike and not any(value.text in news.text for value in old.values)


def _is_of_another_kind(old: Proposition, news: News) -> bool:
    """As "I've moved to Vodafone" is, beside a home with which it shares no word."""
    attribute = news.senses(old.text).attribute
    named = old.topic & news.whole.claim.words or any(is_place(name.key.split()) for name in news.whole.claim.names)
    given = {said.sense.attribute for said in (news.whole, *news.clauses)}
    return attribute in ("home", "employer") and not named and attribute not in given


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


def _requantified(known: str, news: News) -> str | None:
    old = propositions.read(known)
    new = [value for said in news.clauses for value in said.claim.quantities]
    text = swapped(known, old.quantities, new)
    # Of "Tuesday and Friday", one alone would be wrong.
    listed = any(value.before == "and" and value.kind == other.kind for other, value in pairwise(new))
    return None if listed else text


def _renamed(known: str, news: News) -> str | None:
    """Where the old name is the subject, as in "Greta went back to Sweden", the other is no new one."""
    old = propositions.read(known)
    if len(old.names) != 1:
        return None
    was = words_of(old.names[0].text)
    named = [(said.claim, name) for said in news.clauses for name in said.claim.names]
    fresh = [(claim, name) for claim, name in named if not words_of(name.text) & old.words]
    if len(fresh) != 1 or was & words_of(fresh[0][0].text[: fresh[0][0].subject_end]):
        return None
    return swapped(known, old.names, [fresh[0][1]])
