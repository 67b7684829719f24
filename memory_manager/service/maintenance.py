"""Writing down what time has done, and catching up on work that was put off.

Each step reads its rows again under the write lock, so any number of workers may run it at once.
"""

from collections import defaultdict
from contextlib import suppress

from memory_manager.domain import access, decay, metadata
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.record import Record, duplicate_key, fingerprint
from memory_manager.domain.types import MaintenanceReport, Reason
from memory_manager.domain.wording import normalise
from memory_manager.service.conflicts import comparison
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import backlog as quote_backlog
from memory_manager.service.conversations.quotes import retention
from memory_manager.service.runtime import backlog, scrub
from memory_manager.service.runtime.core import Core
from memory_manager.storage import conflicts, ledger, living_memory, partitions, records, trail_retention
from memory_manager.storage.ledger import Actor
from memory_manager.storage.transaction import batches

_TOGETHER = 200


def maintain(core: Core) -> MaintenanceReport:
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
    for (person, workspace), response_ids in due.items():
        for some in batches(response_ids, _TOGETHER):
            with core.database.writing() as tx:
                tx.lock("person", person)
                trail_retention.drop(tx, person, workspace, some, before)
                partitions.tell_panels(tx, workspace, person)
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
            no
            for some in batches(records.prunable_numbers(tx, now))
            for no, record in records.by_numbers(tx, some).items()
            if _why_prune(record, now)
        ]
    pruned = 0
    for some in batches(due, _TOGETHER):
        with core.database.writing(alone=True) as tx:
            for record in records.by_numbers(tx, some).values():
                if reason := _why_prune(record, now):
                    ledger.change(tx, Actor(now), "pruned", record, state="pruned", reason=reason)
                    pruned += 1
    return pruned


def _merge(core: Core) -> int:
    """Of exact duplicates the pinned or oldest long-term one stays, with the longest life of them all."""
    with core.database.reading() as tx:
        repeated = records.repeated_fingerprints(tx)
    merged = 0
    for some in batches(repeated, _TOGETHER):
        with core.database.writing(alone=True) as tx:
            actor = Actor(core.now())
            groups: dict[tuple[object, ...], set[Record]] = defaultdict(set)
            for mark, record in records.that_ever_said(tx, some):
                current = mark == fingerprint(record.owner, record.text)
                if current and record.kind == "fact" and access.is_live(record, actor.at):
                    groups[normalise(record.text), *duplicate_key(record)].add(record)
            for group in groups.values():
                kept, *others = sorted(group, key=lambda r: (not r.pinned, r.lifetime != "long", r.no))
                for other in others:
                    lifetime, expires_at = decay.longer_life(kept, other)
                    life: dict[str, object] = {
                        "lifetime": lifetime,
                        "expires_at": expires_at,
                        "touched_at": max(kept.touched_at, other.touched_at),
                    }
                    # What does not fit stays with the merged memory, which can be restored.
                    with suppress(InvalidInput):
                        life["metadata_json"] = metadata.joined(other.metadata_json, kept.metadata_json)
                    if kept._replace(**life) != kept:  # type: ignore[arg-type]
                        kept = ledger.change(tx, actor, "updated", kept, **life)
                    ledger.change(tx, actor, "pruned", other, state="pruned", reason="merged")
                merged += len(others)
    return merged
