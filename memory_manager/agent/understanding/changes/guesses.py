"""Which known facts a message outdates, by close reading, and what each should read afterwards.

It covers what grammar cannot see: "They shut our branch, so I took everything to Nationwide" shares no
word with "I bank with Barclays".
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memory_manager.agent.understanding.changes import answers, cautions, compounds, rewording
from memory_manager.agent.understanding.changes.news import News, stretches
from memory_manager.agent.understanding.changes.propositions import GENERIC, read
from memory_manager.agent.understanding.changes.revisions import Revision
from memory_manager.agent.understanding.changes.signs import right_way_round
from memory_manager.agent.understanding.changes.values import swapped
from memory_manager.agent.understanding.close_reading.marks import Marks, Swap
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.instructions import Passage
from memory_manager.agent.understanding.references import is_a_person
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import LONGEST, pattern
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.vocabulary import ASIDES, FILLERS, opens_with_the_speaker, words_of
from memory_manager.domain.conversations import TOPICS
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT, meanings

_HARDLY_NEWS = 0.1
"""Enough, beside a fact that it names: "Tesco is history"."""
_FAINT_NEWS, _MAY_BE_NEWS, _NEWS = 0.7, 0.9, 0.98
"""High, since any lively account of someone's week scores 0.8."""
_WORTH_ASKING, _LIKELY = 0.3, 0.5
_SURE, _SURE_OF_THE_UNNAMED = 0.9, 0.98
"""The second is for replacing a whole fact with words that share none of its own."""
_CERTAIN = 0.995
"""From here, faint news is enough."""
_SWAPS_FROM = 0.6
_MARGIN = 20
"""How many times the odds of the next fact it takes to be the one that is meant."""
_MOST_WEIGHED = 7
_MOST_PARTS = 6
_MOST_MENDED = 2
_ROLE = pattern(r"i(?:['’]?m| am) an? ")


class Guess(NamedTuple):
    memory: Memory
    news: News
    """Only what bears on that fact."""
    core: Passage
    likelihood: float
    swapped: str | None
    """The fact with the new value in the old one's place, if it has one."""
    rivals: tuple[Memory, ...] = ()
    """Other facts that the same words may as well be about."""
    is_sure: bool = False


class Guesser:
    """Puts one message to the close reader."""

    def __init__(self, passages: Sequence[Passage], earlier: Sequence[str], senses: Senses, setting: Setting):
        self._senses, self._setting = senses, setting
        self._stretches = list(stretches(passages, earlier)) if setting.learns else []
        self._keepable = [p.text for p in passages if not (p.frames or p.is_limited or looks_secret(p.text))]

    def likelihood(self, passage: Passage, memory: Memory) -> float:
        """That it outdates the fact. Where there is no close reading, grammar's word stands."""
        news = next((news for news in self._stretches if passage in news.passages), None)
        marks = news and self._senses.closely(news.with_names, memory.text)
        return marks.whole["outdates"] if marks else 1.0

    def swap(self, passage: Passage, memory: Memory) -> Swap | None:
        marks = self._senses.closely(passage.context, memory.text)
        swap = marks.swap() if marks else None
        if swap is None or swap.likelihood < _SWAPS_FROM:
            swap = _renamed(memory.text, self._keepable) if marks else None
        if swap is None or canonical(swap.text) == canonical(memory.text):
            return None
        if rewording.carries_too_much(memory.text, swap.text):
            return None
        return swap if any(swap.value in text for text in self._keepable) else None

    def spares_more(self, swap: Swap, memory: Memory) -> bool:
        """Than grammar would, of a fact with several parts. Who lives with them may not have moved too."""
        was = self._senses(memory.text)
        several = len(compounds.parts(memory.text)) > 1 or was.leaning in compounds.JOBS
        return swap.likelihood >= _SURE and (
            (several and was.attribute != "home") or bool(_ROLE.match(memory.text))
        )

    def at_hand(self, passage: Passage) -> Sequence[Memory]:
        """What a bare value may correct: nothing, if the message names some other fact that it outdates."""
        at_hand, said = self._setting.at_hand, words_of(passage.context)
        named = (one for one in self._setting.related(passage.whole) if words_of(one.text) & said)
        others = [one for one in named if one.id not in {memory.id for memory in at_hand}][:_MOST_WEIGHED]
        found = (self._senses.closely(passage.context, one.text) for one in others)
        return [] if any(marks and marks.whole["outdates"] >= _SURE for marks in found) else at_hand

    def repeated(self) -> list[Passage]:
        """Those that only tell again of an ending which is known: "Yeah, we broke up"."""
        return [passage for news in self._stretches if self._is_known(news) for passage in news.passages]

    def _is_known(self, news: News) -> bool:
        if any(one.asked or self._senses(one.text).of("ending") < 0.5 for one in news.passages):
            return False
        said = words_of(news.text) - words_of(f"{FILLERS} {ASIDES}")
        known = [
            words_of(m.text)
            for m in self._setting.related(news.text)
            if self._senses(m.text).of("ending") > 0.5
        ]
        return any(words <= said and all(map(is_a_person, said - words)) for words in known)

    def guesses(self, used: Collection[Passage], changed: Collection[str]) -> Iterator[Guess]:
        """The caller adds to `used` and `changed` as it goes, and what is left may hold another change."""
        for news in self._stretches:
            alone = self._senses.closely(news.context)
            if alone is None or set(news.passages) <= set(used):
                continue
            if not changed and (slip := self._slip(news)):
                yield slip
                continue
            newness = self._newness(news, alone)
            known = self._known(news, alone) if newness >= _HARDLY_NEWS else []
            known = [one for one in known if newness >= _FAINT_NEWS or _names(news, one)]
            found = [one for memory in known if (one := self._guess(news, memory))]
            spent = {guess.core for guess in found if guess.memory.id in changed}
            for guess in sorted(found, key=lambda one: -one.likelihood):
                named = newness >= _FAINT_NEWS and _names(news, guess.memory)
                strength = _NEWS if guess.likelihood >= (_NEWS if named else _CERTAIN) else newness
                is_taken = guess.memory.id in changed or guess.core in used or guess.core in spent
                if not is_taken and strength >= _MAY_BE_NEWS:
                    left = News([one for one in guess.news.told if one.passage not in used])
                    yield self._weighed(guess._replace(news=left), found, is_news=strength >= _NEWS)

    def revision(self, guess: Guess, text: str) -> Revision:
        """With `text` in place of the parts that are outdated."""
        known = guess.memory.text
        if (
            not guess.swapped
            and rewording.leans_on_the_chat(text, known)
            and (ended := rewording.no_longer(known))
        ):
            return Revision.whole(guess.memory, f"{ended}. {text}")
        parts = (
            [] if guess.swapped else compounds.parts(known, job=self._senses(known).leaning in compounds.JOBS)
        )
        several = parts if 1 < len(parts) <= _MOST_PARTS else []
        found = [self._senses.closely(guess.core.context, part.alone) for part in several]
        outdated = [at for at, marks in enumerate(found) if marks and marks.whole["outdates"] >= _LIKELY]
        # "I have a mortgage" reads much like the car loan beside it.
        named = [at for at in outdated if words_of(several[at].alone) & words_of(guess.news.text)]
        if not outdated:
            return Revision.whole(guess.memory, text)
        return Revision(guess.memory, parts, dict.fromkeys(named or outdated, text))

    def _slip(self, news: News) -> Guess | None:
        """A word or two, such as "sorry, 42", that mend what the previous message taught."""
        if len(self._stretches) > 1 or not answers.owns_a_slip(news.context):
            return None
        found = []
        for memory in self._setting.taught[:_MOST_MENDED]:
            marks = self._senses.closely(news.context, memory.text)
            likely = marks.whole["outdates"] if marks else 0.0
            swap = self.swap(news.passages[0], memory) if likely >= _SURE else None
            told = [one for one in news.told if swap and swap.value in one.passage.text][:1]
            # A whole sentence, such as "I live in Porto", may be a second fact.
            if swap and told and not _states(told[0].text, memory.text):
                found.append(Guess(memory, News(told), told[0].passage, likely, swap.text, is_sure=True))
        return found[0] if len(found) == 1 else None

    def _weighed(self, guess: Guess, found: Sequence[Guess], *, is_news: bool) -> Guess:
        rivals = tuple(one.memory for one in found if self._are_rivals(guess, one))
        tied = guess.swapped or _names(guess.news, guess.memory)
        likely = guess.likelihood >= (_SURE if tied else _SURE_OF_THE_UNNAMED)
        sure = is_news and likely and not rivals and self.likelihood(guess.core, guess.memory) >= _LIKELY
        # What it is unsure of is shown in their own words, since they may never have meant ours.
        swapped = guess.swapped if sure or guess.core.request else None
        return guess._replace(swapped=swapped, rivals=rivals, is_sure=sure)

    def _are_rivals(self, guess: Guess, other: Guess) -> bool:
        if other.memory is guess.memory or other.core is not guess.core:
            return False
        # "I sold my car" is as true of one car as of the other.
        unnamed = words_of(guess.core.text) & words_of(guess.memory.text) <= GENERIC
        kinds = {self._senses(one.memory.text).attribute for one in (guess, other)}
        of_a_kind = unnamed and len(kinds) == 1 and "" not in kinds
        return of_a_kind or _odds(other.likelihood) * _MARGIN >= _odds(guess.likelihood)

    def _newness(self, news: News, alone: Marks) -> float:
        """That it tells of a change. Where the examples find so too, both would have to be wrong."""
        likely = alone.whole["news"]
        rules = (one.text for one in news.passages if self._senses(one.text).category == "style")
        if any((alone.tells(text) or 0) > 0.5 for text in rules):
            # A new rule for replies overrides an old one without saying so.
            likely = max(likely, _FAINT_NEWS)
        second = max(self._senses(one.text).of("change", "ending") for one in news.passages)
        return 1 - (1 - likely) * (1 - second) if second >= 0.7 else likely

    def _known(self, news: News, alone: Marks) -> list[Memory]:
        telling = [one for one in news.told if (alone.tells(one.passage.text) or 0) > 0.5]
        near = (*self._setting.at_hand[:2], *self._setting.related(News(telling or news.told).text))
        facts = {one.id: one for one in near if one.category != TOPICS and len(one.text) <= LONGEST_TEXT}
        return list(facts.values())[:_MOST_WEIGHED]

    def _is_another_fact(self, passage: Passage, memory: Memory, swap: Swap | None) -> bool:
        linked = words_of(passage.text) & words_of(f"{memory.text} {swap.value if swap else ''}")
        return not linked and self._senses(passage.text).of("fact") > 0.9

    def _only_ends_it(self, passage: Passage, memory: Memory, swap: Swap | None) -> bool:
        """As "I've left FitFirst" does. It is part of the news, however little it adds."""
        names_it = words_of(passage.text) & (words_of(memory.text) - words_of(swap.text if swap else ""))
        is_plain = not (passage.asked or passage.request)
        return bool(names_it - meanings.LIGHT) and is_plain and self._senses(passage.text).of("fact") < 0.5

    def _guess(self, news: News, memory: Memory) -> Guess | None:
        if cautions.needs_more_than(news, memory, self._senses):
            return None
        if canonical(memory.text) in map(canonical, (news.text, *(one.text for one in news.told))):
            return None
        marks = self._senses.closely(news.context, memory.text)
        if marks is None or marks.whole["outdates"] < _WORTH_ASKING:
            return None
        likely = [marks.tells(passage.text) or 0.0 for passage in news.passages]
        core = news.passages[likely.index(max(likely))]
        if swap := self.swap(core, memory):
            core = next((one for one in (core, *news.passages) if swap.value in one.text), core)
        # The news may be in a command, a question or a quotation, and then the rest cannot stand for it.
        alone = self._senses.closely(news.context)
        is_all = alone and core.text.rstrip(".!") == news.context.rstrip(".!") and alone.most_telling > 0.5
        if not swap and ((max(likely) < 0.5 and not is_all) or core.request):
            return None
        bearing = [
            at
            for at, passage in enumerate(news.passages)
            if passage is core
            or (likely[at] >= 0.5 and not self._is_another_fact(passage, memory, swap))
            or self._only_ends_it(passage, memory, swap)
        ]
        told = News(news.told[bearing[0] : bearing[-1] + 1])
        likelihood = marks.whole["outdates"]
        if cautions.is_known_to_err(news, memory, swap, likelihood, self._senses):
            likelihood = min(likelihood, _LIKELY)
        return Guess(memory, told, core, likelihood, swap.text if swap else None)


def _states(text: str, known: str) -> bool:
    return opens_with_the_speaker(text) or bool((read(text).subject or set()) & read(known).named_subject)


def _names(news: News, memory: Memory) -> bool:
    return bool(words_of(news.text) & words_of(memory.text) - meanings.LIGHT)


def _odds(likelihood: float) -> float:
    return likelihood / (1.001 - likelihood)


def _renamed(known: str, clauses: Sequence[str]) -> Swap | None:
    """Where one clause has the fact's only name as its object, and one other clause has one other name."""
    old, named = read(known), [names for clause in clauses if (names := read(clause[:LONGEST]).names)]
    if len(old.names) != 1 or [*map(len, named)] != [1, 1] or right_way_round(known) != known:
        return None
    fresh = [name for [name] in named if name.key != old.names[0].key]
    text = len(fresh) == 1 and swapped(known, old.names, fresh)
    return Swap(text, fresh[0].text, _SWAPS_FROM) if text else None
