"""Which answers used which memories."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, and_, bindparam, delete, exists, false, func, or_, select, update

from memory_manager.domain.access import Viewer
from memory_manager.domain.record import Record
from memory_manager.storage import ledger, records
from memory_manager.storage.tables import CHUNK, CONFLICT, EXCLUSION, MEMORY, USAGE, VERSION
from memory_manager.storage.transaction import Transaction, batches


class Reply(NamedTuple):
    """Response ids belong to a person and a workspace."""

    person: str
    workspace: str
    response_id: str


class Annotated(NamedTuple):
    """A memory with what one person's answers did with it."""

    record: Record
    last_use: Sequence[Any] | None
    used_before_edit: bool
    may_be_disputed: bool


def _own_uses(usage: Any) -> ColumnElement[bool]:
    return and_(
        usage.c.person == bindparam("person"),
        usage.c.workspace == bindparam("workspace"),
        usage.c.via == "match",
    )


def _of_reply(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(f"reply_{name}") for name in Reply._fields))


def _bound(reply: Reply) -> dict[str, str]:
    return {f"reply_{name}": value for name, value in zip(Reply._fields, reply, strict=True)}


USE_FIELDS = ("response_id", "label", "at", "version", "score")
_ANY = USAGE.alias("any_use")
_USES_OF_ROW = and_(_ANY.c.memory_no == MEMORY.c.no, _own_uses(_ANY))
_LATEST = select(func.max(_ANY.c.no)).where(_USES_OF_ROW).correlate(MEMORY).scalar_subquery()
_ANNOTATED = (
    select(
        *records.COLUMNS,
        *(USAGE.c[name] for name in USE_FIELDS),
        and_(
            MEMORY.c.text_version > 1,
            exists().where(
                _USES_OF_ROW, _ANY.c.version < MEMORY.c.text_version, _ANY.c.at > bindparam("since")
            ),
        ),
        or_(
            exists().where(CONFLICT.c.first_no == MEMORY.c.no),
            exists().where(CONFLICT.c.second_no == MEMORY.c.no),
        ),
    )
    .select_from(records.WITH_TEXT.outerjoin(USAGE, USAGE.c.no == _LATEST))
    .where(MEMORY.c.no.in_(bindparam("nos", expanding=True)))
)
_WIDTH = len(Record._fields)


def annotated(tx: Transaction, viewer: Viewer, nos: Sequence[int], since: int) -> dict[int, Annotated]:
    found = {}
    who = {"person": viewer.user, "workspace": viewer.workspace}
    for some in batches(nos):
        for row in tx.tuples(_ANNOTATED, nos=some, since=since, **who):
            record = Record._make(row[:_WIDTH])
            last_use = row[_WIDTH:-2] if row[_WIDTH] else None
            found[record.no] = Annotated(record, last_use, bool(row[-2]), bool(row[-1]))
    return found


_USES = (
    select(USAGE.c.memory_no, *(USAGE.c[name] for name in USE_FIELDS))
    .where(USAGE.c.memory_no.in_(bindparam("nos", expanding=True)), _own_uses(USAGE))
    .order_by(USAGE.c.no.desc())
)


def uses(tx: Transaction, viewer: Viewer, nos: Sequence[int], limit: int | None = None) -> Sequence[Any]:
    """This person's uses of these memories, newest first."""
    return tx.rows(_USES.limit(limit), nos=nos, person=viewer.user, workspace=viewer.workspace)


_RECORDED = select(USAGE.c.memory_no, USAGE.c.via).where(_of_reply(USAGE))
_THIS_MEMORY = MEMORY.c.no == bindparam("which")
_COUNT_USE = update(MEMORY).where(_THIS_MEMORY).values(uses=MEMORY.c.uses + 1)
_UNCOUNT_USE = update(MEMORY).where(_THIS_MEMORY).values(uses=MEMORY.c.uses - 1)
_FORGET_USE = delete(USAGE).where(_of_reply(USAGE), USAGE.c.memory_no == bindparam("which"))


def record(
    tx: Transaction, reply: Reply, now: int, items: Sequence[tuple[Record, Mapping[str, Any]]]
) -> None:
    """Add memories to an answer's trail. Each counts once, and a match replaces a preload."""
    recorded = dict(tx.rows(_RECORDED, **_bound(reply)))
    rows, used = [], []
    for memory, details in items:
        if memory.no in recorded:
            if (recorded[memory.no], details["via"]) != ("preloaded", "match"):
                continue
            tx.execute(_FORGET_USE, {**_bound(reply), "which": memory.no})
        rows.append({**reply._asdict(), "memory_no": memory.no, "at": now, **details})
        if details["via"] == "match":
            used.append(memory)
    tx.insert(USAGE, rows)
    lasting, fading = [], []
    for memory in used:
        revision = ledger.revise(tx, memory)
        if memory.lifetime == "short":
            fading.append({"which": memory.no, "touched_at": now, "revision": revision})
        else:
            # Indexes hold nothing that this changes, so the row keeps its revision.
            lasting.append({"which": memory.no, "touched_at": now})
    for group in (lasting, fading):
        tx.run(_COUNT_USE, group)


_IN_REPLY = (
    select(
        USAGE,
        VERSION.c.owner,
        VERSION.c.audience,
        VERSION.c.team,
        *(VERSION.c[name] for name in records.VERSION_FIELDS),
    )
    .select_from(
        USAGE.join(
            VERSION, and_(VERSION.c.memory_no == USAGE.c.memory_no, VERSION.c.number == USAGE.c.version)
        )
    )
    .where(_of_reply(USAGE))
    .order_by(USAGE.c.no)
)


def memories_in(tx: Transaction, reply: Reply) -> Sequence[Any]:
    """Usage rows with the version that each saw."""
    return tx.rows(_IN_REPLY, **_bound(reply))


def add_chunks(tx: Transaction, reply: Reply, chunks: Sequence[Mapping[str, Any]]) -> None:
    tx.insert_missing(CHUNK, [{**reply._asdict(), **chunk} for chunk in chunks])


def chunks_in(tx: Transaction, reply: Reply) -> Sequence[Any]:
    return tx.rows(select(CHUNK).where(_of_reply(CHUNK)).order_by(CHUNK.c.id), **_bound(reply))


_EXCLUDED = select(EXCLUSION.c.item_id).where(_of_reply(EXCLUSION))


def excluded(tx: Transaction, reply: Reply) -> list[str]:
    return sorted(item for (item,) in tx.rows(_EXCLUDED, **_bound(reply)))


def _drop_usages(tx: Transaction, reply: Reply, which: ColumnElement[bool]) -> None:
    gone = delete(USAGE).where(_of_reply(USAGE), which).returning(USAGE.c.memory_no, USAGE.c.via)
    counted = [{"which": no} for no, via in tx.rows(gone, **_bound(reply)) if via == "match"]
    if counted:
        tx.execute(_UNCOUNT_USE, counted)


def exclude(tx: Transaction, reply: Reply, item_id: str) -> None:
    _drop_usages(tx, reply, USAGE.c.memory_no.in_(select(MEMORY.c.no).where(MEMORY.c.id == item_id)))
    tx.execute(delete(CHUNK).where(_of_reply(CHUNK), CHUNK.c.id == item_id), _bound(reply))
    tx.insert_missing(EXCLUSION, [{**reply._asdict(), "item_id": item_id}])


def discard(tx: Transaction, reply: Reply) -> None:
    _drop_usages(tx, reply, ~false())
    for table in (CHUNK, EXCLUSION):
        tx.execute(delete(table).where(_of_reply(table)), _bound(reply))
