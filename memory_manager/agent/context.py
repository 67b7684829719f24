"""What the Archivist hands to the host before each reply."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypedDict

from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.understanding.intents import Statement
from memory_manager.domain.types import Hit, Memory
from memory_manager.service.conversations.turn_log import Entry
from memory_manager.service.memories import Memories

if TYPE_CHECKING:
    from memory_manager.agent.quoting import Exchange

Familiarity = Literal["anonymous", "first-time", "returning", "frequent"]
CommandName = Literal["remember", "forget", "recall"]


class Message(TypedDict):
    """One message, in the shape that chat APIs take. One with parts or tool calls stays as it was given."""

    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True)
class Context:
    """Everything for one reply. Its repr quotes nothing, so it is safe to log."""

    response_id: str
    """Give it to `recalled_drawer` to show what this reply drew on."""
    prompt: str = field(repr=False)
    """Add it to your system prompt."""
    messages: list[Message] = field(repr=False)
    """The history that you passed, then the new message."""
    plain_reply: str = field(repr=False)
    """An answer that needs no model: what a command did, or what was recalled, in quotes."""
    hits: list[Hit] = field(repr=False)
    """All that the prompt holds: matches, preloaded facts, quotes, knowledge and living memory."""
    familiarity: Familiarity
    command: CommandName | None
    saved: list[Memory] = field(repr=False)
    """What a command to remember stored."""
    forgotten: list[Memory] = field(repr=False)
    """What a command to forget deleted."""
    memories: Memories | None
    """The agent's handle in this conversation, for the scratchpad. None for an anonymous visitor."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Prepared(Context):
    """A Context, with what `observe` needs of it."""

    entry: Entry | None
    """None if nothing of this turn may be logged."""
    scene: Scene | None
    statements: list[Statement]
    keeps_reply: bool
    exchange: "Exchange | None"
    """None if nothing of this turn may be kept as a quote."""
