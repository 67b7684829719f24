"""What a message can ask of memory, whether examples or a model read it."""

from dataclasses import dataclass
from datetime import datetime

from memory_manager.agent.understanding.transcripts import Wish
from memory_manager.domain.types import DEFAULT_CATEGORY, Lifetime, Memory, Scope


@dataclass(frozen=True, repr=False)
class Statement:
    """A fact to store."""

    text: str
    category: str = DEFAULT_CATEGORY
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"
    expires_at: datetime | None = None
    asked: bool = False
    """The person told the agent to keep it."""
    disputes: tuple[Memory, ...] = ()
    """What it may have changed. Both stay, as a conflict."""


@dataclass(frozen=True, repr=False)
class Change:
    """A known fact should now read `text`, or go if there is none."""

    old: Memory
    text: str | None
    said: Statement | None = None
    """What to keep in its place if the old fact is not the chat's to change."""


@dataclass(frozen=True, repr=False)
class Settle:
    """An answer to a conflict."""

    right: Memory
    wrong: Memory
    both: bool = False


@dataclass(frozen=True, repr=False)
class Forget:
    subject: str
    everything: bool = False
    here: bool = False
    """Only what this conversation has taught."""
    loose: bool = False
    """Its words can also be a way of changing the subject: "Forget about work"."""
    sure: bool = True
    transcripts: Wish | None = None
    """What they want of the past conversations that `subject` names, when it names no topic."""
    foreign: bool = False
    """It is not in English, so if no memory has its words, the nearest in meaning is asked about."""


@dataclass(frozen=True)
class TakeBack:
    """Undo what the previous message taught."""

    sure: bool = True


@dataclass(frozen=True)
class Limit:
    """Keep what the previous message taught only for this conversation, or only until some moment."""

    until: datetime | None


@dataclass(frozen=True)
class Confirm:
    """Yes, to the previous reply's question about a deletion."""


@dataclass(frozen=True)
class Withhold:
    """Part of this message is not to be kept."""

    onward: bool = False
    """Nor is the rest of the conversation."""


@dataclass(frozen=True, repr=False)
class Recall:
    subject: str
    """Empty for "What do you know about me?"."""


Intent = Statement | Change | Settle | Forget | TakeBack | Limit | Confirm | Withhold | Recall
