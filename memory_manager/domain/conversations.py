"""Conversations, their logged turns, and what an agent distils from them."""

from datetime import datetime
from enum import IntEnum
from typing import Literal, NamedTuple

from memory_manager.domain.types import Memory, Value

Status = Literal["active", "idle", "archived"]
NoticeKind = Literal[
    "saved",
    "updated",
    "removed",
    "deleted_before",
    "paused",
    "offered",
    "offered_removal",
    "asked",
    "refused",
]
NoticeState = Literal["open", "done", "declined", "settled"]

REFLECT_AFTER_CONVERSATIONS = 10
REFLECT_AFTER_CHARACTERS = 10_000
LIVING_MEMORY_LIMIT = 2_000
TOPICS = "Topics"
"""The category of a review's notes."""
ASKED_ABOUT_IN = {
    "en": "Visitor asked about ",
    "de": "Im Chat gefragt nach: ",
    "es": "Preguntó en el chat por: ",
    "fr": "Question posée sur : ",
    "pt": "Perguntou na conversa sobre: ",
    "ru": "Вопрос в чате на тему: ",
    "ja": "チャットで質問した話題：",
    "zh": "在对话中问过：",
    "ar": "سأل في المحادثة عن: ",
}
ASKED_ABOUT = tuple(ASKED_ABOUT_IN.values())
"""How a review's note of a topic begins."""
PROFILE = ("About you", "Preferences")
"""The categories that say who a person is and how to answer them."""

_MINUTE = 60_000_000
_LONGEST_WAIT = 360 * _MINUTE


class Conversation(Value):
    """One of a person's conversations. Until it is renamed, its name is its first topic."""

    id: str
    name: str
    channel: str
    status: Status
    agent: str | None
    started_at: datetime
    active_at: datetime


class PastTurn(Value):
    """A kept exchange. A side is None if it was not kept, or has been removed."""

    response_id: str
    conversation: str
    conversation_name: str
    agent: str
    at: datetime
    question: Memory | None = None
    answer: Memory | None = None


class PastTurns(Value):
    """One page of kept turns, newest first."""

    items: list[PastTurn]
    total: int
    next_cursor: str | None = None


class LivingMemory(Value):
    """An agent's latest reflection in one workspace, and how much is waiting for the next."""

    agent: str
    text: str = ""
    reflected_at: datetime | None = None
    conversations: int = 0
    """How many conversations the text was drawn from."""
    method: Literal["model", "extractive"] | None = None
    waiting_conversations: int = 0
    waiting_characters: int = 0


class Notice(Value):
    """One thing that a chat turn did to memory, or offers to do. `Memories.act_on` presses its button."""

    id: str
    kind: NoticeKind
    memory_id: str | None = None
    text: str = ""
    """What was saved, is offered, or was said and not kept."""
    previous: str = ""
    """What was replaced or removed, or would be."""
    state: NoticeState = "open"
    """It is "done" once pressed, "declined" after a no, and "settled" while the button does not apply."""
    reason: str = ""
    """Why the host's policy refused something."""


class Habits(NamedTuple):
    """How an agent's Archivist is set up, for a process that has to maintain the store without it."""

    agent_only: bool = True
    learns_by_model: bool = False
    reflects_by_model: bool = False


class Stage(IntEnum):
    """How far learning has got with a turn."""

    NEW = 0
    LEARNED = 1
    REVIEWED = 2


class Turn(NamedTuple):
    """A logged exchange. It is kept until it has been both reviewed and reflected on."""

    no: int
    person: str
    workspace: str
    conversation: str
    agent: str
    response_id: str
    message: str
    reply: str
    answered: bool
    stage: int
    reflected: bool
    attempts: int
    due_at: int
    follows: str | None = None
    said_at: str | None = None


def retry_at(now: int, attempts: int) -> int:
    """A minute after the first failure, and twice as long after each further one."""
    return now + min(_MINUTE << min(attempts - 1, 16), _LONGEST_WAIT)


def without_asked_about(text: str) -> str:
    """A topic note's subject. Any other text is left as it is."""
    return next((text.removeprefix(opening) for opening in ASKED_ABOUT if text.startswith(opening)), text)
