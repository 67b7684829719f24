"""The tables for conversations and what agents learn from them."""

from sqlalchemy import Index
from sqlmodel import Field

from memory_manager.storage.base import NEVER_REUSED, Row, big, table


class ConversationRow(Row, table=True):
    """An erasure changes `epoch`, so that a reply which began before it is not logged after it."""

    __tablename__ = "mm_conversation"
    __table_args__ = (Index("mm_conversation_abandoned", "status", "idle_at"),)
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    name: str
    topic: str
    channel: str
    channel_chosen: bool
    status: str
    agent: str | None
    epoch: str
    turns: int
    started_at: int = big()
    active_at: int = big()
    idle_at: int = big()
    last_reply: str | None


class TurnRow(Row, table=True):
    """The raw log, which is also the queue of what to learn from. `lease` names the worker that has a row."""

    __tablename__ = "mm_turn"
    __table_args__ = (
        Index("mm_turn_reply", "person", "workspace", "response_id", unique=True),
        Index("mm_turn_log", "agent", "workspace", "reflected"),
        NEVER_REUSED,
    )
    no: int = big(primary_key=True)
    person: str
    workspace: str
    conversation: str
    agent: str
    response_id: str
    answered: bool
    stage: int
    reflected: bool
    attempts: int
    due_at: int = big()
    lease: str | None
    message: str
    reply: str
    follows: str | None
    said_at: str | None


class OriginRow(Row, table=True):
    """A turn in which a memory was learned or heard again, so that an erasure can find what it left.

    A further row with an empty `response_id` says that the person asked for the memory to be kept.
    """

    __tablename__ = "mm_origin"
    __table_args__ = (Index("mm_origin_reply", "person", "workspace", "response_id"),)
    memory_no: int = big(primary_key=True, foreign_key="mm_memory.no")
    person: str = Field(primary_key=True, index=True)
    workspace: str = Field(primary_key=True)
    response_id: str = Field(primary_key=True)
    conversation: str


class LivingRow(Row, table=True):
    """An agent's latest reflection. No worker starts the next one before `due_at`."""

    __tablename__ = "mm_living"
    workspace: str = Field(primary_key=True)
    agent: str = Field(primary_key=True)
    reflected_at: int | None = big()
    conversations: int
    method: str | None
    attempts: int
    due_at: int = big()
    lease: str | None
    text: str


class ReflectionRow(Row, table=True):
    """A text that living memory has had since it was last reset. Answers' trails refer to it by `id`."""

    __tablename__ = "mm_reflection"
    workspace: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    agent: str
    at: int = big()
    text: str


class NoticeRow(Row, table=True):
    """One thing that a reply did to memory. `version` is the one that it left, and `was` the one before."""

    __tablename__ = "mm_notice"
    __table_args__ = (Index("mm_notice_reply", "person", "workspace", "response_id"), NEVER_REUSED)
    no: int = big(primary_key=True)
    id: str = Field(unique=True)
    person: str
    workspace: str
    response_id: str
    kind: str
    memory_no: int | None = big(foreign_key="mm_memory.no", index=True)
    version: int | None
    was: int | None
    said_no: int | None = big(foreign_key="mm_memory.no", index=True)
    said_version: int | None
    outcome: str | None
    reason: str | None


CONVERSATION = table(ConversationRow)
TURN = table(TurnRow)
ORIGIN = table(OriginRow)
LIVING = table(LivingRow)
REFLECTION = table(ReflectionRow)
NOTICE = table(NoticeRow)
