"""Stored vectors, and the memories that still lack one."""

from collections.abc import Sequence

from sqlalchemy import and_, bindparam, delete, select, update

from memory_manager.domain.record import Record
from memory_manager.storage import ledger
from memory_manager.storage.tables import MEMORY, VECTOR
from memory_manager.storage.transaction import Transaction, batches


def put(tx: Transaction, embedder: str, vectors: Sequence[tuple[int, bytes]]) -> None:
    for some in batches(vectors):
        tx.replace(VECTOR, [{"memory_no": no, "embedder": embedder, "data": data} for no, data in some])


def put_late(tx: Transaction, embedder: str, vectors: Sequence[tuple[Record, bytes]]) -> None:
    """For memories that caches already hold without a vector."""
    if not vectors:
        return
    put(tx, embedder, [(record.no, data) for record, data in vectors])
    tx.execute(
        update(MEMORY).where(MEMORY.c.no == bindparam("which")),
        [{"which": record.no, "revision": ledger.revise(tx, record)} for record, _ in vectors],
    )


def drop(tx: Transaction, no: int) -> None:
    tx.execute(delete(VECTOR).where(VECTOR.c.memory_no == no))


def drop_others(tx: Transaction, embedder: str) -> None:
    tx.execute(delete(VECTOR).where(VECTOR.c.embedder != embedder))


_BY_NUMBERS = select(VECTOR.c.memory_no, VECTOR.c.data).where(
    VECTOR.c.memory_no.in_(bindparam("nos", expanding=True)), VECTOR.c.embedder == bindparam("embedder")
)


def get(tx: Transaction, embedder: str, nos: Sequence[int]) -> dict[int, bytes]:
    found = (row for some in batches(nos) for row in tx.rows(_BY_NUMBERS, nos=some, embedder=embedder))
    return dict(found)


def backlog(tx: Transaction, embedder: str) -> list[int]:
    own = and_(VECTOR.c.memory_no == MEMORY.c.no, VECTOR.c.embedder == embedder)
    missing = (
        select(MEMORY.c.no)
        .select_from(MEMORY.outerjoin(VECTOR, own))
        .where(MEMORY.c.state == "live", VECTOR.c.memory_no.is_(None))
        .order_by(MEMORY.c.no)
    )
    return [no for (no,) in tx.rows(missing)]
