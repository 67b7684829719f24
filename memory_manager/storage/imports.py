"""A person's imports, as far as anything is left of them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select

from memory_manager.storage.tables import MEMORY
from memory_manager.storage.transaction import Transaction


def latest(tx: Transaction, partitions: Sequence[str], owner: str, limit: int) -> Sequence[Any]:
    """Each batch with its moment and its live private memories, newest first."""
    return tx.rows(
        select(MEMORY.c.batch, func.max(MEMORY.c.created_at), func.count())
        .where(
            MEMORY.c.partition.in_(partitions),
            MEMORY.c.owner == owner,
            MEMORY.c.audience == "me",
            MEMORY.c.state == "live",
            MEMORY.c.batch.is_not(None),
        )
        .group_by(MEMORY.c.batch)
        .order_by(func.max(MEMORY.c.no).desc())
        .limit(limit)
    )
