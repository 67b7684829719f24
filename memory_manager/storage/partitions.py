"""Revisions, and the changes that a cache needs to catch up with them."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Executable, String, and_, bindparam, func, select, tuple_, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from memory_manager.domain.moments import NEVER
from memory_manager.domain.record import Facet, person_partition
from memory_manager.storage.records import CURRENT_VERSION
from memory_manager.storage.tables import DEPARTURE, MEMORY, PARTITION, VECTOR, VERSION
from memory_manager.storage.transaction import Transaction, batches, dialect_insert

_CHUNK = 500
"""Few enough rows that they die young, before the garbage collector walks them."""


class Mark(NamedTuple):
    epoch: str
    revision: int
    recalls: int


def _new(key: str) -> dict[str, object]:
    return {"key": key, "epoch": secrets.token_hex(8), "revision": 1, "recalls": 0}


@cache
def _count_up(dialect: str, column: str, *, returning: bool = False) -> Executable:
    insert = dialect_insert(dialect, PARTITION).inline()
    statement = insert.on_conflict_do_update(
        index_elements=[PARTITION.c.key], set_={column: PARTITION.c[column] + 1}
    )
    return statement.returning(PARTITION.c[column]) if returning else statement


def bump(tx: Transaction, key: str) -> int:
    """This transaction's revision of a partition.

    The row stays locked until the commit, so revisions are in commit order, which row numbers are not.
    """
    if key not in tx.revisions:
        [(tx.revisions[key],)] = tx.rows(_count_up(tx.dialect, "revision", returning=True), **_new(key))
    return tx.revisions[key]


REVISION = select(PARTITION.c.revision).where(PARTITION.c.key == bindparam("bumped")).scalar_subquery()


def bump_unseen(tx: Transaction, key: str) -> None:
    """`bump` with no wait. The caller's next statement returns `REVISION`, to go in `tx.revisions`."""
    if key not in tx.revisions:
        tx.run(_count_up(tx.dialect, "revision"), [_new(key)])


def tell_panels(tx: Transaction, workspace: str, person: str) -> None:
    """Make one person's open panels read again, after a change that is in no memory's row, and no index."""
    if (key := person_partition(workspace, person)) not in tx.revisions and key not in tx.told:
        tx.told.add(key)
        tx.run(_count_up(tx.dialect, "recalls"), [_new(key)])


_COUNT_RECALL = (
    update(PARTITION).where(PARTITION.c.key == bindparam("which")).values(recalls=PARTITION.c.recalls + 1)
)


def count_recall(tx: Transaction, keys: Iterable[str]) -> None:
    tx.run(_COUNT_RECALL, [{"which": key} for key in sorted(keys)])


def start_again(tx: Transaction, keys: Sequence[str] | None = None) -> None:
    """Make every cache of these partitions, or of all, drop what it holds."""
    statement = update(PARTITION).values(epoch=secrets.token_hex(8))
    tx.execute(statement if keys is None else statement.where(PARTITION.c.key.in_(keys)))


class _OnThisServer(FunctionElement[str]):
    """An epoch that also changes with the server. A failover can go back in time, which no revision shows."""

    type = String()
    inherit_cache = True


@compiles(_OnThisServer)
def _on_this_server(element: _OnThisServer, compiler: Any, **options: Any) -> str:
    started = " || extract(epoch FROM pg_postmaster_start_time())"
    epoch: str = compiler.process(element.clauses, **options)
    return epoch if compiler.dialect.name == "sqlite" else epoch + started


EPOCH = _OnThisServer(PARTITION.c.epoch).label("epoch")
_MARKS = select(PARTITION.c.key, EPOCH, PARTITION.c.revision, PARTITION.c.recalls).where(
    PARTITION.c.key.in_(bindparam("keys", expanding=True))
)


def marks(tx: Transaction, keys: Sequence[str]) -> dict[str, Mark]:
    """Partitions that were never written to are left out."""
    return {row[0]: Mark(*row[1:]) for some in batches(keys) for row in tx.glanced(_MARKS, keys=tuple(some))}


_DEPARTURES = select(DEPARTURE.c.memory_no).where(
    DEPARTURE.c.partition == bindparam("partition"), DEPARTURE.c.revision > bindparam("revision")
)


def departures(tx: Transaction, key: str, after: int) -> list[int]:
    return [no for (no,) in tx.tuples(_DEPARTURES, partition=key, revision=after)]


_CHANGES = (
    select(
        MEMORY.c.revision,
        MEMORY.c.no,
        MEMORY.c.state,
        VERSION.c.text,
        VERSION.c.source_label,
        VECTOR.c.data,
        MEMORY.c.expires_at,
        MEMORY.c.retract_at,
        MEMORY.c.lifetime,
        MEMORY.c.uses,
        MEMORY.c.touched_at,
        func.coalesce(MEMORY.c.edited_at, VERSION.c.source_at),
        *(MEMORY.c[name] for name in Facet._fields if name != "imported"),
        MEMORY.c.batch.is_not(None),
    )
    .select_from(
        MEMORY.outerjoin(VERSION, CURRENT_VERSION).outerjoin(
            VECTOR, and_(VECTOR.c.memory_no == MEMORY.c.no, VECTOR.c.embedder == bindparam("embedder"))
        )
    )
    .where(
        MEMORY.c.partition == bindparam("partition"),
        tuple_(MEMORY.c.revision, MEMORY.c.no)
        > tuple_(bindparam("revision", type_=MEMORY.c.no.type), bindparam("no", type_=MEMORY.c.no.type)),
    )
    .order_by(MEMORY.c.revision, MEMORY.c.no)
    .limit(_CHUNK)
)


def changes(tx: Transaction, key: str, after: int, embedder: str) -> Iterator[Sequence[Any]]:
    """Rows changed after a revision, in chunks. A row that changes meanwhile comes again."""
    revision, no = after + 1, -NEVER
    while True:
        rows = tx.tuples(_CHANGES, partition=key, revision=revision, no=no, embedder=embedder)
        yield rows
        if len(rows) < _CHUNK:
            return
        revision, no = rows[-1][:2]
