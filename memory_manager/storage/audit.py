"""Comparing the current state with a replay of the ledger."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select, text

from memory_manager.domain.record import Record, fingerprint, partition_of
from memory_manager.storage import ledger, records
from memory_manager.storage.tables import MEMORY, VECTOR, VERSION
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
_REPLAYED = ("version", "audience", "team", "lifetime", "expires_at")


def differences(tx: Transaction) -> Iterator[str]:
    """One line for each thing that is wrong. No line quotes a memory."""
    if tx.dialect == "sqlite":
        yield from (f"SQLite: {line}" for (line,) in tx.rows(text("PRAGMA integrity_check")) if line != "ok")
        for row in tx.rows(text("PRAGMA foreign_key_check")):
            yield f"{row[0]}: row {row[1]} belongs to a memory that is missing"
    for nos in batches([no for (no,) in tx.rows(select(MEMORY.c.no).order_by(MEMORY.c.no))]):
        entries = ledger.entries(tx, nos)
        embedded = {no for (no,) in tx.rows(select(VECTOR.c.memory_no).where(VECTOR.c.memory_no.in_(nos)))}
        versions: dict[int, list[Any]] = {no: [] for no in nos}
        for row in tx.rows(select(VERSION).where(VERSION.c.memory_no.in_(nos))):
            versions[row.memory_no].append(row)
        for no, record in records.by_numbers(tx, nos).items():
            problems = [
                *_against_ledger(record, entries[no]),
                *_against_content(record, versions[no], no in embedded),
            ]
            yield from (f"memory {record.id}: {problem}" for problem in problems)


def _against_ledger(record: Record, entries: Sequence[Any]) -> Iterator[str]:
    if not entries or entries[0].action not in ("learned", "imported"):
        yield "the ledger does not say how it was learned"
        return
    state, version = "live", 0
    for entry in entries:
        state = _STATE_AFTER.get(entry.action, state)
        if entry.version - version not in (0, 1):
            yield f"the ledger goes from version {version} to {entry.version}"
        version = entry.version
    replayed = {"state": state, **{name: getattr(entries[-1], name) for name in _REPLAYED}}
    for name, expected in replayed.items():
        if getattr(record, name) != expected:
            yield f"{name} is {getattr(record, name)}, but the ledger says {expected}"
    if record.owner != (entries[-1].owner or ""):
        yield "its owner is not the one in the ledger"


def _against_content(record: Record, versions: Sequence[Any], embedded: bool) -> Iterator[str]:
    if record.state == "erased":
        if versions or embedded:
            yield "it was erased, but its text or vector is still stored"
        return
    if record.version not in {version.number for version in versions}:
        yield f"version {record.version} is missing"
    for version in versions:
        if version.owner is not None and version.fingerprint != fingerprint(version.owner, version.text):
            yield f"the text of version {version.number} was changed outside the store"
    if record.partition != partition_of(
        record.workspace, record.owner, record.audience, record.team, record.scope
    ):
        yield "it is filed under another audience's partition"
