"""Whether a text only says again what another says."""

import re

from memory_manager.agent.understanding.changes import propositions
from memory_manager.domain.wording import canonical
from memory_manager.search.conflicts import LONGEST_TEXT
from memory_manager.search.words import fold, keywords

_DENIAL = re.compile(r"\b(?:not|no|never|cannot|dont|cant)\b|n't\b")
_SPEAKER = re.compile(r"^(?:the )?(?:visitor|user|person)(?:'s)?\b")
_PHRASE = re.compile(r"(?i)(?:, | )(?=(?:in|at|on|with|near|every|since) )|, (?=(?:i|we)\b)")
_SEVERAL_CLAUSES = re.compile(r"(?i)\b(?:and|but|or|not|who|which|that)\b|[.;] ")


def denies(text: str) -> bool:
    return _DENIAL.search(fold(text)) is not None


def _phrases(text: str) -> list[str]:
    """In any order they say the same: "With my wife, I live in Ely". Who reports to whom stays fixed."""
    if _SEVERAL_CLAUSES.search(text):
        return [text]
    return sorted(filter(None, map(canonical, _PHRASE.split(text))))


def restates(text: str, known: str) -> bool:
    """Whether a text adds nothing to a known one: it has its phrases, or its words in order and sense."""
    if canonical(text) == canonical(known):
        return True
    if max(len(text), len(known)) > LONGEST_TEXT:
        return False
    if _phrases(text) == _phrases(known):
        return True
    unspoken, folded = _SPEAKER.sub("", fold(text)), fold(known)
    words, theirs = keywords(unspoken), keywords(folded)
    remaining = iter(theirs)
    if not (2 * len(words) >= len(theirs) > 0 and all(word in remaining for word in words)):
        return False
    ours, other = propositions.read(text), propositions.read(known)
    same_subject = None in (ours.subject, other.subject) or ours.has_subject_of(other)
    return same_subject and denies(unspoken) == denies(folded)
