"""Telling when a question leans on the turns before it, and what it needs of them."""

import re
from collections.abc import Sequence

from memory_manager.agent.understanding import topics
from memory_manager.agent.understanding.sentences import LONGEST, is_question, pattern, sentences
from memory_manager.agent.understanding.vocabulary import cues
from memory_manager.search.words import STOP_WORDS

_ELLIPSIS = pattern(
    r"(?:(?:ok(?:ay)?|thanks|great|right|so)\W+)*"
    r"(?:(?:(?:and|also)\W+)*(?:(?:what|how) about|same for)\b|(?P<joins>(?:(?:and|also)\b\W*)+))"
)
_HAS_A_VERB = pattern(
    r"\b(?:am|is|are|was|were|do|does|did|has|have|can|could|will|would|should|i|we|you)\b|^wh\w+['’]?s\b"
    r"|^how(?:['’]s| to)\b|^who (?!else)\w+ \w|^what \w+(?:s|ed) \w"
)
_OPENS_A_FRAGMENT = pattern(r"(?:the|an?|my|our|for|in|on|at|with|to|from|if|after|before|how|wh\w+)\b|\W*$")
_THE_WHAT = pattern(r"\bthe \w+(?: (?!of|in|for)\w+)?\W*$")
_REVISES = pattern(
    r"(?:(?:oh|ok(?:ay)?|hmm+|sorry|and|but)\W+)*"
    r"(?:actually|wait|no(?=[,.!])|on second thoughts?|correction|i meant)\b"
    r"|.*\b(?:instead|after all|changed my mind)\b"
)
_PICKS = pattern(
    r"\b(?:the (?:first|second|third|fourth|fifth|last|former|latter|other)"
    r"(?: (?:one|option|idea|suggestion)\b|\W*$)"
    r"|(?:option|number) (?:\d|[a-e]|one|two|three)\b|(?:go(?:ing)? (?:with|for)|make (?:that|it))\b)"
)
_THANKS = pattern(r"\b(?:thanks?|cheers|helps|helpful|sounds|makes sense|got it)\b")
_POINTS_BACK = pattern(
    r"\b(?:its?|they|them|their|theirs|he|him|his|she|hers?|those|these)\b|\b(?:the|which) (?:\w+ )?ones?\b"
    r"|\b(?:else|more|that|this)\W*$|(?<!\bis )(?<!\bare )\bthere\b(?! (?:is|are)\b|['’]s)"
    r"|(?:^|\b(?:is|was|does|did|will|would|about|for|of|on|with|to|in) |['’]s )th(?:at|is)\b"
    r"(?! (?:i|we|you|my|week|weekend|month|year|morning|afternoon|evening)\b)"
)
_POINTS_NOWHERE = pattern(
    r"\bwhat (?:time|day|date|year) is it(?:\W*$| in )|\bit (?:\w+ ){0,2}(?:rain|snow)"
    r"|\bit (?:possible|true)\b|\bit takes? to\b|\b(?:hi|hey|hello) there\b"
)
_NAME = re.compile(r"\b[A-Z][\w&'’-]+(?: (?:& )?[A-Z][\w'’-]+)*")
_MOST_TOPIC_WORDS = 4
_FEW_TOPIC_WORDS = 2
_TURNS_BACK = 4
_NAMES_FROM_A_REPLY = 2


def is_elliptical(message: str) -> bool:
    """As "And the seats?" and "What about Acme?" are, which ask the last question again."""
    opening = _ELLIPSIS.match(message) if len(message) <= LONGEST else None
    if opening is None or _topic_words(message) > _FEW_TOPIC_WORDS:
        return False
    rest = message[opening.end() :]
    if not opening["joins"] or _is_a_fragment(rest):
        return True
    # A whole clause follows on only if it would without the "And", or asks for "the price" of nothing.
    return leans(rest) or (may_lean(rest) and _THE_WHAT.search(rest) is not None)


def _is_a_fragment(text: str) -> bool:
    """As "Northfield Dental?" is. "Define entropy" is a whole request."""
    if _HAS_A_VERB.search(text):
        return False
    return bool(_OPENS_A_FRAGMENT.match(text)) or " " not in text or text[0].isupper() or text.endswith("?")


def builds_on(message: str) -> bool:
    """Whether it revises the turn before it, picks from the reply, or says more of an "it" in them."""
    first = "".join(sentences(message[:LONGEST])[:1])
    if _PICKS.search(message[:LONGEST]) and _topic_words(message[:LONGEST]) <= 2 * _MOST_TOPIC_WORDS:
        return True
    if is_question(first):
        return leans(message)
    if _REVISES.match(first):
        return _topic_words(first) <= _MOST_TOPIC_WORDS
    return bool(_topic_words(message[:LONGEST])) and not _THANKS.search(first) and leans(message)


def leans(message: str) -> bool:
    """Whether it cannot be understood alone."""
    if len(message) > LONGEST or _POINTS_NOWHERE.search(message):
        return False
    if is_elliptical(message):
        return True
    words = _topic_words(message)
    if pointer := _POINTS_BACK.search(message):
        # In "Where does my sister keep her bike?" the pronoun has what it needs.
        before = message[: pointer.start()]
        resolved = cues(before) & {"NAME", "MY"} or _topic_words(before) > _FEW_TOPIC_WORDS
        return words <= _MOST_TOPIC_WORDS and not resolved
    return not words and "WHAT" in cues(message) and cues(message).isdisjoint(("I", "MY", "YOU", "NUMBER"))


def may_lean(message: str) -> bool:
    """Whether it does not say whose, as "How many seats?" does not."""
    return (
        len(message) <= LONGEST
        and _topic_words(message) <= _FEW_TOPIC_WORDS
        and cues(message).isdisjoint(("NAME", "MY", "NUMBER"))
    )


def context_for(message: str, earlier: Sequence[tuple[str, str]]) -> str:
    """The person's latest message that names something, or the one that their questions began with.

    If they named nothing, "it" or "they" may be what the reply named.
    """
    asked: list[str] = []
    for words in [words[:LONGEST] for role, words in reversed(earlier) if role == "user"][:_TURNS_BACK]:
        if _topic_words(words):
            asked.append(words)
            if not leans(words) and not (may_lean(words) and len(asked) == 1):
                break
    named = [words for words in asked if "NAME" in cues(words)][:1]
    if is_elliptical(message):
        return "\n".join(dict.fromkeys([*named, *asked[:1]]))
    reply = next((words for role, words in reversed(earlier) if role == "assistant"), "")
    return "\n".join(named or [*asked[-1:], *_names(reply[:LONGEST])])


def _topic_words(text: str) -> int:
    return sum(map(len, topics.phrases(text)))


def _names(reply: str) -> list[str]:
    names = (found[0] for found in _NAME.finditer(reply))
    real = (
        name for name in names if re.split("['’]", name.lower())[0] not in STOP_WORDS and _topic_words(name)
    )
    return list(dict.fromkeys(real))[:_NAMES_FROM_A_REPLY]
