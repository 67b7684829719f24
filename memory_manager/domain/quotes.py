"""A kept side of a turn as it is stored, and what it stands or falls with."""

from enum import IntEnum
from typing import Literal, NamedTuple

from memory_manager.domain.types import Speaker

QuoteState = Literal["live", "deleted", "pruned", "erased"]
Role = Literal["taught", "relied", "echoes", "disputed", "ended"]


class Quote(NamedTuple):
    """Once it is pruned or erased it has no words, and stays only while another quote rests on it."""

    no: int
    id: str
    partition: str
    person: str
    workspace: str
    agent: str
    conversation: str
    response_id: str | None
    speaker: Speaker
    state: QuoteState
    at: int
    expires_at: int
    deleted_at: int | None
    follows: int | None
    """The quote that it answers."""
    text: str


class Tie(NamedTuple):
    """What a quote has to do with one version of a fact.

    The person "taught" or repeated it, "disputed" it, or said that it had "ended". A reply "relied" on it.
    Either side "echoes" it by saying the same in other words.
    """

    memory_no: int
    version: int
    role: Role


class Basis(NamedTuple):
    """An earlier quote that a reply drew on."""

    no: int
    repeated: bool
    """The reply answers it directly, or has its words."""


class Silence(IntEnum):
    """How far a quote is withdrawn. Each level includes those below it."""

    NONE = 0
    UNRECALLED = 1
    """No agent gets it. The person still sees it, as they see a fact's earlier wording."""
    REMOVED = 2
    """It is among the deleted, like the fact that it fell with."""
    BARRED = 3
    """It draws on a fact that the person may no longer read."""
