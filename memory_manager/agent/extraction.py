"""What an extractor finds in a person's messages, and the checks that every finding must pass."""

import re
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, field_validator

from memory_manager.domain.record import normalise
from memory_manager.domain.types import Lifetime, Scope
from memory_manager.search.words import fold, keywords

LONGEST_FACT = 300

Category = Literal["About you", "Preferences", "Projects", "Topics", "General"]

_CREDENTIAL = (
    r"(?:pass(?:word|phrase|code|wd)|pwd|pin|cv[vc]|otp|token|ssn|iban|social security|credentials"
    r"|(?:api|secret|private|access|ssh|wi-?fi|licen[cs]e|recovery)[ _-]?key|(?:seed|recovery) phrase"
    r"|(?:passport|licen[cs]e|insurance|account|card|routing) number|(?:my|our|client) (?:secret|login)"
    r"|(?:door|alarm|access|security|gate|sort|verification|recovery|backup|2fa|one-time) code)s?"
)
_SECRET = re.compile(
    rf"\b{_CREDENTIAL}\b(?:['’]s\b|(?: \w+| (?:for|to|at|on)(?: \w+){{1,3}})? ?(?:(?:is|are|was)\b|[:=]))"
    rf"|\b(?:as|is) (?:my|our|the) (?:\w+ )?{_CREDENTIAL}[.!]*$|\bpass(?:word|code) (?:to )?\S*\d"
    r"|(?:\d[ -]?){13,}|\b\d{3}-\d\d-\d{4}\b|\b(?:sk|pk|ghp|xox\w)[-_][\w-]{8,}|\bAKIA\w{12}"
    r"|://[^\s/:@]+:[^\s/@]+@",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|dont|cant)\b|n't\b")
_SPEAKER = re.compile(r"^(?:the )?(?:visitor|user|person)(?:'s)?\b")


class Finding(BaseModel):
    """One fact worth keeping."""

    model_config = ConfigDict(hide_input_in_errors=True)

    text: str = Field(description="One short sentence that stands alone")
    category: Category = "General"
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"

    @field_validator("category", mode="before")
    @classmethod
    def _known(cls, category: object) -> object:
        """A small model invents categories, and the fact is still good."""
        return category if category in get_args(Category) else "General"


class Findings(BaseModel):
    """What the messages are worth remembering for."""

    model_config = ConfigDict(hide_input_in_errors=True)

    facts: list[Finding]
    channel: str = Field(
        "", description="The subject of the conversation in one to three words, if it has one"
    )


def looks_secret(text: str) -> bool:
    return _SECRET.search(text) is not None


def denies(text: str) -> bool:
    return _DENIAL.search(fold(text)) is not None


def restates(text: str, known: str) -> bool:
    """Whether a text adds nothing to a known one: its words come in the same order, with the same sense."""
    if normalise(text) == normalise(known):
        return True
    text, known = _SPEAKER.sub("", fold(text)), fold(known)
    words, theirs = keywords(text), keywords(known)
    remaining = iter(theirs)
    return (
        2 * len(words) >= len(theirs) > 0
        and denies(text) == denies(known)
        and all(word in remaining for word in words)
    )
