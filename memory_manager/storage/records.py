"""Finding memories. Nothing here checks access: callers do, with `domain.access`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import ColumnElement, Executable, and_, bindparam, case, func, or_, select, text

from memory_manager.domain import metadata
from memory_manager.domain.moments import NEVER, Period
from memory_manager.domain.record import Record
from memory_manager.storage.tables import MAY_HAVE_ENDED, MEMORY, VERSION
from memory_manager.storage.transaction import Transaction, batches

CURRENT_VERSION = and_(VERSION.c.memory_no == MEMORY.c.no, VERSION.c.number == MEMORY.c.version)
WITH_TEXT = MEMORY.outerjoin(VERSION, CURRENT_VERSION)
VERSION_FIELDS = ("text", "source_label", "source_url", "source_at")
# An erased memory has no version row.
COLUMNS: list[Any] = [
    *(MEMORY.c[name] for name in Record._fields if name not in VERSION_FIELDS),
    func.coalesce(VERSION.c.text, ""),
    func.coalesce(VERSION.c.source_label, ""),
    VERSION.c.source_url,
    func.coalesce(VERSION.c.source_at, MEMORY.c.created_at),
]
from_row: Callable[[Sequence[Any]], Record] = partial(tuple.__new__, Record)
"""From a row of `COLUMNS`, twice as quickly as `Record._make`."""
_ALL = select(*COLUMNS).select_from(WITH_TEXT)
_LIVE = MEMORY.c.state == "live"

_BY_ID = _ALL.where(MEMORY.c.id == bindparam("id"))
_BY_NUMBERS = _ALL.where(MEMORY.c.no.in_(bindparam("nos", expanding=True)))
_BY_IDS = _ALL.where(MEMORY.c.id.in_(bindparam("ids", expanding=True)))
_IN_KEYS = MEMORY.c.partition.in_(bindparam("keys", expanding=True))
_BEGUN_IN = MEMORY.c.conversation == bindparam("conversation")
_IN_PARTITIONS = _ALL.where(_IN_KEYS)
_WITH_KEY = _IN_PARTITIONS.where(MEMORY.c.key == bindparam("key"), _LIVE)
_RESTRICTED = _IN_PARTITIONS.where(MEMORY.c.agent == bindparam("agent"), _LIVE)
_FROM_CONVERSATION = _IN_PARTITIONS.where(_BEGUN_IN)
_SAID = VERSION.alias("said")
_BY_FINGERPRINTS = (
    select(_SAID.c.fingerprint, *COLUMNS)
    .select_from(_SAID.join(MEMORY, MEMORY.c.no == _SAID.c.memory_no).join(VERSION, CURRENT_VERSION))
    .where(_SAID.c.fingerprint.in_(bindparam("fingerprints", expanding=True)))
)


def _where(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Record]:
    return _sorted(tx, _ALL.where(*conditions))


def _sorted(tx: Transaction, statement: Executable, **values: object) -> list[Record]:
    return sorted(map(from_row, tx.rows(statement, **values)))


def by_id(tx: Transaction, memory_id: str) -> Record | None:
    rows = tx.rows(_BY_ID, id=memory_id)
    return from_row(rows[0]) if rows else None


def by_ids(tx: Transaction, ids: Sequence[str]) -> list[Record]:
    return [record for some in batches(ids) for record in _sorted(tx, _BY_IDS, ids=some)]


def by_numbers(tx: Transaction, nos: Sequence[int]) -> dict[int, Record]:
    return {row[0]: from_row(row) for some in batches(nos) for row in tx.rows(_BY_NUMBERS, nos=some)}


def still_in_place(tx: Transaction, earlier: Sequence[Record]) -> list[Record]:
    """These as they are now, without any that has moved to a partition which another lock guards."""
    latest = by_numbers(tx, [record.no for record in earlier])
    return [latest[record.no] for record in earlier if latest[record.no].partition == record.partition]


def that_ever_said(tx: Transaction, fingerprints: Sequence[str]) -> Iterator[tuple[str, Record]]:
    """Memories, as they are now, of which some version has one of these fingerprints."""
    for some in batches(fingerprints):
        for row in tx.rows(_BY_FINGERPRINTS, fingerprints=some):
            yield row[0], from_row(row[1:])


def with_key(tx: Transaction, partitions: Sequence[str], key: str) -> list[Record]:
    return _sorted(tx, _WITH_KEY, keys=partitions, key=key)


def restricted_to(tx: Transaction, partitions: Sequence[str], agent: str) -> list[Record]:
    return _sorted(tx, _RESTRICTED, keys=partitions, agent=agent)


def from_conversation(tx: Transaction, partitions: Sequence[str], conversation: str) -> list[Record]:
    """In any state."""
    return _sorted(tx, _FROM_CONVERSATION, keys=partitions, conversation=conversation)


_NUMBERS_FROM_CONVERSATION = select(MEMORY.c.no).where(_IN_KEYS, _BEGUN_IN)


def numbers_from_conversation(tx: Transaction, partitions: Sequence[str], conversation: str) -> set[int]:
    found = tx.tuples(_NUMBERS_FROM_CONVERSATION, keys=partitions, conversation=conversation)
    return {no for (no,) in found}


def imported_in(tx: Transaction, batch: str) -> list[Record]:
    return _where(tx, MEMORY.c.batch == batch)


def owned_in(tx: Transaction, partitions: Sequence[str], owner: str) -> list[Record]:
    return _where(tx, MEMORY.c.partition.in_(partitions), MEMORY.c.owner == owner, _LIVE)


def live_in(tx: Transaction, partitions: Sequence[str]) -> list[Record]:
    return _where(tx, MEMORY.c.partition.in_(partitions), _LIVE)


def learned_outside(tx: Transaction, partitions: Sequence[str], period: Period) -> list[int]:
    """The numbers of the live memories whose source is dated before or after a period."""
    outside = or_(VERSION.c.source_at < period.since, VERSION.c.source_at >= period.until)
    found = (
        select(MEMORY.c.no).select_from(WITH_TEXT).where(MEMORY.c.partition.in_(partitions), _LIVE, outside)
    )
    return [no for (no,) in tx.rows(found)]


def with_metadata(
    tx: Transaction, partitions: Sequence[str], owner: str, where: Mapping[str, Any]
) -> list[int]:
    """The numbers of this owner's live memories whose metadata has all of these values."""
    stored = MEMORY.c.metadata_json
    # Only a sieve, so that few rows are parsed: the same text could be in a nested object.
    pieces = [
        f"{metadata.to_json(key)}:{metadata.to_json(value) if isinstance(value, str | bool) else ''}"
        for key, value in where.items()
    ]
    sieve = stored.contains(max(pieces, key=len), autoescape=True)
    own = and_(MEMORY.c.partition.in_(partitions), MEMORY.c.owner == owner, _LIVE)
    found = tx.rows(select(MEMORY.c.no, stored).where(own, sieve))
    return [no for no, held in found if metadata.matches(held, where)]


def owned_anywhere(tx: Transaction, owner: str) -> list[Record]:
    """In any state."""
    return _where(tx, MEMORY.c.owner == owner)


def shared_by(tx: Transaction, workspace: str, owner: str) -> list[Record]:
    return _where(
        tx, MEMORY.c.owner == owner, MEMORY.c.workspace == workspace, MEMORY.c.audience != "me", _LIVE
    )


def _run_out(now: object) -> ColumnElement[bool]:
    return and_(_LIVE, or_(MEMORY.c.expires_at <= now, MEMORY.c.retract_at <= now))


@cache
def _removed(*, moderating: bool, counting: bool) -> Executable:
    now = bindparam("now", type_=MEMORY.c.expires_at.type)
    whose = and_(_IN_KEYS, MEMORY.c.owner == bindparam("owner"))
    if moderating:
        for_moderators = or_(
            MEMORY.c.reason == "owner_left",
            MEMORY.c.reason == "moderated",
            and_(_LIVE, MEMORY.c.retract_at <= now),
        )
        shared = and_(MEMORY.c.workspace == bindparam("moderated"), MEMORY.c.audience != "me")
        whose = or_(whose, and_(shared, for_moderators))
    gone = or_(*(MEMORY.c.state == state for state in ("deleted", "retracted", "pruned")), _run_out(now))
    conditions = (text(MAY_HAVE_ENDED), whose, gone)
    if counting:
        return select(func.count()).where(*conditions)
    ran_out = case((MEMORY.c.retract_at <= now, MEMORY.c.retract_at), else_=MEMORY.c.expires_at)
    removed_at = case((_LIVE, ran_out), else_=MEMORY.c.changed_at)
    return _ALL.where(*conditions).order_by(removed_at.desc(), MEMORY.c.no.desc()).limit(bindparam("most"))


def removed(
    tx: Transaction, partitions: Sequence[str], owner: str, moderated: str | None, now: int, limit: int | None
) -> list[Record]:
    """The newest of this owner's removed memories, and of those that a moderator of a workspace restores."""
    statement, most = _removed(moderating=moderated is not None, counting=False), 2**31 - 1
    most = most if limit is None else min(limit, most)
    rows = tx.rows(statement, keys=partitions, owner=owner, moderated=moderated, now=now, most=most)
    return list(map(from_row, rows))


def count_removed(
    tx: Transaction, partitions: Sequence[str], owner: str, moderated: str | None, now: int
) -> int:
    statement = _removed(moderating=moderated is not None, counting=True)
    [(count,)] = tx.rows(statement, keys=partitions, owner=owner, moderated=moderated, now=now)
    return int(count)


def use_counts(tx: Transaction, partitions: Sequence[str]) -> dict[int, int]:
    """By row number, for the live memories that were ever used."""
    used = and_(MEMORY.c.partition.in_(partitions), _LIVE, MEMORY.c.uses > 0)
    return dict(tx.rows(select(MEMORY.c.no, MEMORY.c.uses).where(used)))


def shared_teams(tx: Transaction, partitions: Sequence[str], owner: str, now: int) -> list[str | None]:
    """The teams with which this owner's live facts are shared, and None for the org."""
    lasts = func.coalesce(MEMORY.c.expires_at, NEVER) > now
    shared = and_(MEMORY.c.partition.in_(partitions), MEMORY.c.owner == owner, _LIVE, lasts)
    return [team for (team,) in tx.rows(select(MEMORY.c.team).where(shared).distinct())]


def prunable_numbers(tx: Transaction, now: int) -> list[int]:
    """Whatever has run out, and every short-term memory, since any of them may have faded."""
    short = and_(_LIVE, MEMORY.c.lifetime == "short")
    return [no for (no,) in tx.rows(select(MEMORY.c.no).where(or_(_run_out(now), short)))]


def repeated_fingerprints(tx: Transaction) -> list[str]:
    repeated = (
        select(VERSION.c.fingerprint)
        .select_from(MEMORY.join(VERSION, CURRENT_VERSION))
        .where(_LIVE)
        .group_by(VERSION.c.fingerprint)
        .having(func.count() > 1)
    )
    return [value for (value,) in tx.rows(repeated)]
