"""A message in another language to its intents.

The listed commands are read by grammar, and all else by meaning. Only the grammar deletes without asking, and
any sign of a request to keep less covers the whole message.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memory_manager.agent.understanding import authorship, commands, off_the_record
from memory_manager.agent.understanding.examples import Classifier, Senses
from memory_manager.agent.understanding.intents import (
    Confirm,
    Forget,
    Intent,
    Recall,
    Statement,
    TakeBack,
    Withhold,
)
from memory_manager.agent.understanding.languages.fit import Kind, Meaning, meaning_of
from memory_manager.agent.understanding.languages.grammar import LANGUAGES, grammar_of, standing_alone
from memory_manager.agent.understanding.languages.identify import language_of
from memory_manager.agent.understanding.languages.subjects import subject_of
from memory_manager.agent.understanding.reading import Reading
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import LONGEST, as_fact, masked, quotes_speech, sentences
from memory_manager.agent.understanding.setting import Setting
from memory_manager.agent.understanding.statements import CATEGORIES, LONGEST_FACT
from memory_manager.domain.types import DEFAULT_CATEGORY
from memory_manager.domain.validation import MAX_TEXT

_BREAK = re.compile(r"\s?[,;:]\s|[、，；：،]\s?|\s[-–]\s|…|\.\.\.")
_QUESTION = re.compile(r"[?？؟][!\W]*$|^¿|(?:[すんた]か|[吗嗎呢])\W*$")
_MOST_SENTENCES = 20
_MOST_CLAUSES = 6
_WITHHOLDS, _MAY_WITHHOLD = 0.4, 0.15
_LIKELY, _SURE = 0.5, 0.8
_FEW_WORDS, _SHORT = 5, {"ja": 14, "zh": 8}
_MAY_NAME = 0.2
_MAY_INSTRUCT = 0.3


def foreign_language(text: str, setting: Setting) -> str | None:
    """The language to read it in, if that is not English. A request to withhold counts in any of them."""
    found = language_of(text, setting.previous or setting.last_said)
    if setting.awaits_a_yes and len(text) <= LONGEST:
        agreeing = [one for one in LANGUAGES if grammar_of(one).yes.fullmatch(grammar_of(one).bare(text))]
        found = agreeing[0] if agreeing else found
    return found if found in LANGUAGES else _withholds_in(text)


def language_for(text: str, classifier: Classifier) -> str:
    """The language of what the Archivist writes about these words."""
    found = language_of(text) if classifier.is_multilingual() else None
    return found if found in LANGUAGES else "en"


def _withholds_in(text: str) -> str | None:
    said = sentences(text)
    return next((one for one in LANGUAGES if any(map(grammar_of(one).withhold.search, said))), None)


def announces_a_secret(previous: str) -> bool:
    """As "Don't save what I say next" does, which covers the message after it."""
    language = _withholds_in(previous) if len(previous) <= LONGEST else None
    return language is not None and grammar_of(language).ahead.search(previous) is not None


@dataclass(repr=False)
class _Parts:
    intents: list[Intent] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    """The sentences that are not commands."""
    topics: list[str] = field(default_factory=list)
    asks: bool = False


class Reader:
    def __init__(self, language: str, classifier: Classifier) -> None:
        self._language, self._grammar = language, grammar_of(language)
        self._classifier, self._senses = classifier, Senses(classifier, foreign=True)
        self._meanings: dict[str, Meaning | None] = {}

    def read(self, text: str, setting: Setting) -> Reading:
        if setting.awaits_a_yes and self._grammar.yes.fullmatch(self._grammar.bare(text)):
            return self._reading(_Parts([Confirm()]), "")
        everything = sentences(text)
        said = sentences(authorship.prose_of(text, setting.agent)[0])[:_MOST_SENTENCES]
        judged = [s for s in dict.fromkeys([*said, *everything[-3:]]) if not self._is_listed(s)]
        doubt = max(map(self._withholding, judged), default=0.0)
        firm = _withholds_in(text) is not None or commands.withholds(text)
        if firm or doubt >= _WITHHOLDS:
            return self._withheld(text, said, firm=firm)
        own = self._own(said)
        parts = self._parts(own, setting.last_said, alone=len(everything) == 1)
        if any(isinstance(intent, TakeBack) for intent in parts.intents) and self._has_substance(parts.said):
            # "Forget that" is then about the rest of this message.
            return self._reading(_Parts([Withhold()], asks=parts.asks), "\n".join(parts.said), hidden=True)
        guarded = setting.off_the_record or doubt >= _MAY_WITHHOLD or None in self._meanings.values()
        asked = [i for i in parts.intents if not isinstance(i, Statement) or i.asked]
        tells = len(asked) < len(parts.intents)
        if guarded or not setting.learns:
            parts.intents = asked or ([Withhold()] if tells and setting.off_the_record else [])
        parts.asks |= len(own) < len(said)
        query = "\n".join(parts.said) if asked else text
        return self._reading(parts, query, hidden=guarded, tells=tells, secret=looks_secret(text))

    def asked_about(self, sentence: str) -> str:
        """The subject of a question about the world. Empty for anything else."""
        meaning = self._meaning(sentence)
        asks = meaning and (_QUESTION.search(sentence) or meaning.of("request") > _LIKELY)
        real = asks and meaning and meaning.sense.of("subject") > _LIKELY
        return subject_of(sentence, self._language) if real else ""

    def _reading(
        self, parts: _Parts, query: str, *, hidden: bool = False, tells: bool = False, secret: bool = False
    ) -> Reading:
        own = [] if hidden else [sentence for sentence in parts.said if not looks_secret(sentence)]
        return Reading(
            intents=parts.intents,
            query=query,
            own_words="\n".join(own)[:MAX_TEXT],
            withheld=hidden or secret or any(isinstance(i, Forget | TakeBack) for i in parts.intents),
            guarded=hidden,
            asks=parts.asks,
            tells=tells,
            label=subject_of(own[0][:LONGEST], self._language) if own else "",
            topic="" if hidden or secret else next(filter(None, parts.topics), ""),
            language=self._language,
        )

    def _withheld(self, text: str, said: Sequence[str], *, firm: bool) -> Reading:
        """With nothing in its own message to be about, the request is about the message before."""
        clauses = [clause for sentence in said for clause in _clauses(sentence)]
        rest = [c for c in clauses if not _withholds_in(c) and self._withholding(c) < _WITHHOLDS]
        intents: list[Intent] = [Withhold(onward=off_the_record.begins_abroad(text))]
        points_back = not (self._grammar.ahead.search(text) or self._grammar.onward.search(text))
        if len(said) == 1 and not firm and self._likely(text, "forget") > _MAY_NAME:
            intents = [Forget(said[0][:LONGEST], sure=False, foreign=True)]
        elif points_back and len(said) == 1 and not self._has_substance(rest):
            # One that names something may hold its own fact, or be about a file.
            named = subject_of(self._grammar.withhold.sub(" ", self._grammar.bare(text)), self._language)
            intents.insert(0, TakeBack(sure=firm and not named))
        asks = any(_QUESTION.search(clause) for clause in rest)
        return self._reading(_Parts(intents, asks=asks), " ".join(rest) if asks else "", hidden=True)

    def _has_substance(self, said: Sequence[str]) -> bool:
        return any(self._likely(one, "remark", "take_back") < _SURE for one in said)

    def _own(self, said: Sequence[str]) -> Sequence[str]:
        """Up to what is given to translate, imagined, or introduced as someone else's."""
        for at, sentence in enumerate(said):
            opening = _clauses(sentence)[0]
            if (
                not self._is_listed(sentence)
                and max(self._likely(s, "frame") for s in (opening, sentence)) > _LIKELY
            ):
                return said[:at]
        return said

    def _is_listed(self, sentence: str) -> bool:
        return self._listed(sentence) is not None

    def _listed(self, sentence: str) -> Intent | None:
        grammar = self._grammar
        if _QUESTION.search(sentence):
            return None
        bare = grammar.bare(sentence)
        if len(bare) <= LONGEST:
            if grammar.everything.fullmatch(bare):
                return Forget("", everything=True)
            if grammar.latest.fullmatch(bare):
                return TakeBack()
        if fact := grammar.fact_in(bare):
            return self._statement(fact, asked=True)
        subject = grammar.subject_in(bare) if len(bare) <= LONGEST else ""
        return Forget(subject, foreign=True) if subject else None

    def _parts(self, said: Sequence[str], last_said: str, *, alone: bool) -> _Parts:
        parts, pointing = _Parts(), False
        for sentence in said:
            order = self._listed(sentence) or self._order(sentence)
            if order is None and self._likely(sentence, "keep") > _LIKELY and self._is_short(sentence):
                # "Remember that" is about the sentence or message before it, or else the sentence after.
                leads = sentence.endswith((":", "："))
                told = "" if leads else parts.said.pop() if parts.said else last_said * alone
                pointing = not told
                if told and not _QUESTION.search(told):
                    parts.intents = [
                        i
                        for i in parts.intents
                        if not (isinstance(i, Statement) and i.text.lower() in told.lower())
                    ]
                    parts.intents.append(self._statement(told, asked=True))
            elif order is None and pointing and not _QUESTION.search(sentence):
                parts.intents.append(self._statement(sentence, asked=True))
                pointing = False
            elif order is None:
                self._passage(sentence, parts)
            else:
                parts.intents.append(order if alone else _less_sure(order))
                parts.asks |= isinstance(order, Recall)
        return parts

    def _passage(self, sentence: str, parts: _Parts) -> None:
        facts = [] if looks_secret(sentence) or quotes_speech(sentence) else list(self._facts(sentence))
        parts.said.append(sentence)
        parts.intents += (self._statement(fact, asked=False) for fact in facts)
        parts.asks |= bool(_QUESTION.search(sentence)) or (
            not facts and self._likely(sentence, "request") > _LIKELY
        )
        parts.topics.append(subject_of(facts[0], self._language) if facts else self.asked_about(sentence))

    def _facts(self, sentence: str) -> Iterator[str]:
        """The sentence without the chatter or the request at either end, if that is a fact."""
        if len(sentence) > LONGEST_FACT:
            return
        spans = _spans(sentence)
        if _QUESTION.search(sentence):
            spans.pop()
            while spans and self._likely(sentence[slice(*spans[-1])], "fact") < _SURE:
                spans.pop()
        for end in (0, -1):
            while len(spans) > 1 and self._likely(sentence[slice(*spans[end])], "remark", "request") > _SURE:
                spans.pop(end)
        if spans and self._likely(fact := sentence[spans[0][0] : spans[-1][1]], "fact") > _LIKELY:
            yield fact

    def _order(self, sentence: str) -> Intent | None:
        """A command in other words than the listed ones."""
        if len(sentence) > LONGEST or quotes_speech(sentence):
            return None
        if self._likely(sentence, "forget", "forget_all", "take_back") > _MAY_INSTRUCT:
            if self._likely(sentence, "forget") > _MAY_NAME:
                return Forget(sentence, sure=False, foreign=True)
            everything = self._likely(sentence, "forget_all") > self._likely(sentence, "take_back")
            return Forget("", everything=True, sure=False) if everything else TakeBack(sure=False)
        if self._likely(sentence, "recall_all") > _SURE:
            return Recall("")
        for words, fact in self._halves(sentence):
            enough = _MAY_INSTRUCT if self._likely(fact, "fact") > _SURE else _SURE
            if self._likely(words, "keep") > enough and self._likely(fact, "request") < _LIKELY:
                return self._statement(fact.rstrip("?？؟ "), asked=True)
        holds_its_fact = self._likely(sentence, "keep") > _LIKELY and not self._is_short(sentence)
        return (
            self._statement(sentence, asked=True)
            if holds_its_fact and not _QUESTION.search(sentence)
            else None
        )

    def _is_short(self, sentence: str) -> bool:
        """Too short to hold both an instruction and a fact."""
        bare = self._grammar.bare(sentence)
        return (
            len(bare) <= _SHORT[self._language]
            if self._language in _SHORT
            else len(bare.split()) <= _FEW_WORDS
        )

    def _halves(self, sentence: str) -> Iterator[tuple[str, str]]:
        """What may be an instruction at either end, and the rest."""
        spans, that = _spans(sentence), self._grammar.that.search(sentence)
        if that and that.start():
            fact = standing_alone(sentence[that.end() :].rstrip(".!? "), after=sentence[: that.end()])
            yield sentence[: that.start()].rstrip(", "), fact
        for at in range(1, min(len(spans), 3)):
            yield sentence[: spans[at - 1][1]], sentence[spans[at][0] :]
        if len(spans) > 1:
            yield sentence[spans[-1][0] :], sentence[: spans[-2][1]]

    def _withholding(self, sentence: str) -> float:
        parts = dict.fromkeys([sentence, *_clauses(sentence)])
        return max(self._likely(part, "withhold") for part in parts)

    def _statement(self, text: str, *, asked: bool) -> Statement:
        category = CATEGORIES.get(self._senses(text).category, DEFAULT_CATEGORY)
        return Statement(as_fact(text.strip("¡！")), category, asked=asked)

    def _likely(self, text: str, *kinds: Kind) -> float:
        meaning = self._meaning(text)
        return meaning.of(*kinds) if meaning else 0.0

    def _meaning(self, text: str) -> Meaning | None:
        text = self._grammar.bare(text[:LONGEST]) or text[:LONGEST]
        if text not in self._meanings:
            self._meanings[text] = meaning_of(self._senses(text), text, self._classifier)
        return self._meanings[text]


def _less_sure(order: Intent) -> Intent:
    """Beside other sentences, a deletion may be quoted, or a way of changing the subject."""
    return replace(order, sure=False) if isinstance(order, Forget) else order


def _spans(sentence: str) -> list[tuple[int, int]]:
    """Where its clauses are. Past a limit, those in the middle count as one."""
    breaks = [
        found.span()
        for found in _BREAK.finditer(masked(sentence))
        if found.start() > 0 and found.end() < len(sentence)
    ]
    if len(breaks) >= _MOST_CLAUSES:
        breaks = breaks[: _MOST_CLAUSES // 2] + breaks[-_MOST_CLAUSES // 2 :]
    edges = [0, *(edge for span in breaks for edge in span), len(sentence)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _clauses(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in _spans(sentence)]
