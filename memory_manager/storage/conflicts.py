"""Pairs of memories that disagree, and the versions that wait to be compared."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, exists, or_, select

from memory_manager.domain.record import Record
from memory_manager.storage import keyed, ledger
from memory_manager.storage.tables import CONFLICT, KEPT_PAIR, MEMORY, UNCHECKED
from memory_manager.storage.transaction import Transaction, batches


class Pair(NamedTuple):
    first_no: int
    second_no: int
    reason: str


_FIRST, _SECOND = MEMORY.alias("older"), MEMORY.alias("newer")
_OPEN = select(CONFLICT.c.first_no, CONFLICT.c.second_no, CONFLICT.c.reason).where(
    exists().where(_FIRST.c.no == CONFLICT.c.first_no, _FIRST.c.state == "live"),
    exists().where(_SECOND.c.no == CONFLICT.c.second_no, _SECOND.c.state == "live"),
    ~exists().where(
        KEPT_PAIR.c.first_no == CONFLICT.c.first_no,
        KEPT_PAIR.c.second_no == CONFLICT.c.second_no,
        KEPT_PAIR.c.person == bindparam("person"),
    ),
)
_IN_PARTITIONS = _OPEN.where(CONFLICT.c.partition.in_(bindparam("keys", expanding=True)))
_NUMBERS = bindparam("nos", expanding=True, type_=MEMORY.c.no.type)
_INVOLVING = _OPEN.where(or_(CONFLICT.c.first_no.in_(_NUMBERS), CONFLICT.c.second_no.in_(_NUMBERS)))


_FEW = 100
_A_FEW = _IN_PARTITIONS.limit(_FEW + 1)


def _newest_first(rows: Sequence[Any]) -> list[Pair]:
    return sorted(map(Pair._make, rows), key=itemgetter(1, 0), reverse=True)


def open_in(tx: Transaction, user: str, partitions: Sequence[str]) -> list[Pair]:
    """Newest first. The second of a pair may be one that this person cannot read."""
    return _newest_first(tx.tuples(_IN_PARTITIONS, person=user, keys=partitions))


def open_in_if_few(tx: Transaction, user: str, partitions: Sequence[str]) -> list[Pair] | None:
    rows = tx.tuples(_A_FEW, person=user, keys=partitions)
    return _newest_first(rows) if len(rows) <= _FEW else None


def open_involving(tx: Transaction, user: str, nos: Sequence[int]) -> list[Pair]:
    found = {tuple(row) for some in batches(nos) for row in tx.tuples(_INVOLVING, person=user, nos=some)}
    return _newest_first(list(found))


_KNOWN = select(CONFLICT.c.first_no, CONFLICT.c.second_no).where(CONFLICT.c.second_no.in_(_NUMBERS))


def add(tx: Transaction, pairs: Mapping[tuple[Record, Record], str]) -> int:
    """Each is the older and the newer, with the reason. Returns how many were not known."""
    seconds = list({second.no for _, second in pairs})
    known = {tuple(row) for some in batches(seconds) for row in tx.tuples(_KNOWN, nos=some)}
    rows, under_a_key = [], defaultdict(list)
    for (first, second), reason in pairs.items():
        if reason == keyed.REASON:
            under_a_key[second].append(first)
        if (first.no, second.no) not in known:
            ledger.revise(tx, first)
            ledger.revise(tx, second)
            rows.append(
                {"first_no": first.no, "second_no": second.no, "partition": first.partition, "reason": reason}
            )
    tx.insert_missing(CONFLICT, rows)
    for newest, older in under_a_key.items():
        keyed.take_over(tx, newest, older)
    return len(rows)


def close_pairs(tx: Transaction, no: int) -> None:
    """After an edit, whose text is compared afresh."""
    tx.execute(delete(CONFLICT).where(or_(CONFLICT.c.first_no == no, CONFLICT.c.second_no == no)))


def keep_both(tx: Transaction, user: str, pair: Pair) -> None:
    tx.insert_missing(KEPT_PAIR, [{"first_no": pair.first_no, "second_no": pair.second_no, "person": user}])


def unchecked(tx: Transaction) -> list[int]:
    return [no for (no,) in tx.rows(select(UNCHECKED.c.memory_no).order_by(UNCHECKED.c.memory_no))]


_MARKER = UNCHECKED.alias("marker")
# Among them are other people's markers. One that a long write holds is left to maintenance.
_CHECKED = delete(UNCHECKED).where(
    UNCHECKED.c.memory_no
    == select(_MARKER.c.memory_no)
    .where(_MARKER.c.memory_no == bindparam("which"), _MARKER.c.version <= bindparam("seen"))
    .with_for_update(skip_locked=True)
    .scalar_subquery()
)


def mark_checked(tx: Transaction, versions: Mapping[int, int]) -> None:
    """By row number, the version that was compared."""
    tx.run(_CHECKED, [{"which": no, "seen": version} for no, version in sorted(versions.items())])
