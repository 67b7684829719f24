"""A conversation as the browser holds it."""

import hashlib
import json
import uuid
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from memory_manager import Memories
from memory_manager.agent import Message
from memory_manager.state.kit.identity import person_of

# The browser sends the transcript over a socket that takes a megabyte, and escaping can double it.
_MOST_BYTES = 400_000


class ChatTurn(BaseModel):
    """A message and its reply, which is empty while it is being written and if it failed."""

    response_id: str = Field(min_length=1, max_length=200)
    message: str = ""
    reply: str = ""
    excluded: list[str] = []
    unheard: bool = False
    """It failed before the Archivist had read it."""


class Transcript(BaseModel):
    """It comes from the browser, so nothing in it says who the person is."""

    conversation: str = Field(default_factory=lambda: uuid.uuid4().hex, pattern=r"^[0-9a-f]{32}$")
    owner: str = ""
    turns: list[ChatTurn] = []

    @classmethod
    def read(cls, stored: str) -> Self:
        """Anything unreadable is a new conversation."""
        try:
            return cls.model_validate_json(stored)
        except ValidationError:
            return cls()

    def of(self, memories: Memories | None) -> Self:
        """This conversation if it is theirs, and otherwise a new one."""
        if self.owner == self._mark(memories):
            return self
        fresh = type(self)()
        fresh.owner = fresh._mark(memories)  # noqa: SLF001
        return fresh

    def history(self, before: ChatTurn | None = None) -> list[Message]:
        earlier = self.turns if before is None else self.turns[: self.turns.index(before)]
        messages: list[Message] = []
        for turn in earlier:
            if turn.message and turn.reply:
                messages += (
                    {"role": "user", "content": turn.message},
                    {"role": "assistant", "content": turn.reply},
                )
        return messages

    def written(self) -> str:
        """Without its oldest turns, if it has outgrown the socket."""
        while len((stored := self.model_dump_json()).encode()) > _MOST_BYTES and len(self.turns) > 1:
            del self.turns[0]
        return stored

    def _mark(self, memories: Memories | None) -> str:
        return hashlib.sha256(json.dumps([self.conversation, *person_of(memories)]).encode()).hexdigest()[:16]
