"""A change that grammar did not see: which known fact the judge picks, and what it should read afterwards."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding.changes import cautions, compounds, propositions
from memory_manager.agent.understanding.changes.compounds import Part
from memory_manager.agent.understanding.changes.news import News, stretches
from memory_manager.agent.understanding.changes.revisions import Revision
from memory_manager.agent.understanding.changes.signs import Said
from memory_manager.agent.understanding.changes.swaps import renamed, requantified
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.judges import outdating
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.conversations import TOPICS
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT

_POSSIBLE, _WORTH_ASKING, _LIKELY, _SURE, _CERTAIN = 0.15, 0.5, 0.6, 0.88, 0.95
_MOST_WEIGHED = 7
_MOST_PARTS = 6


class Guess(NamedTuple):
    revision: Revision
    """The known fact, in its parts."""
    at: int
    news: News
    """Only what bears on that part."""
    is_sure: bool

    def revised(self, text: str) -> tuple[Revision, list[Passage]]:
        """The fact with `text`, which is the news as it would be stored, and the passages that this uses up.

        A new value goes in the old one's place, if it has one.
        """
        written = [part.written for part in self.revision.parts]
        part, news = written[self.at], self.news
        in_place = requantified(part, news) or renamed(part, news)
        if in_place is None:
            return replace(self.revision, revised={self.at: text}), news.passages
        written[self.at], words = in_place, words_of(f"{part} {in_place}")
        used = [
            passage
            for passage, said in zip(news.passages, news.clauses, strict=True)
            if said.claim.words & words or said.sense.of("fact", "plan") < 0.5
        ]
        return Revision.whole(self.revision.memory, "".join(written)), used


class Guesser:
    """Puts one message to the judge."""

    def __init__(self, passages: Sequence[Passage], earlier: Sequence[str], senses: Senses, setting: Setting):
        self._setting = setting
        told = stretches(passages, earlier, senses) if setting.learns else ()
        self._weighed = [(news, self._known(news)) for news in told if _may_be_news(news)]

    def _known(self, news: News) -> list[Memory]:
        near = (*self._setting.at_hand[:2], *self._setting.related(news.text))
        facts = {one.id: one for one in near if one.category != TOPICS and len(one.text) <= LONGEST_TEXT}
        return list(facts.values())[:_MOST_WEIGHED]

    def guesses(self, used: Collection[Passage]) -> Iterator[Guess]:
        """The caller adds to `used` as it goes, and what is left may hold another change."""
        for news, known in self._weighed:
            left = None
            while left != (left := [one for one in news.told if one.passage not in used]) and left:
                if guess := _guess(replace(news, told=left), known):
                    yield guess

    def allows(self, passage: Passage, memory: Memory, *, at_hand: bool = False) -> bool:
        """Whether grammar may match the two. It goes by the shape of one clause, which can mislead.

        The judge does not know what a reply was about, so of a fact `at_hand` it needs more to say no.
        """
        weighed = next(((news, known) for news, known in self._weighed if passage in news.passages), None)
        if weighed and cautions.is_someone_else(*map(propositions.read, (memory.text, passage.text))):
            return False
        if weighed is None or words_of(passage.text) & words_of(memory.text):
            return True
        news, known = weighed
        texts = [memory.text, *(other.text for other in known if other.id != memory.id)]
        clause = replace(news, told=[one for one in news.told if one.passage is passage])
        alone, whole = outdating.likelihoods(texts, clause)[0], outdating.likelihoods(texts, news)
        rivals = [text for text, likely in zip(texts[1:], whole[1:], strict=True) if likely >= _WORTH_ASKING]
        if at_hand:
            return not any(words_of(text) & news.whole.claim.words for text in rivals)
        attribute = news.senses(memory.text).attribute
        if attribute and any(news.senses(text).attribute == attribute for text in rivals):
            # "I sold my car" is as true of one car as of the other.
            return True
        return alone >= _SURE if rivals else max(alone, whole[0]) >= _POSSIBLE


def _may_be_news(news: News) -> bool:
    """Most small talk is not even worth a search."""
    senses = [said.sense for said in (news.whole, *news.clauses)]
    telling = news.whole.corrects or any(sense.lasting + sense.of("wrong") > 0.02 for sense in senses)
    return telling and senses[0].english and senses[0].vector is not None


def _guess(news: News, known: Sequence[Memory]) -> Guess | None:
    texts = [memory.text for memory in known]
    likely = outdating.likelihoods(texts, news)
    if sum(likely) < _WORTH_ASKING:
        return None
    best = likely.index(max(likely))
    memory, likelihood = known[best], likely[best]
    if any(canonical(memory.text) == canonical(said.text) for said in (news.whole, *news.clauses)):
        return None
    if min(news.senses(memory.text).of("ending"), news.whole.sense.of("ending")) > 0.5:
        # That something has ended is not outdated by their saying so again.
        return None
    parts, at = _part_meant(memory.text, news)
    old = propositions.read(parts[at].alone)
    bearing, core = _bearing_on(old.text, texts[:best] + texts[best + 1 :], news)
    if sum(likely) >= _SURE > likelihood:
        # Two changes in one message share the likelihood between them.
        likelihood = outdating.likelihoods(texts, bearing)[best]
    if likelihood < (_WORTH_ASKING if cautions.hints_at_a_change(old, news) else _LIKELY):
        return None
    if len(bearing.told) == 1 and cautions.leaves_it_true(old, core):
        return None
    holds = any(said.holds_now for said in bearing.clauses) and (core.holds_now or len(bearing.told) > 1)
    if not holds and likelihood < _SURE:
        return None
    doubted = cautions.casts_doubt(old, news, bearing, core, certain=likelihood >= _CERTAIN)
    sure = likelihood >= _SURE and holds and not doubted
    return Guess(Revision(memory, parts), at, bearing, sure)


def _part_meant(known: str, news: News) -> tuple[list[Part], int]:
    parts = compounds.parts(known)
    likely = outdating.likelihoods([part.alone for part in parts[:_MOST_PARTS]], news)
    at = max(range(len(likely)), key=lambda at: (bool(requantified(parts[at].alone, news)), likely[at]))
    # "We heat the house" is nothing without its oil.
    needed = len(parts) == 2 and parts[at].written.startswith(" with ") and not _has_values(parts[0])
    return ([Part(known, known)], 0) if needed else (parts, at)


def _has_values(part: Part) -> bool:
    return bool(propositions.read(part.alone).values)


def _bearing_on(known: str, others: Sequence[str], news: News) -> tuple[News, Said]:
    """Without the asides and other facts at either end. Also the clause that says most about it."""
    likely = [outdating.likelihoods([known, *others], replace(news, told=[one])) for one in news.told]
    alone = [first for first, *_ in likely]
    core = alone.index(max(alone))
    words, clauses = words_of(known), news.clauses

    def bears(at: int) -> bool:
        said, sentence = clauses[at], news.told[at].passage.sentence
        if at == core or alone[at] >= _POSSIBLE:
            return True
        if not (said.claim.topic or said.claim.values) or max(likely[at]) >= _SURE:
            return False
        if sentence == news.told[core].passage.sentence:
            return bool(said.claim.words & words) or said.sense.lasting > 0.3 or bool(said.claim.values)
        changing = said.sense.of("change", "ending") > 0.3 or said.plainness
        return bool(changing and (said.claim.words & words or said.claim.values))

    kept = list(filter(bears, range(len(clauses))))
    return replace(news, told=news.told[kept[0] : kept[-1] + 1]), clauses[core]
