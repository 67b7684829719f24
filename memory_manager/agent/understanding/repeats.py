"""Whether a text only says again what another says."""

import re

from memory_manager.agent.understanding.changes import propositions
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT
from memory_manager.search.words import fold, keywords

_DENIAL = re.compile(r"\b(?:not|no|never|cannot|dont|cant)\b|n't\b")
_SPEAKER = re.compile(r"^(?:the )?(?:visitor|user|person)(?:'s)?\b")


def denies(text: str) -> bool:
    return _DENIAL.search(fold(text)) is not None


def restates(text: str, known: str) -> bool:
    """Whether a text adds nothing to a known one: its words come in the same order, with the same sense."""
    if canonical(text) == canonical(known):
        return True
    if max(len(text), len(known)) > LONGEST_TEXT:
        return False
    unspoken, folded = _SPEAKER.sub("", fold(text)), fold(known)
    words, theirs = keywords(unspoken), keywords(folded)
    remaining = iter(theirs)
    if not (2 * len(words) >= len(theirs) > 0 and all(word in remaining for word in words)):
        return False
    ours, other = propositions.read(text), propositions.read(known)
    same_subject = None in (ours.subject, other.subject) or ours.has_subject_of(other)
    return same_subject and denies(unspoken) == denies(folded)
