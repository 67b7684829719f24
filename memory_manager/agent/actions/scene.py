"""Where intents are applied, and the form in which each waits for the write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from memory_manager.agent.actions.lines import line
from memory_manager.agent.actions.outcomes import Outcome, refused
from memory_manager.agent.backdrop import Backdrop
from memory_manager.agent.understanding.examples import Senses
from memory_manager.domain.conversations import NoticeKind
from memory_manager.domain.types import Memory
from memory_manager.service.conversations import notices, refusals
from memory_manager.service.memories import Memories
from memory_manager.service.runtime.core import Write
from memory_manager.service.runtime.handles import Expecting


class Action(NamedTuple):
    run: Callable[[Write], Outcome]
    texts: Sequence[str] = ()
    """What it may store, to be embedded before the write."""
    expecting: Expecting | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Scene:
    backdrop: Backdrop
    response_ids: Sequence[str]
    """The turns that the intents came from."""
    agent_only: bool
    told: Sequence[Memory] = ()
    """What their replies drew on, as it read then. Saying it back teaches nothing."""
    quiet: bool = False
    """A review has no reply to put a notice under."""
    command: str = ""
    """The message, if it is nothing but commands."""
    now: datetime | None = None
    """In the person's time zone."""
    senses: Senses | None = None
    language: str = "en"

    @property
    def memories(self) -> Memories:
        return self.backdrop.memories

    @property
    def source(self) -> str:
        agent = self.memories.agent
        return line("source", f"Chat with {agent}", agent=agent).worded(self.language)

    def notice(
        self,
        write: Write,
        kind: NoticeKind,
        memory_id: str | None = None,
        *,
        was: int | None = None,
        said_id: str | None = None,
    ) -> None:
        if not self.quiet:
            notices.add(write, self.response_ids[-1], kind, memory_id, was=was, said_id=said_id)

    def refuse(self, write: Write, reason: str, texts: Sequence[str] = ()) -> Outcome:
        if not self.quiet:
            refusals.tell(write, self.response_ids[-1], reason)
        return refused(reason, texts)


def as_the_person(write: Write) -> Write:
    """A change that they stated is theirs, and the history says so."""
    return replace(write, viewer=write.viewer._replace(agent=None))
