"""Which answers used which memories."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Table,
    and_,
    bindparam,
    case,
    delete,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    union_all,
    update,
)

from memory_manager.domain.access import Viewer
from memory_manager.domain.record import Record
from memory_manager.domain.types import Via
from memory_manager.storage import ledger, partitions, records
from memory_manager.storage.agent_tables import REFLECTION
from memory_manager.storage.quote_tables import QUOTE, QUOTE_USE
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


_annotated = partial(tuple.__new__, Annotated)


def _own_uses(usage: Any) -> ColumnElement[bool]:
    return and_(
        usage.c.person == bindparam("person"),
        usage.c.workspace == bindparam("workspace"),
        usage.c.via == "match",
    )


def _of_reply(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(f"reply_{name}") for name in Reply._fields))


def _bound(reply: Reply) -> dict[str, str]:
    return {
        "reply_person": reply.person,
        "reply_workspace": reply.workspace,
        "reply_response_id": reply.response_id,
    }


USE_FIELDS = ("response_id", "label", "at", "version", "score")
_ANY = USAGE.alias("any_use")
_USES_OF_ROW = and_(_ANY.c.memory_no == MEMORY.c.no, _own_uses(_ANY))


def _latest(column: ColumnElement[int], *conditions: ColumnElement[bool]) -> ColumnElement[int]:
    """In the order of the index, so that it reads one use however many there are."""
    uses = select(column).where(_USES_OF_ROW, *conditions).correlate(MEMORY)
    return uses.order_by(_ANY.c.version.desc(), _ANY.c.no.desc()).limit(1).scalar_subquery()


_LATEST = _latest(_ANY.c.no)
_USED_BEFORE_EDIT = _latest(_ANY.c.at, _ANY.c.version < MEMORY.c.text_version) > bindparam("since")
_IN_A_PAIR = or_(
    exists().where(CONFLICT.c.first_no == MEMORY.c.no), exists().where(CONFLICT.c.second_no == MEMORY.c.no)
)
# CASE and not AND, of which SQLite works out both sides.
_ANNOTATED = (
    select(
        *records.COLUMNS,
        *(USAGE.c[name] for name in USE_FIELDS),
        case((MEMORY.c.text_version > 1, _USED_BEFORE_EDIT)),
    )
    .select_from(records.WITH_TEXT.outerjoin(USAGE, USAGE.c.no == case((MEMORY.c.uses > 0, _LATEST))))
    .where(MEMORY.c.no.in_(bindparam("nos", expanding=True)))
)
_WITH_DISPUTES = _ANNOTATED.add_columns(_IN_A_PAIR)
_WIDTH = len(Record._fields)
_FLAGS = _WIDTH + len(USE_FIELDS)


def annotated(
    tx: Transaction, viewer: Viewer, nos: Sequence[int], since: int, *, disputes: bool
) -> dict[int, Annotated]:
    """Without `disputes`, none `may_be_disputed`."""
    found = {}
    statement = _WITH_DISPUTES if disputes else _ANNOTATED
    for some in batches(nos):
        for row in tx.tuples(
            statement, nos=some, since=since, person=viewer.user, workspace=viewer.workspace
        ):
            last_use = row[_WIDTH:_FLAGS] if row[_WIDTH] else None
            found[row[0]] = _annotated(
                (records.from_row(row[:_WIDTH]), last_use, bool(row[_FLAGS]), disputes and bool(row[-1]))
            )
    return found


_USES = (
    select(USAGE.c.memory_no, *(USAGE.c[name] for name in USE_FIELDS))
    .where(USAGE.c.memory_no.in_(bindparam("nos", expanding=True)), _own_uses(USAGE))
    .order_by(USAGE.c.version.desc(), USAGE.c.no.desc())
)


_LAST_USES = (
    select(USAGE.c.memory_no, func.max(USAGE.c.no)).where(_own_uses(USAGE)).group_by(USAGE.c.memory_no)
)


def last_uses(tx: Transaction, viewer: Viewer) -> dict[int, int]:
    """By row number, a number that is higher the later this person's answers last used it."""
    return dict(tx.rows(_LAST_USES, person=viewer.user, workspace=viewer.workspace))


def uses(tx: Transaction, viewer: Viewer, nos: Sequence[int], limit: int | None = None) -> Sequence[Any]:
    """This person's uses of these memories, newest first."""
    return tx.rows(_USES.limit(limit), nos=nos, person=viewer.user, workspace=viewer.workspace)


class Use(NamedTuple):
    """A memory on its way into a trail."""

    record: Record
    version: int
    score: float
    match: tuple[int, int] | None


_SO_FAR = union_all(
    select(MEMORY.c.id, USAGE.c.via).join_from(USAGE, MEMORY).where(_of_reply(USAGE)),
    select(EXCLUSION.c.item_id, literal("excluded")).where(_of_reply(EXCLUSION)),
)
_THIS_MEMORY = MEMORY.c.no == bindparam("which")
_COUNT_USES = (
    update(MEMORY).where(MEMORY.c.no.in_(bindparam("nos", expanding=True))).values(uses=MEMORY.c.uses + 1)
)
_UNCOUNT_USE = update(MEMORY).where(_THIS_MEMORY).values(uses=MEMORY.c.uses - 1)
_FORGET_USE = delete(USAGE).where(_of_reply(USAGE), USAGE.c.memory_no == bindparam("which"))


def so_far(tx: Transaction, reply: Reply) -> dict[str, str]:
    """By id, how each memory came into an answer, or "excluded"."""
    return dict(tx.tuples(_SO_FAR, **_bound(reply)))


def record(
    tx: Transaction, reply: Reply, now: int, via: Via, label: str | None, items: Sequence[Use]
) -> set[str]:
    """Add memories to an answer's trail. Each counts once, and a match replaces a preload.

    Returns the ids that the person has removed from this answer, which stay out.
    """
    there = so_far(tx, reply)
    person, workspace, response_id = reply
    rows, added = [], []
    for memory, version, score, match in items:
        if memory.id in there:
            if (there[memory.id], via) != ("preloaded", "match"):
                continue
            tx.run(_FORGET_USE, [{**_bound(reply), "which": memory.no}])
        start, end = match or (None, None)
        added.append(memory)
        rows.append(
            {
                "person": person,
                "workspace": workspace,
                "response_id": response_id,
                "memory_no": memory.no,
                "version": version,
                "via": via,
                "score": score,
                "label": label,
                "at": now,
                "match_start": start,
                "match_end": end,
            }
        )
    tx.insert(USAGE, rows)
    if via == "match":
        _count_uses(tx, added, now)
    elif added:
        partitions.tell_panels(tx, workspace, person)
    return {item for item, how in there.items() if how == "excluded"}


def _count_uses(tx: Transaction, used: Sequence[Record], now: int) -> None:
    """Indexes hold how a memory fades, and nothing else that a use changes."""
    partitions.count_recall(tx, set(map(ledger.watched_at, used)))
    by_revision = defaultdict(list)
    for memory in used:
        by_revision[ledger.revise(tx, memory) if memory.lifetime == "short" else None].append(memory.no)
    for revision, nos in by_revision.items():
        changes = {"touched_at": now} if revision is None else {"touched_at": now, "revision": revision}
        for some in batches(nos):
            tx.run(_COUNT_USES, [{"nos": some, **changes}])


_AS_IT_WAS = VERSION.c[("owner", "audience", "team", *records.VERSION_FIELDS)]
_AS_USED = (
    select(USAGE, *_AS_IT_WAS)
    .select_from(
        USAGE.join(
            VERSION, and_(VERSION.c.memory_no == USAGE.c.memory_no, VERSION.c.number == USAGE.c.version)
        )
    )
    .order_by(USAGE.c.no)
)
_IN_REPLY = _AS_USED.where(_of_reply(USAGE))
_IN_REPLY_BY_WAY = _IN_REPLY.where(USAGE.c.via == bindparam("via"))
_IN_REPLIES = _AS_USED.where(
    USAGE.c.person == bindparam("person"),
    USAGE.c.workspace == bindparam("workspace"),
    USAGE.c.response_id.in_(bindparam("response_ids", expanding=True)),
)


def memories_in(tx: Transaction, reply: Reply, via: Via | None = None) -> Sequence[Any]:
    """Usage rows with the version that each saw."""
    if via:
        return tx.rows(_IN_REPLY_BY_WAY, **_bound(reply), via=via)
    return tx.rows(_IN_REPLY, **_bound(reply))


def memories_in_any(tx: Transaction, viewer: Viewer, response_ids: Sequence[str]) -> list[Any]:
    """`memories_in`, for several of one person's answers."""
    return [
        row
        for some in batches(response_ids)
        for row in tx.rows(_IN_REPLIES, person=viewer.user, workspace=viewer.workspace, response_ids=some)
    ]


def add_chunks(tx: Transaction, reply: Reply, chunks: Sequence[Mapping[str, Any]]) -> None:
    rows = [{**reply._asdict(), **chunk} for chunk in chunks]
    tx.insert_missing(CHUNK, [{**row, "text": ""} if row["via"] == "living_memory" else row for row in rows])


_CHUNK_TEXT = func.coalesce(REFLECTION.c.text, CHUNK.c.text)
_ITS_REFLECTION = and_(REFLECTION.c.workspace == CHUNK.c.workspace, REFLECTION.c.id == CHUNK.c.id)
_CHUNKS_IN = (
    select(*(column for column in CHUNK.c if column.name != "text"), _CHUNK_TEXT.label("text"))
    .select_from(CHUNK.outerjoin(REFLECTION, _ITS_REFLECTION))
    .where(_of_reply(CHUNK), _CHUNK_TEXT != "")
    .order_by(CHUNK.c.id)
)


def chunks_in(tx: Transaction, reply: Reply) -> Sequence[Any]:
    return tx.rows(_CHUNKS_IN, **_bound(reply))


def add_quotes(
    tx: Transaction, reply: Reply, now: int, uses: Sequence[tuple[int, float, tuple[int, int] | None]]
) -> None:
    """Each is a quote's number, its score and the phrase that matched."""
    rows = []
    for no, score, match in uses:
        start, end = match or (None, None)
        rows.append(
            {
                **reply._asdict(),
                "quote_no": no,
                "at": now,
                "score": score,
                "match_start": start,
                "match_end": end,
            }
        )
    tx.insert_missing(QUOTE_USE, rows)


_QUOTES_IN = select(QUOTE_USE).where(_of_reply(QUOTE_USE)).order_by(QUOTE_USE.c.quote_no)


def quotes_in(tx: Transaction, reply: Reply) -> Sequence[Any]:
    return tx.rows(_QUOTES_IN, **_bound(reply))


def first_use(tx: Transaction, reply: Reply) -> Sequence[Any] | None:
    """The `USE_FIELDS` of the first memory that went into an answer, for the answer's label and time."""
    uses = select(*USAGE.c[USE_FIELDS]).where(_of_reply(USAGE)).order_by(USAGE.c.label.is_(None), USAGE.c.no)
    return next(iter(tx.rows(uses.limit(1), **_bound(reply))), None)


_EXCLUDED = select(EXCLUSION.c.item_id).where(_of_reply(EXCLUSION))


def excluded(tx: Transaction, reply: Reply) -> list[str]:
    return sorted([item for (item,) in tx.tuples(_EXCLUDED, **_bound(reply))])


_REMOVED_VERSION = and_(
    VERSION.c.memory_no == MEMORY.c.no,
    VERSION.c.number == func.coalesce(EXCLUSION.c.version, MEMORY.c.version),
)
_REMOVED_FROM = (
    select(VERSION.c.memory_no, VERSION.c.number.label("version"), *_AS_IT_WAS)
    .select_from(EXCLUSION.join(MEMORY, MEMORY.c.id == EXCLUSION.c.item_id).join(VERSION, _REMOVED_VERSION))
    .where(_of_reply(EXCLUSION))
)


def memories_removed_from(tx: Transaction, reply: Reply) -> Sequence[Any]:
    """The version that the answer saw of each, or the latest where the removal kept none."""
    return tx.rows(_REMOVED_FROM, **_bound(reply))


def any_excluded(tx: Transaction, person: str, workspace: str, item_ids: Sequence[str]) -> bool:
    theirs = select(EXCLUSION.c.item_id).filter_by(person=person, workspace=workspace).limit(1)
    return any(tx.rows(theirs.where(EXCLUSION.c.item_id.in_(some))) for some in batches(item_ids))


def _drop_usages(tx: Transaction, reply: Reply, which: ColumnElement[bool]) -> Sequence[Any]:
    drop = delete(USAGE).where(_of_reply(USAGE), which).returning(*USAGE.c["memory_no", "via", "version"])
    gone = tx.rows(drop, **_bound(reply))
    if counted := [{"which": use.memory_no} for use in gone if use.via == "match"]:
        tx.execute(_UNCOUNT_USE, counted)
    return gone


def exclude(tx: Transaction, reply: Reply, item_id: str) -> None:
    used = _drop_usages(tx, reply, USAGE.c.memory_no.in_(select(MEMORY.c.no).where(MEMORY.c.id == item_id)))
    tx.execute(delete(CHUNK).where(_of_reply(CHUNK), CHUNK.c.id == item_id), _bound(reply))
    quote = select(QUOTE.c.no).where(QUOTE.c.id == item_id)
    tx.execute(delete(QUOTE_USE).where(_of_reply(QUOTE_USE), QUOTE_USE.c.quote_no.in_(quote)), _bound(reply))
    version = used[0].version if used else None
    tx.insert_missing(EXCLUSION, [{**reply._asdict(), "item_id": item_id, "version": version}])


def discard(tx: Transaction, reply: Reply) -> None:
    _drop_usages(tx, reply, ~false())
    for table in (CHUNK, QUOTE_USE, EXCLUSION):
        tx.execute(delete(table).where(_of_reply(table)), _bound(reply))
