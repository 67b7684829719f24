"""What every reader produces: entries as the file gave them, with dates still unread."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from memory_manager.domain.types import EarlierVersion, Lifetime, Memory, Scope
from memory_manager.transfer import limits
from memory_manager.transfer.report import Caution, Shape, Skip


@dataclass(slots=True)
class Entry:
    row: int
    text: str
    category: str = ""
    source: str = ""
    url: str = ""
    learned: str = ""
    expires: str = ""
    person: str = ""
    name: str = ""
    """From a column such as "Name", which may or may not say whose memory it is."""
    group: str = ""
    """The JSON key or sheet that it is under, which may be a person or a topic."""
    skip: Skip | None = None
    key: str = ""
    scope: Scope = "workspace"
    lifetime: Lifetime = "long"
    earlier: tuple[EarlierVersion, ...] = ()
    only_agent: str = ""
    only_channel: str = ""
    only_conversation: str = ""
    pinned: str = ""
    metadata: dict[str, Any] | None = None
    limited: bool = False
    """Another product kept it to one of its own agents or sessions."""


def restrictions(memory: Memory) -> tuple[str, str, str]:
    """The only agent, channel and conversation that a memory reaches, each empty for no limit."""
    conversation = memory.conversation if memory.scope == "conversation" else None
    return memory.agent or "", memory.channel or "", conversation or ""


@dataclass
class Contents:
    shape: Shape
    entries: list[Entry]
    warnings: list[Caution] = field(default_factory=list)
    unit: str = "Line"
    """What `Entry.row` counts, for messages."""
    encoding: str | None = None
    left_out: list[str] = field(default_factory=list)
    """The fields, columns, sheets or files that hold text and gave no entry."""


def collect(entries: Iterable[Entry]) -> list[Entry]:
    """Stops reading at the first entry past the limit."""
    collected = list(islice(entries, limits.MAX_ROWS + 1))
    if len(collected) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    return collected
