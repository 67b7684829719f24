"""What a model, or the host's own extractor, is shown and what it finds."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from memory_manager.domain.types import DEFAULT_CATEGORY, Lifetime, Memory, Scope

CATEGORIES = ("About you", "Preferences", "Projects", DEFAULT_CATEGORY)

_CHOICES = ("action", "scope", "lifetime")


class Finding(BaseModel):
    """One fact to add, or one known fact to replace or end."""

    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True)

    text: str = ""
    """The fact, as one short sentence of the person's that stands alone. Ending a fact needs none."""
    evidence: str = ""
    """Their exact words that say so."""
    action: Literal["add", "replace", "end"] = "add"
    id: str = ""
    """Of the known fact to replace or end."""
    category: str = DEFAULT_CATEGORY
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        return {
            name: value.strip().lower() if name in _CHOICES and isinstance(value, str) else value
            for name, value in given.items()
            if value is not None and value != ""
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class Material:
    """All that an extractor is shown. It has none of the assistant's replies, so cannot learn from them."""

    messages: Sequence[str]
    earlier: Sequence[str]
    """The messages before those, oldest first, for what "he" and "it" mean."""
    known: Sequence[Memory]
    """The likeliest to matter come first."""
    at_hand: Sequence[Memory]
    """Those that the previous turn taught or relied on, which "Actually it is 40" can mean."""
    channels: Sequence[str]
    now: datetime
    review: bool


class Found(NamedTuple):
    findings: Sequence[Finding]
    channel: str = ""
    steered: bool = False
    """The host chose what is worth keeping, so the examples have no say in that."""


class Unusable(Exception):
    """Trying again will not help, so the examples take over at once. Its message quotes nobody."""


class Extractor(Protocol):
    @property
    def is_model(self) -> bool:
        """A model reviews ended conversations, and a change that it reports needs words that tell of one."""

    def extract(self, material: Material) -> Found: ...


def well_formed(items: Iterable[object]) -> list[Finding]:
    """Each is read alone, so that a malformed one does not lose the others. A string is a fact's text."""
    findings = []
    for item in items:
        with suppress(ValidationError):
            finding = Finding.model_validate({"text": item} if isinstance(item, str) else item)
            if finding.id if finding.action == "end" else finding.text:
                findings.append(finding)
    return findings
