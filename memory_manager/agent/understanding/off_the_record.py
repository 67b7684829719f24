"""Requests not to keep something, as far as they reach whole turns and conversations."""

import re
from collections.abc import Iterable

from memory_manager.agent.understanding.commands import withholds
from memory_manager.agent.understanding.languages.grammar import LANGUAGES, grammar_of
from memory_manager.agent.understanding.sentences import (
    LONGEST,
    pattern,
    sentences,
)
from memory_manager.agent.understanding.vocabulary import cues

_THIS_CHAT = r"(?:this|our) (?:whole |entire )?(?:chat|conversation|session)"
_NOT_KEPT = r"\b(?:don['’]?t|do not|never) (?:save|keep|remember|store|record|log)"
_ANY = r"(?:anything|things|stuff|everything|what i (?:say|tell you))"
_ALL_OF_IT = pattern(
    rf"{_NOT_KEPT} (?:(?:anything|any of|what)(?: (?:i|we) say)?(?: from| in)? )?{_THIS_CHAT}"
    rf"|{_THIS_CHAT} (?:is |stays )?(?:off the record|private|confidential|between us)"
)
_FROM_NOW_ON = pattern(
    r"\b(?:go|going|we['’]re|we are|from (?:now|here) on\W*(?:\w+ ){0,3}?) ?off the record"
    rf"|\boff the record from (?:now|here)|{_NOT_KEPT} {_ANY}(?: else| i say| i tell you)? from (?:now|here)"
    rf"|\bfrom (?:now|here)(?: on)?,?(?: please)? {_NOT_KEPT} {_ANY}"
    rf"|\bstop (?:saving|remembering|storing|recording|logging)(?: {_ANY}(?: about me)?)?\W*$"
    r"|\bnext (?:few|couple of) (?:messages|things) (?:are|is) (?:private|confidential|off the record)"
)
_ENDS = pattern(r"\bon the record\b|\byou can (?:save|keep|remember|store|record)\b.{0,30}\b(?:again|now)\b")
_ONLY_ASKS = pattern(r"(?:is|are|was|how|what|why|who|do (?:you|i)|does|i hope)\b")


def covers_the_conversation(message: str) -> bool:
    return _is_stated(_ALL_OF_IT, message)


def begins_with(message: str) -> bool:
    return covers_the_conversation(message) or _is_stated(_FROM_NOW_ON, message)


def begins_abroad(message: str) -> bool:
    """In one of the other languages."""
    return any(
        grammar.onward.search(message[:LONGEST]) and grammar.withhold.search(message[:LONGEST])
        for grammar in map(grammar_of, LANGUAGES)
    )


def _ends(message: str, *, abroad: bool) -> bool:
    endings = [_ENDS, *(grammar_of(language).resume for language in LANGUAGES if abroad)]
    return any(ending.search(message[:LONGEST]) for ending in endings)


def _is_stated(words: re.Pattern[str], message: str) -> bool:
    """ "Is this chat private?" only asks, and "Can we go off the record?" requests."""
    return any(words.search(line) and not _ONLY_ASKS.match(line) for line in sentences(message[:LONGEST]))


def is_in_force(messages: Iterable[str], *, abroad: bool = False) -> bool:
    """Whether these messages, oldest first, have taken the conversation off the record and left it there."""
    off = False
    for message in messages:
        if begins_with(message) or (abroad and begins_abroad(message)):
            off = True
        elif off and _ends(message, abroad=abroad):
            off = False
    return off


def asks_for_no_trace(message: str) -> bool:
    """As "Don't save that" does. What "Forget that" deletes can be restored."""
    cued = cues(message[:LONGEST])
    abroad = any(grammar_of(language).withhold.search(message[:LONGEST]) for language in LANGUAGES)
    return withholds(message[:LONGEST]) or "PRIVATE" in cued or {"NOT", "KEEP"} <= cued or abroad
