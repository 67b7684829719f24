"""What an extractor finds in a person's messages, and the checks that every finding must pass."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from memory_manager.domain.record import normalise
from memory_manager.domain.types import Lifetime, Scope
from memory_manager.search.words import fold, keywords

LONGEST_FACT = 300

_SECRET = re.compile(
    r"\b(?:password|passphrase|passcode|pin|cvv|api[ _-]?key|secret key|token|ssn|social security"
    r"|(?:passport|licen[cs]e|insurance|account) number|(?:door|alarm|access|security|gate) code)\b"
    r"(?:['’]s\b|(?: \w+| (?:for|to|at|on)(?: \w+){1,3})? ?(?:is\b|[:=]))"
    r"|(?:\d[ -]?){13,}|\b(?:sk|pk|ghp|xox\w)[-_]\w{8,}",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b")
_SPEAKER = re.compile(r"^(?:the )?(?:visitor|user|person)(?:'s)?\b")


class Finding(BaseModel):
    """One fact worth keeping."""

    model_config = ConfigDict(hide_input_in_errors=True)

    text: str = Field(description="One short sentence that stands alone")
    category: Literal["About you", "Preferences", "Projects", "Topics", "General"] = "General"
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"


class Findings(BaseModel):
    """What the messages are worth remembering for."""

    model_config = ConfigDict(hide_input_in_errors=True)

    facts: list[Finding]
    channel: str = Field(
        "", description="The subject of the conversation in one to three words, if it has one"
    )


def looks_secret(text: str) -> bool:
    return _SECRET.search(text) is not None


def restates(text: str, known: str) -> bool:
    """Whether a text adds nothing to a known one: its words come in the same order, with the same sense."""
    if normalise(text) == normalise(known):
        return True
    text, known = _SPEAKER.sub("", fold(text)), fold(known)
    words, theirs = keywords(text), keywords(known)
    remaining = iter(theirs)
    return (
        2 * len(words) >= len(theirs) > 0
        and bool(_DENIAL.search(text)) == bool(_DENIAL.search(known))
        and all(word in remaining for word in words)
    )
