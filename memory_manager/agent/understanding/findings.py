"""What a model, or the host's own extractor, finds in a person's messages, and the checks that it must pass."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from pydantic import BaseModel, ConfigDict, Field, model_validator

from memory_manager.agent.understanding.dates import dated
from memory_manager.agent.understanding.intents import Change, Statement
from memory_manager.agent.understanding.secrets import looks_secret
from memory_manager.agent.understanding.sentences import as_fact, storable
from memory_manager.agent.understanding.statements import LONGEST_FACT
from memory_manager.domain.conversations import ASKED_ABOUT
from memory_manager.domain.types import DEFAULT_CATEGORY, Lifetime, Memory, Scope
from memory_manager.search.words import fold, keywords, split_words

CATEGORIES = ("About you", "Preferences", "Projects", DEFAULT_CATEGORY)

_MOST_FINDINGS = 20
_THIRD_PERSON = re.compile(r"(?i)(?:the )?(?:visitor|user)\b")


class Finding(BaseModel):
    """One fact to add, or one known fact to replace or end."""

    model_config = ConfigDict(hide_input_in_errors=True)

    evidence: str = Field("", description="The person's exact words that say so")
    text: str = Field("", description="The fact, as one short sentence of theirs that stands alone")
    action: Literal["add", "replace", "end"] = "add"
    id: str = Field("", description="For replace and end, the id of the known fact")
    category: str = DEFAULT_CATEGORY
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        return {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given


@dataclass(frozen=True, kw_only=True, repr=False)
class Material:
    """All that an extractor is shown. It has none of the assistant's replies, so it cannot learn from them."""

    messages: Sequence[str]
    earlier: Sequence[str]
    """The messages before those, oldest first, for what "he" and "it" mean."""
    known: Sequence[Memory]
    channels: Sequence[str]
    now: datetime
    review: bool


class Found(NamedTuple):
    findings: Sequence[Finding]
    channel: str = ""


class Unusable(Exception):
    """Trying again will not help, so the examples take over at once. Its message quotes nobody."""


class Extractor(Protocol):
    def extract(self, material: Material) -> Found: ...


HostFunction = Callable[[list[str], list[Memory]], Iterable[Finding]]


class HostExtractor(NamedTuple):
    function: HostFunction

    def extract(self, material: Material) -> Found:
        """A review would only show it the same messages again."""
        found = [] if material.review else self.function(list(material.messages), list(material.known))
        return Found([Finding.model_validate(finding) for finding in found])


def intents_of(findings: Sequence[Finding], material: Material) -> list[Statement | Change]:
    known = {memory.id: memory for memory in material.known}
    intents: list[Statement | Change] = []
    for finding in findings[:_MOST_FINDINGS]:
        old = known.get(finding.id) if finding.action != "add" else None
        if not _is_quoted(finding.evidence, material.messages) or (old and material.review):
            continue
        fact = _statement(finding, material)
        if old and (fact or finding.action == "end"):
            intents.append(Change(old, fact.text if fact and finding.action == "replace" else None, fact))
        elif fact and finding.action != "end":
            intents.append(fact)
    return intents


def _is_quoted(evidence: str, messages: Sequence[str]) -> bool:
    quoted = " ".join(split_words(fold(evidence)))
    return bool(keywords(evidence)) and any(f" {quoted} " in f" {' '.join(split_words(fold(m)))} " for m in messages)


def _statement(finding: Finding, material: Material) -> Statement | None:
    third_person = _THIRD_PERSON.match(finding.text) and not finding.text.startswith(ASKED_ABOUT)
    text = " ".join(storable(finding.evidence if third_person else finding.text).split())
    if not keywords(text) or len(text) > LONGEST_FACT or looks_secret(text):
        return None
    here = "conversation" in (finding.scope, finding.lifetime)
    return Statement(
        text=as_fact(dated(text, material.now, upcoming=False)),
        category=finding.category,
        scope="conversation" if here else finding.scope,
        lifetime="conversation" if here else finding.lifetime,
    )
