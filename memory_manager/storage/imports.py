"""A person's imports, as far as anything is left of them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, func, select

from memory_manager.storage.tables import MEMORY
from memory_manager.storage.transaction import Transaction

_LEFT = (
    MEMORY.c.partition.in_(bindparam("keys", expanding=True)),
    MEMORY.c.owner == bindparam("owner"),
    MEMORY.c.audience == "me",
    MEMORY.c.state == "live",
    MEMORY.c.batch.is_not(None),
)
_BATCHES = (
    select(MEMORY.c.batch, func.max(MEMORY.c.created_at), func.count())
    .where(*_LEFT)
    .group_by(MEMORY.c.batch)
    .order_by(func.max(MEMORY.c.no).desc())
)
_ANY = select(MEMORY.c.no).where(*_LEFT).limit(1)


def latest(tx: Transaction, partitions: Sequence[str], owner: str, limit: int) -> Sequence[Any]:
    """Each batch with its moment and its live private memories, newest first."""
    return tx.rows(_BATCHES.limit(limit), keys=partitions, owner=owner)


def any_left(tx: Transaction, partitions: Sequence[str], owner: str) -> bool:
    return bool(tx.tuples(_ANY, keys=partitions, owner=owner))
