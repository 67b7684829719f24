"""A message that makes sense only after the reply before it: "Actually it is 40", "Porto is right"."""

import re
from collections.abc import Sequence

from memory_manager.agent.understanding import propositions
from memory_manager.agent.understanding.changes import swapped
from memory_manager.agent.understanding.intents import Settle
from memory_manager.agent.understanding.propositions import words_of
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.domain.types import Memory
from memory_manager.search.conflicts import grammar, meanings

YES = pattern(
    r"(?:(?:yes|yeah|yep|yup|sure|ok|okay|please|do it|go ahead|thanks|that one|(?:delete|forget|remove) it)\b\W*)++"
)

_AGAINST = pattern(
    r"\b(?:not|no|never|wrong|incorrect|old|outdated|out of date|stale|mistake|was|used to|drop|delete|forget"
    r"|remove|ignore|scrap|left|from|isnt|dont)\b|n['’]t\b"
)
_TURN = pattern(r"[,;.!:]| (?:and|but) | [-–—] | (?=not |instead of )")
_VERDICTS = grammar.stemmed(
    """
    correct true current keep go use one answer accurate real latest yes nope nah ok thanks figure please moved date
    incorrect outdated stale mistake drop delete forget remove ignore scrap left never other information info
    obviously course first second former latter newer older stick said make typo oops lol
    """
)
_PLACES = (pattern(r"\b(?:first|former)\b"), pattern(r"\b(?:second|latter|last one)\b"))
_ELLIPSIS = pattern(
    r"(?:(?:it|that)(?:['’]?s| is| should be)|make (?:it|that)|i meant?|should be|(?:the )?(?:correct|right|new) one is|s?he(?: is|['’]s))(?: actually| now)? |"
)


def settlement(message: str, pair: tuple[Memory, Memory]) -> Settle | None:
    """`pair` is in the order in which the reply gave it. The message must be about little else."""
    first, second = (words_of(memory.text) for memory in pair)
    judges = _AGAINST.search(message) or re.search(r"(?i)\b(?:right|correct)\b", message)
    if len(words_of(message) - first - second - _VERDICTS - meanings.LIGHT) > (1 if judges else 0):
        return None
    if re.match(r"(?i)(?:keep |they(?:['’]re| are) )?both\b", message) and not _AGAINST.search(message):
        return Settle(*pair, both=True)
    votes = set()
    for piece in _TURN.split(message):
        words = words_of(piece)
        named = [
            bool(words & own or place.search(piece))
            for own, place in zip((first - second, second - first), _PLACES, strict=True)
        ]
        if named.count(True) == 1:
            against = _AGAINST.search(piece) is not None and not _AGAINST.search(pair[named.index(True)].text)
            votes.add(named.index(not against))
    return Settle(pair[right := votes.pop()], pair[1 - right]) if len(votes) == 1 else None


def corrections(text: str, facts: Sequence[Memory], asked: str) -> list[tuple[Memory, str]]:
    """Each fact that a bare value could correct, with its new text. What was `asked` is not the answer."""
    opening = _ELLIPSIS.match(text)
    bare = re.sub(
        r"(?i)(?: now| these days| from (?:now|here) on)?[.!]*$", "", text[opening.end() if opening else 0 :]
    )
    new = propositions.read(f"It is {bare}")
    valued = frozenset(word for value in new.values for word in words_of(value.text))
    spare = words_of(asked)
    found = []
    for fact in facts:
        old = propositions.read(fact.text)
        unexplained = new.topic - valued - old.words - {new.verb}
        if unexplained and opening and opening[0] and not new.values and bare.count(" ") < 2:
            # "It's porto", or "It's green" for "blue".
            last = fact.text.rpartition(" ")[2]
            family = meanings.ALTERNATIVES.get(next(iter(words_of(last)), ""), frozenset())
            if any(family & meanings.ALTERNATIVES.get(word, frozenset()) for word in unexplained):
                found.append((fact, fact.text.removesuffix(last) + bare))
        elif not unexplained and (revised := swapped(old, new, names=True, spare=spare)):
            found.append((fact, revised))
    return found


def is_bare(text: str) -> bool:
    found = _ELLIPSIS.match(text)
    return bool(found and found[0])


def is_correction(text: str) -> bool:
    """With no "Actually" before it: "It's 40 now", "Make that 40"."""
    return (
        re.match(
            r"(?i)(?:make (?:it|that)|i meant|(?:it |that )?should be) |it['’]?s? .*(?: now| not |these days)",
            text,
        )
        is not None
    )
