"""Requests that reach a whole conversation, or that ask for more than forgetting."""

from collections.abc import Iterable

from memory_manager.agent.understanding.commands import withholds
from memory_manager.agent.understanding.sentences import LONGEST, pattern
from memory_manager.agent.understanding.vocabulary import cues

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
