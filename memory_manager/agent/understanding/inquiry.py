"""What a message wants from memory: a subject, a stretch of the past, all about the person, or nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memory_manager.agent.understanding import follow_ups, topics
from memory_manager.agent.understanding.commands import order_in
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget, Recall, TakeBack
from memory_manager.agent.understanding.periods import ANY_TIME, Period, period_in
from memory_manager.agent.understanding.reading import Reading
from memory_manager.agent.understanding.sentences import LONGEST, is_question, pattern, sentences
from memory_manager.agent.understanding.vocabulary import FILLERS, cues
from memory_manager.domain.types import Speaker
from memory_manager.search.words import keywords

_TELLING = (
    r"tell|say|mention|talk|discuss|ask|chat|speak|share|learn|save|note|suggest|recommend|advise|cover"
    r"|go over|bring up|decide|agree|teach|explain"
)
_TOLD = (
    r"told|said|mentioned|talked|discussed|asked|chatted|spoke|shared|learn(?:ed|t)|saved|noted|suggested"
    r"|recommended|advised|covered|went over|brought up|decided|agreed|taught|explained"
)
_LOOKS_BACK = pattern(
    rf"(?:\b(?:did|were|was) (?P<asked>i|we|you|u) (?:\w+ )??(?:{_TELLING}|work(?=ing on| on)|shar(?=ing))"
    rf"(?:t?ing)?|(?<!\bas )(?<!\blike )\b(?P<told>i|we|you|u)(?:['’]ve)? (?:\w+ )??(?:{_TOLD}|\w+ing about))"
    # Not what they told someone else.
    r"\b(?! (?:to |with )?(?:him|her|them)\b| (?:to|with) (?:my|the|our)\b)"
    r"|\b(?:our|my|\w+['’]s)(?: \w+)? (?:conversation|chat|discussion)s?\b"
    r"|\b(?:remember|recall|know|memories|facts)\b.{0,30}\bfrom\b"
    r"|\b(?:was|got) (?:said|discussed)\b|\bcame up\b"
)
_LEARNING = pattern(r"\b(?:learn|save|note)")
_FRAMING = pattern(
    r"\b(?:(?:did|have) )?(?:i|we|you) (?:say|said|tell|told|mention(?:ed)?|talk(?:ed)?|discuss(?:ed)?)"
    r"(?: (?:me|you))?\b|\b(?:tell|remind) me(?: more)?\b|\bdo you (?:remember|recall)\b"
)
_REQUESTS = pattern(
    rf"(?:(?:{FILLERS}|now|just|quickly),? )*"
    r"(?:remind|recap|summari[sz]e|sum|list|show|give|repeat|find|go over|describe|introduce|write|share"
    r"|i forg[eo]t|i (?:can['’]?t|don['’]?t) (?:remember|recall)|i wonder)\b"
)
_LAST_TIME = pattern(
    r"\b(?:last time|(?:last|previous|latest) (?:conversation|chat|session|discussion)|leave off|left off)\b"
)
_EVER = pattern(
    rf"\b(?:we|i|you)(?:['’]ve)? (?:\w+ ){{0,3}}?(?:{_TELLING}|{_TOLD}|spoken|met|meet|had)(?:t?ing)?\b"
    r".*\b(?:before|previously|in the past)\b|\bwe (?:ever|already|previously)\b"
    r"|\b(?:have we|we(?:['’]ve| have))(?: been)? (?:talk|chat|discuss|spoken|met)(?!.*\bso far)"
    r"|\b(?:our|any) (?:first|past|previous|earlier) (?:conversations|chats)\b"
    r"|\bthis (?:our|the) first (?:time|conversation|chat)\b"
)
_ONESELF = pattern(
    r"\b(?:about|of|on|describe|introduce|summari[sz]e|sum|know|remember) (?:me|myself)\b"
    r"|\b(?:who|what|person) (?:\w+ ){0,3}(?:am i|i am|i['’]m)(?: like| to you| again| exactly)?\W*$"
    r"|\bmy (?:profile|bio|biography)\b"
)


def _words(text: str) -> frozenset[str]:
    return frozenset(keywords(text))


# The words in which one asks for memories, whatever they are about.
_ASKING = _words(
    f"{_TELLING} {_TOLD} remind recap summarise summarize summary sum list show give repeat describe "
    "description introduce write remember recall know think memory fact thing stuff everything something "
    "topic detail conversation discussion session profile bio biography overview rundown short brief briefly "
    "quick quickly little bit few line word sentence paragraph kind sort type person like exactly really "
    "actually work come get want need let hear learned far u forget wonder time last previous latest leave "
    "earlier back well new information info hey hi hello ok okay thanks one two three"
)
_EVER_ASKING = _ASKING | _words("spoken met ever already previously past first")
_PLEASANTRIES = _words(
    "hi hiya hey hello howdy yo good great nice lovely morning afternoon evening night day weekend today "
    "thanks thank cheers bye goodbye see later soon tomorrow going ok okay well hope things new meet welcome "
    "happy back cool lot u feeling everything alright"
)
_SMALL_TALK_FROM = 0.9
_SENTENCES_READ = 20


@dataclass(frozen=True, kw_only=True, repr=False)
class Inquiry:
    query: str = ""
    """What to search for. Empty when there is nothing in particular."""
    second_reading: str = ""
    """For a follow-up, the query without the earlier turns. For what may be one, the query with them."""
    asks: bool = True
    """False for a statement, on which only a close match bears."""
    thorough: bool = False
    """They asked what is remembered of something, so more matches are wanted."""
    about_them: bool = False
    """They asked what is known of them, which no search can match."""
    period: Period | None = None
    """When what they ask for was said."""
    undated: str = ""
    """The query for when nothing was said then: people misremember, and a date may be part of the subject."""
    last_time: bool = False
    """It was said in their previous conversation."""
    speaker: Speaker | None = None
    """Who said it, if they ask for one side's words."""
    chosen: bool = False
    """The host gave the query, so whatever it finds is wanted."""

    def unframed(self) -> "Inquiry":
        """Without "did I mention" and the like, which no memory has, and which so lower every score."""

        def bare(query: str) -> str:
            rest = _FRAMING.sub("", query)
            return rest if keywords(rest) else query

        query, second_reading, undated = map(bare, (self.query, self.second_reading, self.undated))
        return replace(self, query=query, second_reading=second_reading, undated=undated)

    def at_any_time(self) -> "Inquiry | None":
        """What to look for if nothing was said in the period."""
        if self.period is None or not (self.undated or self.last_time):
            return None
        return replace(self, query=self.undated, period=None)

    def instead(self, query: str, message: str) -> "Inquiry":
        """With the host's query. A question that no search can match stays as it is, if only repeated."""
        if self.asks and not self.query and query == message.strip():
            return self
        if not query:
            return Inquiry(asks=self.asks)
        return replace(self, query=query, second_reading="", undated=query, about_them=False, chosen=True)


def inquire(
    message: str,
    reading: Reading,
    senses: Senses,
    *,
    now: datetime,
    agent: str,
    earlier: Sequence[tuple[str, str]],
) -> Inquiry:
    """`earlier` is the role and words of each message before this one."""
    recalls = [intent for intent in reading.intents if isinstance(intent, Recall)]
    if not (reading.query or recalls) and any(isinstance(i, Forget | TakeBack) for i in reading.intents):
        return Inquiry(asks=False)
    lines = [line for line in sentences(message[: _SENTENCES_READ * LONGEST]) if len(line) <= LONGEST]
    requests = [line for line in lines[:_SENTENCES_READ] if is_question(line) or _REQUESTS.match(line)]
    unsaid = _words(agent)
    about_them = any(not recall.subject for recall in recalls) or any(
        _ONESELF.search(line) and _words(line) <= _ASKING | unsaid for line in requests
    )
    speaker = None
    for line in requests:
        last_time = _LAST_TIME.search(line) is not None
        if (looking := _LOOKS_BACK.search(line)) or (last_time and about_them):
            speaker = _speaker(looking) if looking else None
            period, rest = period_in(line, now)
            if period or last_time:
                subject = "" if _words(rest) <= _ASKING | unsaid else _LAST_TIME.sub("", rest)
                return Inquiry(
                    query=subject,
                    undated=subject and line,
                    thorough=True,
                    about_them=about_them and not period,
                    period=period,
                    last_time=not period,
                    speaker=speaker,
                )
    if any(_asks_if_ever(line, unsaid) for line in requests):
        return Inquiry(period=ANY_TIME, about_them=about_them, speaker=speaker)
    if about_them:
        return Inquiry(about_them=True)
    query = reading.query if recalls else _without_small_talk(reading.query, senses, unsaid)
    asks = reading.asks or bool(requests) or follow_ups.is_elliptical(query)
    inquiry = Inquiry(query=query, asks=asks and bool(query), thorough=bool(recalls), speaker=speaker)
    context = follow_ups.context_for(query, earlier) if inquiry.asks else ""
    if context and follow_ups.leans(query):
        return replace(inquiry, query=f"{context}\n{query}", second_reading=query)
    if context and follow_ups.may_lean(query):
        return replace(inquiry, second_reading=f"{context}\n{query}")
    return inquiry


def asks_for_memories(text: str) -> bool:
    """Whether it is only a question about what was said before, and so holds nothing of its own."""
    return len(text) <= LONGEST and all(
        isinstance(order_in(line), Recall)
        or (
            (is_question(line) or _REQUESTS.match(line))
            and (_LOOKS_BACK.search(line) or _ONESELF.search(line) or _asks_if_ever(line))
        )
        for line in sentences(text)
    )


def period_said_in(command: str, subject: str, now: datetime) -> Period | None:
    """For "Forget what I told you yesterday", and not for "Forget about Friday"."""
    if not _LOOKS_BACK.search(command[:LONGEST]):
        return None
    period, rest = period_in(subject[:LONGEST], now)
    return period if _words(rest) <= _ASKING else None


def only_asks(text: str) -> bool:
    return len(text) <= LONGEST and all(is_question(line) or not subjects(line) for line in sentences(text))


def subjects(text: str) -> frozenset[str]:
    """The stems that say what it is about. Small talk has none."""
    return _words(" ".join(word for phrase in topics.phrases(text) for word in phrase)) - _PLEASANTRIES


def _asks_if_ever(line: str, names: frozenset[str] = frozenset()) -> bool:
    """As "Have we spoken before?" does, which names neither a subject nor a time."""
    return _EVER.search(line) is not None and _words(line) <= _EVER_ASKING | names


def _speaker(looking_back: re.Match[str]) -> Speaker | None:
    """What the agent "learned" is what the person said."""
    pronoun = (looking_back["asked"] or looking_back["told"] or "").lower()
    if pronoun in ("you", "u"):
        return "user" if _LEARNING.search(looking_back[0]) else "assistant"
    return "user" if pronoun == "i" else None


def _without_small_talk(text: str, senses: Senses, names: frozenset[str]) -> str:
    lines = sentences(text)
    if len(lines) > _SENTENCES_READ:
        return text
    kept = [line for line in lines if not _is_small_talk(line, senses, names)]
    return text if kept == lines else " ".join(kept)


def _is_small_talk(sentence: str, senses: Senses, names: frozenset[str]) -> bool:
    if len(sentence) > LONGEST or cues(sentence) & {"I", "MY", "ME", "NUMBER"}:
        return False
    words = _words(sentence)
    if words & _PLEASANTRIES or not is_question(sentence) or "YOU" in cues(sentence):
        return words <= _PLEASANTRIES | names or (
            bool(words & _PLEASANTRIES) and senses(sentence).of("remark") >= _SMALL_TALK_FROM
        )
    return False
