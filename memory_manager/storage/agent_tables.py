"""The tables for conversations and what agents learn from them."""

from sqlmodel import Field

from memory_manager.storage.base import Row, big, table


class ConversationRow(Row, table=True):
    __tablename__ = "mm_conversation"
    person: str = Field(primary_key=True)
    workspace: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    name: str
    channel: str
    status: str
    agent: str | None
    started_at: int = big()
    active_at: int = big()


CONVERSATION = table(ConversationRow)
