"""Every change to a memory: the current-state row, its version and its ledger entry, written together.

So this is where the host's policy is asked, before anything is written, and where changes are noted for it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from sqlalchemy import and_, bindparam, delete, insert, select, update

from memory_manager.domain import access
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record, fingerprint, org_partition, partition_of
from memory_manager.domain.types import Action
from memory_manager.storage import keyed, news, partitions
from memory_manager.storage.records import VERSION_FIELDS
from memory_manager.storage.tables import (
    CONFLICT,
    DEPARTURE,
    LEDGER,
    MEMORY,
    REQUEST,
    UNCHECKED,
    VERSION,
)
from memory_manager.storage.transaction import Actor as Actor
from memory_manager.storage.transaction import Changed, Transaction, batches

AS_ADDED = 0
"""The version in a new fact's marker. Clearing it late cannot clear a marker that has replaced it."""

_MEMORY_FIELDS = [name for name in Record._fields if name not in (*VERSION_FIELDS, "no")]
_memory_values = attrgetter(*_MEMORY_FIELDS)
_NEEDS_A_VERSION = {*VERSION_FIELDS, "owner", "audience", "team"}
_INSERT_MEMORY = insert(MEMORY).returning(MEMORY.c.id, MEMORY.c.no)
_UPDATE_MEMORY = update(MEMORY).where(MEMORY.c.no == bindparam("which"))


def watched_at(record: Record) -> str:
    """Open panels watch the org partition for every shared fact, which saves them looking up their teams."""
    return org_partition(record.workspace) if record.audience == "team" else record.partition


def revise(tx: Transaction, record: Record) -> int:
    """Mark a memory's partition as changed."""
    partitions.bump(tx, watched_at(record))
    return partitions.bump(tx, record.partition)


def _version_row(record: Record) -> dict[str, Any]:
    return {
        "memory_no": record.no,
        "number": record.version,
        "fingerprint": fingerprint(record.owner, record.text),
        **{name: getattr(record, name) for name in _NEEDS_A_VERSION},
    }


def _entry(record: Record, action: Action, actor: Actor, claimed: bool = False) -> dict[str, Any]:
    return {
        "memory_no": record.no,
        "action": action,
        "reason": record.reason,
        "actor": actor.user,
        "agent": actor.agent,
        "at": actor.at,
        "version": record.version,
        "owner": record.owner,
        "audience": record.audience,
        "team": record.team,
        "lifetime": record.lifetime,
        "expires_at": record.expires_at,
        "pinned": bool(record.pinned),
        "claimed": claimed,
    }


def _log(
    tx: Transaction, actor: Actor, action: Action, records: Sequence[Record], claimed: bool = False
) -> None:
    tx.insert(LEDGER, [_entry(record, action, actor, claimed) for record in records])
    if tx.changed is not None:
        tx.changed += (Changed(action, r.id, r.kind, r.owner, r.workspace, actor) for r in records)


def _is_for_the_policy(action: Action, before: Record, after: Record) -> bool:
    """Whatever brings words in, or back, or to more readers. Taking away is never refused."""
    return (
        action in ("edited", "restored")
        or access.widens(before, after.audience, after.team)
        or after.metadata_json not in (None, before.metadata_json)
        or (after.agent is None and before.agent is not None)
    )


def await_check(tx: Transaction, records: Sequence[Record]) -> None:
    tx.replace(UNCHECKED, [{"memory_no": r.no, "version": r.version} for r in records if r.kind == "fact"])


def add(tx: Transaction, actor: Actor, action: Action, records: Sequence[Record]) -> list[Record]:
    """Store new memories, and return them with their row numbers."""
    if tx.gate:
        tx.gate.require((None, Content.of(record)) for record in records)
    added: list[Record] = []
    for some in batches(records):
        rows = [
            dict(zip(_MEMORY_FIELDS, _memory_values(record), strict=True), revision=revise(tx, record))
            for record in some
        ]
        numbers = dict(tx.returning(_INSERT_MEMORY, rows))
        numbered = [record._replace(no=numbers[record.id]) for record in some]
        tx.insert(VERSION, [_version_row(record) for record in numbered])
        _log(tx, actor, action, numbered)
        tx.insert(UNCHECKED, [{"memory_no": r.no, "version": AS_ADDED} for r in numbered if r.kind == "fact"])
        added += numbered
    return added


def change(tx: Transaction, actor: Actor, action: Action, record: Record, **changes: Any) -> Record:
    """Apply one event. A new text, source, owner or audience makes a new version.

    `claimed` goes to the ledger alone. Metadata is its owner's, and does not pass to the next.
    """
    claimed = changes.pop("claimed", False)
    changes["changed_at"] = actor.at
    if changes.get("owner", record.owner) != record.owner:
        changes["metadata_json"] = None
    if _NEEDS_A_VERSION & changes.keys():
        changes["version"] = record.version + 1
    after = record._replace(**changes)
    if after.text != record.text:
        changes["text_version"] = after.version
    changes["partition"] = partition_of(after.workspace, after.owner, after.audience, after.team, after.scope)
    after = record._replace(**changes)
    if tx.gate and _is_for_the_policy(action, record, after):
        tx.gate.require([(after.id, Content.of(after))])

    if keyed.steps_down(record, after):
        keyed.hand_over(tx, [record])
    if after.partition != record.partition:
        left = {"partition": record.partition, "revision": revise(tx, record), "memory_no": record.no}
        tx.insert_missing(DEPARTURE, [left])
        tx.execute(update(CONFLICT).where(CONFLICT.c.first_no == record.no).values(partition=after.partition))
    columns = {name: value for name, value in changes.items() if name not in VERSION_FIELDS}
    tx.run(_UPDATE_MEMORY, [{"which": record.no, "revision": revise(tx, after), **columns}])
    if after.version != record.version:
        tx.insert(VERSION, [_version_row(after)])
    if after.state != "live":
        _end_requests(tx, actor, [after])
    elif after.version != record.version or after.key != record.key or action == "restored":
        await_check(tx, [after])
    _log(tx, actor, action, [after], claimed)
    return after


def change_all(
    tx: Transaction, actor: Actor, action: Action, changes: Sequence[tuple[Record, Mapping[str, Any]]]
) -> list[Record]:
    """One kind of event for many memories, each with its own changes, of which none needs a new version."""
    if tx.gate:
        pairs = ((record, record._replace(**own)) for record, own in changes)
        tx.gate.require(
            (new.id, Content.of(new)) for old, new in pairs if _is_for_the_policy(action, old, new)
        )
    changed: list[Record] = []
    for some in batches(changes):
        alike: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
        for record, own in some:
            row = {"which": record.no, "revision": revise(tx, record), "changed_at": actor.at, **own}
            alike[tuple(own)].append(row)
        for rows in alike.values():
            tx.execute(_UPDATE_MEMORY, rows)
        after = [record._replace(changed_at=actor.at, **own) for record, own in some]
        keyed.hand_over(
            tx, [old for (old, _), new in zip(some, after, strict=True) if keyed.steps_down(old, new)]
        )
        _end_requests(tx, actor, [record for record in after if record.state != "live"])
        if action == "restored":
            await_check(tx, after)
        _log(tx, actor, action, after)
        changed += after
    return changed


def remove_all(
    tx: Transaction, actor: Actor, action: Action, records: Sequence[Record], **changes: Any
) -> None:
    """The same event for many memories, where it ends their life."""
    change_all(tx, actor, action, [(record, changes) for record in records])


def _end_requests(tx: Transaction, actor: Actor, removed: Sequence[Record]) -> None:
    """Whoever had asked for a retraction has what they wanted, if a person did this."""
    if not removed:
        return
    by_number = {record.no: record for record in removed}
    asked = (REQUEST.c.memory_no, REQUEST.c.kind, REQUEST.c.requester)
    ended = delete(REQUEST).where(REQUEST.c.memory_no.in_(by_number)).returning(*asked)
    for no, kind, person in tx.rows(ended):
        granted = kind == "retract" and actor.user is not None
        news.tell(tx, person, "approved" if granted else "lapsed", by_number[no], actor.user, actor.at, kind)


def touch(tx: Transaction, record: Record, now: int) -> Record:
    """Restart a memory's fading. Like a use, this is no ledger event."""
    tx.run(_UPDATE_MEMORY, [{"which": record.no, "revision": revise(tx, record), "touched_at": now}])
    return record._replace(touched_at=now)


_ENTRIES = (
    select(LEDGER, *(VERSION.c[name] for name in VERSION_FIELDS))
    .select_from(
        LEDGER.outerjoin(
            VERSION, and_(VERSION.c.memory_no == LEDGER.c.memory_no, VERSION.c.number == LEDGER.c.version)
        )
    )
    .where(LEDGER.c.memory_no.in_(bindparam("nos", expanding=True)))
    .order_by(LEDGER.c.no)
)


def entries(tx: Transaction, nos: Sequence[int]) -> dict[int, list[Any]]:
    """Each memory's ledger rows, oldest first, with the text of the version that each left current."""
    found: dict[int, list[Any]] = {no: [] for no in nos}
    for some in batches(nos):
        for row in tx.rows(_ENTRIES, nos=some):
            found[row.memory_no].append(row)
    return found
