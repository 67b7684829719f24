"""Requests not to keep something, as far as they bear on keeping whole turns."""

from collections.abc import Iterable

from memory_manager.agent.understanding import authorship
from memory_manager.agent.understanding.clauses import Cutter
from memory_manager.agent.understanding.commands import withholds
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.sentences import LONGEST, pattern, storable, without_long_runs
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.domain.validation import MAX_TEXT

_THIS_CHAT = r"(?:this|our) (?:whole |entire )?(?:chat|conversation|session)"
_NOT_KEPT = r"\b(?:don['’]?t|do not|never) (?:save|keep|remember|store|record|log)"
_ALL_OF_IT = pattern(
    rf"{_NOT_KEPT} (?:(?:anything|any of|what)(?: (?:i|we) say)?(?: from| in)? )?{_THIS_CHAT}"
    rf"|{_THIS_CHAT} (?:is |stays )?(?:off the record|private|confidential|between us)"
)
_FROM_NOW_ON = pattern(
    r"\b(?:go|going|we['’]re|we are|from (?:now|here) on\W*(?:\w+ ){0,3}?) ?off the record"
    rf"|\boff the record from (?:now|here)|{_NOT_KEPT} anything(?: i say)? from (?:now|here)"
)
_ENDS = pattern(r"\bon the record\b|\byou can (?:save|keep|remember|store|record)\b.{0,30}\b(?:again|now)\b")
_DOUBT = 0.25


def may_be_meant(message: str, previous: str, senses: Senses, agent: str) -> bool:
    """Whether a doubtful message may be asking that less be kept, or follow one that did.

    The other doubt, that it may be only supposed or borrowed, matters to a fact and not to a quote.
    """
    texts = [message[:MAX_TEXT], *([previous] if authorship.may_lead_on(previous) else [])]
    clauses = (c for text in texts for c in Cutter(senses, agent).cut(without_long_runs(storable(text))))
    return any(
        clause.scope == "conversation"
        or any(senses(words).of("withhold", "only_here") > _DOUBT for words in (clause.text, clause.whole))
        for clause in clauses
    )


def covers_the_conversation(message: str) -> bool:
    return _ALL_OF_IT.search(message[:LONGEST]) is not None


def is_in_force(messages: Iterable[str]) -> bool:
    """Whether these messages, oldest first, have taken the conversation off the record and left it there."""
    off = False
    for message in messages:
        opening = message[:LONGEST]
        if covers_the_conversation(opening) or _FROM_NOW_ON.search(opening):
            off = True
        elif off and _ENDS.search(opening):
            off = False
    return off


def asks_for_no_trace(message: str) -> bool:
    """As "Don't save that" does. What "Forget that" deletes can be restored."""
    cued = cues(message[:LONGEST])
    return withholds(message[:LONGEST]) or "PRIVATE" in cued or {"NOT", "KEEP"} <= cued
