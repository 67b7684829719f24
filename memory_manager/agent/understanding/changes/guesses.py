"""Which known facts a message outdates, by close reading, and what each should read afterwards.

It covers what grammar cannot see: "They shut our branch, so I took everything to Nationwide" shares no
word with "I bank with Barclays".
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memory_manager.agent.understanding.changes import compounds
from memory_manager.agent.understanding.changes.news import News, stretches
from memory_manager.agent.understanding.changes.revisions import Revision
from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.domain.conversations import TOPICS
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT

_MAY_BE_NEWS, _NEWS = 0.1, 0.5
_WORTH_ASKING, _SURE = 0.5, 0.9
_SWAPS_FROM = 0.6
_MOST_WEIGHED = 7
_MOST_PARTS = 6


class Guess(NamedTuple):
    memory: Memory
    news: News
    """Only what bears on that fact."""
    marks: Marks
    rivals: tuple[Memory, ...] = ()
    """Other facts that the same words may be about."""
    is_sure: bool = False

    @property
    def likelihood(self) -> float:
        return self.marks.whole["outdates"]

    @property
    def swapped(self) -> str | None:
        """The fact with the new value in the old one's place, if it has one."""
        swap = self.marks.swap()
        fits = swap and swap.likelihood >= _SWAPS_FROM
        return swap.text if swap and fits and canonical(swap.text) != canonical(self.memory.text) else None


class Guesser:
    """Puts one message to the close reader."""

    def __init__(self, passages: Sequence[Passage], earlier: Sequence[str], senses: Senses, setting: Setting):
        self._senses, self._setting = senses, setting
        self._stretches = list(stretches(passages, earlier)) if setting.learns else []

    def likelihood(self, passage: Passage, memory: Memory) -> float:
        """That it outdates the fact. Where there is no close reading, grammar's word stands."""
        news = next((news for news in self._stretches if passage in news.passages), None)
        marks = news and self._senses.closely(news.with_names, memory.text)
        return marks.whole["outdates"] if marks else 1.0

    def at_hand(self, passage: Passage) -> Sequence[Memory]:
        """What a bare value may correct: nothing, if the message names some other fact that it outdates."""
        at_hand, said = self._setting.at_hand, words_of(passage.context)
        named = (one for one in self._setting.related(passage.whole) if words_of(one.text) & said)
        others = [one for one in named if one.id not in {memory.id for memory in at_hand}][:_MOST_WEIGHED]
        read = (self._senses.closely(passage.context, one.text) for one in others)
        return [] if any(marks and marks.whole["outdates"] >= _SURE for marks in read) else at_hand

    def guesses(self, used: Collection[Passage], changed: Collection[str]) -> Iterator[Guess]:
        """The caller adds to `used` as it goes, and what is left may hold another change."""
        for news in self._stretches:
            alone = self._senses.closely(news.context)
            if alone is None or alone.whole["news"] < _MAY_BE_NEWS:
                continue
            if all(passage in used for passage in news.passages):
                continue
            found = [one for memory in self._known(news, alone) if (one := self._guess(news, memory))]
            for guess in sorted(found, key=lambda one: -one.likelihood):
                told = [one for one in guess.news.told if one.passage not in used]
                if guess.memory.id in changed or _core(guess) in used:
                    continue
                rivals = [one for one in found if one is not guess and _core(one) is _core(guess)]
                sure = guess.likelihood >= _SURE > max((one.likelihood for one in rivals), default=0)
                yield guess._replace(
                    news=News(told),
                    rivals=tuple(one.memory for one in rivals),
                    is_sure=sure and alone.whole["news"] >= _NEWS and self._holds_by_name(news, guess.memory),
                )

    def revision(self, guess: Guess, text: str) -> Revision:
        """With `text` in place of the part that is outdated."""
        parts = compounds.parts(guess.memory.text)[:_MOST_PARTS]
        read = [self._senses.closely(guess.marks.message, part.alone) for part in parts if len(parts) > 1]
        outdated = [at for at, marks in enumerate(read) if marks and marks.whole["outdates"] >= _WORTH_ASKING]
        if not outdated:
            return Revision.whole(guess.memory, text)
        return Revision(guess.memory, compounds.parts(guess.memory.text), dict.fromkeys(outdated, text))

    def _holds_by_name(self, news: News, memory: Memory) -> bool:
        return self.likelihood(news.passages[0], memory) >= _WORTH_ASKING

    def _known(self, news: News, alone: Marks) -> list[Memory]:
        telling = [one for one in news.told if (alone.tells(one.passage.text) or 0) > 0.5]
        near = (*self._setting.at_hand[:2], *self._setting.related(News(telling or news.told).text))
        facts = {one.id: one for one in near if one.category != TOPICS and len(one.text) <= LONGEST_TEXT}
        return list(facts.values())[:_MOST_WEIGHED]

    def _guess(self, news: News, memory: Memory) -> Guess | None:
        if canonical(memory.text) in map(canonical, (news.text, *(one.text for one in news.told))):
            return None
        marks = self._senses.closely(news.context, memory.text)
        if marks is None or marks.whole["outdates"] < _WORTH_ASKING:
            return None
        likely = [marks.tells(passage.text) or 0.0 for passage in news.passages]
        bearing = [at for at, one in enumerate(likely) if one >= min(max(likely), 0.5)]
        return Guess(memory, News(news.told[bearing[0] : bearing[-1] + 1]), marks)


def _core(guess: Guess) -> Passage:
    return max(guess.news.passages, key=lambda passage: guess.marks.tells(passage.text) or 0.0)
