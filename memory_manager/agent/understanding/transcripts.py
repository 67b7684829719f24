"""Commands about past conversations themselves, and not about anything that was said in them."""

import re
from typing import Literal

from memory_manager.agent.understanding.periods import without_periods
from memory_manager.agent.understanding.sentences import pattern

Wish = Literal["delete", "stop"]

_VERBS: dict[Wish, re.Pattern[str]] = {
    "delete": pattern(r"(?:forget(?: about)?|delete|erase|remove|clear(?: out)?|wipe|purge|get rid of) "),
    "stop": pattern(
        r"(?:(?:stop|quit) (?:keep|sav|stor|record|logg|remember)ing|turn off|switch off|disable"
        r"|(?:don['’]?t|do not|never) (?:keep|save|store|record|log|remember)) "
    ),
}
_HOW = pattern(
    r"(?:(?:how|where) (?:do|can|could) i|can i|how to|is there a way to|i(?: want|['’]d like) to) "
)
_TALK = pattern(r"\b(?:conversation|convo|chat|discussion|transcript)s?\b|\bmessage history\b")
_QUALIFIERS = pattern(
    r"\b(?:all|of|every|each|the|our|my|your|any|past|previous|earlier|old|older|prior|last|latest|most"
    r"|recent|whole|entire|saved|stored|history|logs?|records?|from|memory|with (?:you|me)|between us|so far"
    r"|(?:that )?(?:we|you)(?:['’]ve| have)?(?: ever)? (?:had|kept|saved)|anymore|now on)\b"
)
_WITH_THE_AGENT = pattern(r"\b(?:our|we|us|your?|past|previous|history)\b")
_SEVERAL = pattern(r"\b(?:all|every|each|history|(?:conversation|convo|chat|discussion|transcript)s)\b")
_LAST = pattern(r"\b(?:last|latest|previous|most recent)\b")
_SOME = pattern(r"\b(?:old|older|recent|last|latest)\b")


def wish_in(clause: str) -> tuple[Wish, str] | None:
    """What is wanted, and the words that name the conversations. They name nothing else."""
    for wish, verb in _VERBS.items():
        if told := verb.match(clause):
            named = clause[told.end() :]
            rest = _QUALIFIERS.sub("", _TALK.sub("", without_periods(named)))
            return (wish, named) if _TALK.search(named) and not rest.strip(" ,") else None
    return None


def wondered_about(clause: str) -> tuple[Wish, str] | None:
    """As in "How do I delete our chats?", which commands nothing."""
    asked = _HOW.match(clause)
    return wish_in(clause[asked.end() :]) if asked else None


def reach_of(named: str) -> Literal["period", "last", "all"] | None:
    """None for "the chat" or "my old conversations", which do not say which, or with whom."""
    if without_periods(named) != named:
        return "period"
    if not _SEVERAL.search(named):
        return "last" if _LAST.search(named) else None
    return "all" if _WITH_THE_AGENT.search(named) and not _SOME.search(named) else None
