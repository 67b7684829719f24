"""Writing down what time has done, and catching up on work that was put off.

Each step reads its rows again under their lock, so any number of workers may run it at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

from memory_manager.domain import access, decay, metadata
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.record import Record, duplicate_key
from memory_manager.domain.types import MaintenanceReport, Reason
from memory_manager.domain.wording import normalise
from memory_manager.service.conflicts import comparison
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import backlog as quote_backlog
from memory_manager.service.conversations.quotes import retention
from memory_manager.service.runtime import backlog, scrub
from memory_manager.service.runtime.core import Core
from memory_manager.storage import (
    conflicts,
    ledger,
    living_memory,
    locks,
    partitions,
    records,
    trail_retention,
)
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import Transaction, batches


def maintain(core: Core) -> MaintenanceReport:
    core.embedding.calibrate()
    sessions.end_abandoned(core)
    for chore in list(core.chores):
        chore()
    merged, pruned, embedded = _merge(core), _prune(core), backlog.embed_all(core)
    retention.prune(core)
    _shorten_trails(core)
    quote_backlog.embed_all(core)
    with core.database.reading() as tx:
        unchecked = conflicts.unchecked(tx)
    found = comparison.compare(core, unchecked)
    scrub.finish(core)
    return MaintenanceReport(pruned=pruned, merged=merged, embedded=embedded, conflicts_found=found)


def _shorten_trails(core: Core) -> None:
    if core.trail_retention is None:
        return
    before = core.now() - core.trail_retention
    with core.database.reading() as tx:
        due = trail_retention.begun_before(tx, before)

    def drop(tx: Transaction, answers: Sequence[trail_retention.Answer]) -> None:
        for (person, workspace), some in groupby(answers, lambda one: (one.person, one.workspace)):
            trail_retention.drop(tx, person, workspace, [one.response_id for one in some], before)
            partitions.tell_panels(tx, workspace, person)

    core.database.write_apart(due, lambda answer: locks.person(answer.person), drop)
    if due:
        with core.database.writing() as tx:
            living_memory.drop_unused(tx, before)


def _why_prune(record: Record, now: int) -> Reason | None:
    if record.state != "live":
        return None
    faded = decay.strength(record, now) < decay.FADED_BELOW
    return access.standing(record, now)[1] or ("faded" if faded else None)


def _prune(core: Core) -> int:
    now = core.now()
    with core.database.reading() as tx:
        due = [
            record
            for some in batches(records.prunable_numbers(tx, now))
            for record in records.by_numbers(tx, some).values()
            if _why_prune(record, now)
        ]

    def prune(tx: Transaction, some: Sequence[Record]) -> int:
        reasons = {r: reason for r in records.still_in_place(tx, some) if (reason := _why_prune(r, now))}
        for record, reason in reasons.items():
            ledger.change(tx, Actor(now), "pruned", record, state="pruned", reason=reason)
        return len(reasons)

    return core.database.write_apart(due, locks.of, prune)


def _merge(core: Core) -> int:
    with core.database.reading() as tx:
        said = {record for _, record in records.that_ever_said(tx, records.repeated_fingerprints(tx))}

    def merge(tx: Transaction, groups: Sequence[list[Record]]) -> int:
        actor = Actor(core.now())
        latest = records.still_in_place(tx, [record for group in groups for record in group])
        return sum(_merge_group(tx, actor, group) for group in _duplicates(latest, actor.at))

    return core.database.write_apart(_duplicates(said, core.now()), lambda group: locks.of(*group), merge)


def _duplicates(found: Iterable[Record], now: int) -> list[list[Record]]:
    groups = defaultdict(list)
    for record in sorted(found):
        if record.kind == "fact" and access.is_live(record, now):
            groups[normalise(record.text), *duplicate_key(record)].append(record)
    return [group for group in groups.values() if len(group) > 1]


def _merge_group(tx: Transaction, actor: Actor, group: Sequence[Record]) -> int:
    """Of exact duplicates the pinned or oldest long-term one stays, with the longest life of them all."""
    kept, *others = sorted(group, key=lambda r: (not r.pinned, r.lifetime != "long", r.no))
    for other in others:
        lifetime, expires_at = decay.longer_life(kept, other)
        life: dict[str, object] = {
            "lifetime": lifetime,
            "expires_at": expires_at,
            "key": kept.key or other.key,
            "touched_at": max(kept.touched_at, other.touched_at),
        }
        # What does not fit stays with the merged memory, which can be restored.
        with suppress(InvalidInput):
            life["metadata_json"] = metadata.joined(other.metadata_json, kept.metadata_json)
        if kept._replace(**life) != kept:  # type: ignore[arg-type]
            kept = ledger.change(tx, actor, "updated", kept, **life)
        ledger.change(tx, actor, "pruned", other, state="pruned", reason="merged")
    return len(others)
