"""Comparing the current state with a replay of the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

import numpy as np
from sqlalchemy import Table, exists, func, select, text
from sqlalchemy.exc import DBAPIError

from memory_manager.domain.record import Record, fingerprint, partition_of
from memory_manager.domain.types import Action
from memory_manager.storage import failures, ledger, records
from memory_manager.storage.base import Row
from memory_manager.storage.tables import MEMORY, PARTITION, USAGE, VECTOR, VERSION
from memory_manager.storage.transaction import Transaction, batches

_STATE_AFTER = {
    "learned": "live",
    "imported": "live",
    "restored": "live",
    "deleted": "deleted",
    "retracted": "retracted",
    "pruned": "pruned",
    "erased": "erased",
}
_OWNER_LEFT_AFTER = {"owner_left": True, "owner_returned": False, "transferred": False}
_REPLAYED = ("version", "reason", "audience", "team", "lifetime", "expires_at", "pinned")
_READERS = ("owner", "audience", "team")


def differences(tx: Transaction) -> Iterator[str]:
    """One line for each thing that is wrong. No line quotes a memory."""
    # Rows cannot be trusted, or even read, until the file and the tables are sound.
    if broken := [*_damage(tx)] or [*_missing_parts(tx)]:
        yield from broken
        return
    yield from _orphans(tx)
    yield from _unsearchable(tx)
    for nos in batches([no for (no,) in tx.rows(select(MEMORY.c.no).order_by(MEMORY.c.no))]):
        entries = ledger.entries(tx, nos)
        versions, vectors = _by_memory(tx, VERSION, nos), _by_memory(tx, VECTOR, nos)
        matches = select(USAGE.c.memory_no, func.count()).where(
            USAGE.c.memory_no.in_(nos), USAGE.c.via == "match"
        )
        uses = dict(tx.rows(matches.group_by(USAGE.c.memory_no)))
        for no, record in sorted(records.by_numbers(tx, nos).items()):
            problems = [*_against_ledger(record, entries[no])]
            if record.state != "erased":
                problems += _against_versions(record, entries[no], versions[no])
                problems += filter(None, map(_vector_problem, vectors[no]))
            elif versions[no] or vectors[no] or record.metadata_json:
                problems.append("it was erased, but its text or vector is still stored")
            # The count may be higher: it keeps the uses of people whose accounts were erased.
            if record.uses < uses.get(no, 0):
                problems.append(f"it counts {record.uses} uses, but the trail has {uses.get(no, 0)}")
            yield from (f"memory {record.id}: {problem}" for problem in problems)


def _damage(tx: Transaction) -> Iterator[str]:
    if tx.dialect != "sqlite":
        return
    try:
        lines = [line for (line,) in tx.rows(text("PRAGMA integrity_check")) if line != "ok"]
    except DBAPIError as error:
        if not failures.is_damage(error.orig):
            raise
        lines = [str(error.orig)]
    yield from (f"The file is damaged: {' '.join(line.split())}" for line in lines)


def _missing_parts(tx: Transaction) -> Iterator[str]:
    if tx.dialect == "sqlite":
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        indexes = "SELECT name FROM sqlite_master WHERE type = 'index'"
    else:
        columns = (
            "SELECT relname, attname FROM pg_class JOIN pg_attribute ON attrelid = oid "
            "WHERE relkind = 'r' AND pg_table_is_visible(oid)"
        )
        indexes = "SELECT relname FROM pg_class WHERE relkind = 'i' AND pg_table_is_visible(oid)"
    present = defaultdict(set)
    for name, column in tx.rows(text(columns)):
        present[name].add(column)
    indexed = {name for (name,) in tx.rows(text(indexes))}
    for name, table in Row.metadata.tables.items():
        if name not in present:
            yield f"{name}: the table is missing"
            continue
        yield from (f"{name}: the column {c.name} is missing" for c in table.c if c.name not in present[name])
        for index in sorted({str(index.name) for index in table.indexes} - indexed):
            yield f"{name}: the index {index} is missing"


def _orphans(tx: Transaction) -> Iterator[str]:
    """Foreign keys are off in the sqlite3 shell, and during some PostgreSQL restores."""
    for name, table in Row.metadata.tables.items():
        for key in sorted(table.foreign_keys, key=lambda key: key.parent.name):
            if key.column is MEMORY.c.no:
                lost = select(key.parent).where(
                    key.parent.is_not(None), ~exists().where(key.column == key.parent)
                )
                for (no,) in tx.rows(lost.distinct().order_by(key.parent)):
                    yield f"{name}: it has rows for memory number {no}, which is missing"


def _unsearchable(tx: Transaction) -> Iterator[str]:
    reached = exists().where(PARTITION.c.key == MEMORY.c.partition, PARTITION.c.revision >= MEMORY.c.revision)
    for (memory_id,) in tx.rows(select(MEMORY.c.id).where(MEMORY.c.state == "live", ~reached)):
        yield f"memory {memory_id}: its partition's revision is missing or behind, so searches can miss it"


def _by_memory(tx: Transaction, table: Table, nos: Sequence[int]) -> dict[int, list[Any]]:
    rows = defaultdict(list)
    for row in tx.rows(select(table).where(table.c.memory_no.in_(nos))):
        rows[row.memory_no].append(row)
    return rows


def _against_ledger(record: Record, entries: Sequence[Any]) -> Iterator[str]:
    if not entries or entries[0].action not in ("learned", "imported"):
        yield "the ledger does not say how it was learned"
        return
    state, version, owner_left = "live", 0, False
    for entry in entries:
        if entry.action not in get_args(Action):
            yield f"ledger entry {entry.no} has an unknown action"
        if state == "erased":
            yield "the ledger goes on after its erasure"
        if entry.version - version not in (0, 1):
            yield f"the ledger goes from version {version} to {entry.version}"
        state, version = _STATE_AFTER.get(entry.action, state), entry.version
        owner_left = _OWNER_LEFT_AFTER.get(entry.action, owner_left)
    replayed = {name: getattr(entries[-1], name) for name in _REPLAYED}
    for name, expected in {"state": state, "owner_left": owner_left, **replayed}.items():
        if getattr(record, name) != expected:
            yield f"{name} is {getattr(record, name)}, but the ledger says {expected}"
    if record.owner != (entries[-1].owner or ""):
        yield "its owner is not the one in the ledger"


def _against_versions(record: Record, entries: Sequence[Any], versions: Sequence[Any]) -> Iterator[str]:
    recorded = {entry.version: entry for entry in reversed(entries)}
    # An erased account takes its private versions with it.
    expected = {n for n, entry in recorded.items() if entry.owner is not None or entry.audience != "me"}
    for number in sorted((expected | {record.version}) - {version.number for version in versions}):
        yield f"version {number} is missing"
    for version in versions:
        if (entry := recorded.get(version.number)) is None:
            yield f"version {version.number} is not in the ledger"
        elif any(getattr(version, name) != getattr(entry, name) for name in _READERS):
            yield f"version {version.number} has other readers than the ledger says"
        if version.owner is not None and version.fingerprint != fingerprint(version.owner, version.text):
            yield f"the text of version {version.number} was changed outside the store"
    if record.partition != partition_of(
        record.workspace, record.owner, record.audience, record.team, record.scope
    ):
        yield "it is filed under another audience's partition"


def _vector_problem(vector: Any) -> str | None:
    """The embedder's tag ends with its dimension."""
    if str(len(vector.data) / 4) != f"{vector.embedder.rpartition('/')[2]}.0":
        return "its vector has the wrong size"
    return None if np.isfinite(np.frombuffer(vector.data, np.float32)).all() else "its vector holds NaN"
