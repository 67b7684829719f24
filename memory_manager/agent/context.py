"""What the Archivist hands to the host before each reply."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, TypeVar

from memory_manager.agent.actions.scene import Scene
from memory_manager.agent.understanding.intents import Statement
from memory_manager.domain.types import Hit, Memory
from memory_manager.service.conversations.turn_log import Entry
from memory_manager.service.memories import Memories

if TYPE_CHECKING:
    from memory_manager.agent.quoting import Exchange
    from memory_manager.service.store import MemoryStore

    _T = TypeVar("_T")
    Live = Annotated[_T, "An attribute that is not a field, so that no checkpoint tries to save it."]
else:
    Live = InitVar

Familiarity = Literal["anonymous", "first-time", "returning", "frequent"]
CommandName = Literal["remember", "forget", "recall"]


class Message(TypedDict):
    """One message, in the shape that chat APIs take. One with parts or tool calls stays as it was given."""

    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True)
class Context:
    """Everything for one reply. Its repr quotes nothing, so it is safe to log.

    It can be pickled, or saved by anything that saves a dataclass's fields. The copy has no `memories`.
    """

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
    ticket: str = field(default="", repr=False)
    """All that `observe` needs, as one string for `from_ticket`. It holds the person's words, unencrypted."""
    memories: Live[Memories | None] = None
    """The agent's handle in this conversation, for the scratchpad. None for an anonymous visitor."""

    def __post_init__(self, *live: Any) -> None:
        [vars(self)["memories"]] = live

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @staticmethod
    def from_ticket(ticket: str, memories: Memories) -> "Context":
        """A Context for `observe` alone, with no prompt or hits. `NotFound` if it is another person's."""
        from memory_manager.agent import tickets

        return tickets.redeem(ticket, memories.store, holder=memories)


@dataclass(frozen=True, kw_only=True, repr=False)
class Prepared(Context):
    """A Context, with what `observe` needs of it."""

    entry: Live[Entry | None] = None
    """None if nothing of this turn may be logged."""
    scene: Live[Scene | None] = None
    statements: Live[Sequence[Statement]] = ()
    keeps_reply: Live[bool] = False
    exchange: Live["Exchange | None"] = None
    """None if nothing of this turn may be kept as a quote."""

    def __post_init__(self, *live: Any) -> None:
        from memory_manager.agent import tickets

        names = ("memories", "entry", "scene", "statements", "keeps_reply", "exchange")
        vars(self).update(zip(names, live, strict=True))
        vars(self)["ticket"] = self.ticket or tickets.issue(self)

    def within(self, store: "MemoryStore") -> "Prepared":
        """Itself, or for a copy from a checkpoint, what its ticket stands for."""
        from memory_manager.agent import tickets

        return tickets.redeem(self.ticket, store) if self.ticket and self.memories is None else self
