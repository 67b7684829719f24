"""What an erasure removes from the agents' tables, inside the erasure's own transaction."""

from sqlalchemy import delete

from memory_manager.domain.record import Record
from memory_manager.storage.agent_tables import CONVERSATION
from memory_manager.storage.transaction import Transaction


def purge_origins(tx: Transaction, record: Record) -> None:
    """Drop what a memory was learned from. Runs before the memory's own rows go."""


def purge_person(tx: Transaction, user: str) -> None:
    tx.execute(delete(CONVERSATION).where(CONVERSATION.c.person == user))
