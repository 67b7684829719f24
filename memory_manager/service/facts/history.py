"""What happened to a memory, and what has been removed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from memory_manager.domain import access
from memory_manager.domain.moments import to_datetime, to_optional_datetime
from memory_manager.domain.record import Record, account_partition, person_partition
from memory_manager.domain.types import Dossier, LedgerEntry
from memory_manager.search.matching import has_every_word
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, core_of, step_in
from memory_manager.storage import directory, ledger, records, trail, trail_retention
from memory_manager.storage.transaction import batches


def entries(step: Step, memory_id: str) -> list[LedgerEntry]:
    record = step.traceable(memory_id)
    rows = ledger.entries(step.tx, [record.no])[record.no]
    earlier = trail_retention.tallies(step.tx, step.viewer, [record.no])[record.no]
    return _entries(step, record, rows, trail.uses(step.tx, step.viewer, [record.no]), earlier)


def removed(step: Step, limit: int | None, shared: bool | None = None, query: str = "") -> list[Record]:
    gone = records.removed(step.tx, *_whose(step, shared), step.now, None if query else limit)
    found = (record for record in gone if access.can_trace(step.viewer, record, step.now))
    if query:
        matches = has_every_word(query)
        found = (r for r in found if matches(f"{r.text}\n{r.category}\n{r.source_label}"))
    return list(islice(found, limit))


def count_removed(step: Step) -> int:
    return records.count_removed(step.tx, *_whose(step, None), step.now)


def _whose(step: Step, shared: bool | None) -> tuple[list[str], str, str | None]:
    access.require_person(step.viewer, "list deleted memories")
    user, workspace = step.viewer.user, step.viewer.workspace
    moderated = workspace if step.viewer.moderator and shared in (True, None) else None
    private = (person_partition(workspace, user), account_partition(user))
    return [key for key in step.partitions if shared in (None, key not in private)], user, moderated


def dossiers(handle: Handle) -> Iterator[Dossier]:
    with core_of(handle.store).database.snapshot() as tx:
        step = step_in(handle, tx)
        owned = records.owned_in(tx, step.partitions, handle.user)
        for some in batches(
            [r for r in owned if r.kind == "fact" and access.can_read(step.viewer, r, step.now)]
        ):
            nos = [record.no for record in some]
            rows, uses = ledger.entries(tx, nos), defaultdict(list)
            earlier = trail_retention.tallies(tx, step.viewer, nos)
            for use in trail.uses(tx, step.viewer, nos):
                uses[use.memory_no].append(use)
            for record, memory in zip(some, results.several(step, some), strict=True):
                yield Dossier(
                    memory=memory,
                    history=_entries(step, record, rows[record.no], uses[record.no], earlier[record.no]),
                    usages=[results.usage(use[1:]) for use in uses[record.no]],
                )


def _entries(
    step: Step, record: Record, rows: Sequence[Any], uses: Sequence[Any], earlier_uses: Counter[int]
) -> list[LedgerEntry]:
    readable = [access.can_read_version(step.viewer, record, row) for row in rows]
    people = {person for row in rows for person in (row.actor, row.owner) if person is not None}
    ever_shared = any(row.audience != "me" for row in rows)
    names = directory.names(step.tx, step.viewer.workspace, people) if ever_shared else {}
    uses_of = earlier_uses + Counter(use.version for use in uses)
    entries = []
    # A text that was replaced out of this reader's sight counts as replaced when they next saw the fact.
    replaced_at = first_seen_after = None
    left_out = False
    for position in reversed(range(len(rows))):
        row = rows[position]
        shown = readable[position] and row.text is not None
        left_out = left_out or not (row.source_label or row.source_url)
        sourced = shown and access.can_read_source(step.viewer, row, left_out_since=left_out)
        # Who first taught a fact stays in its history, even for a reader who may not see what they wrote.
        if readable[position] or position == 0:
            entries.append(
                LedgerEntry(
                    action=row.action,
                    actor=row.actor,
                    actor_name=names.get(row.actor, row.actor),
                    agent=row.agent if readable[position] else None,
                    at=to_datetime(row.at),
                    version=row.version,
                    text=row.text if shown else None,
                    source=results.source(row) if sourced else None,
                    owner=row.owner,
                    owner_name=names.get(row.owner, row.owner),
                    audience=row.audience,
                    team=row.team if readable[position] else None,
                    reason=row.reason,
                    replaced_at=to_optional_datetime(replaced_at) if shown else None,
                    uses=uses_of[row.version],
                    pinned=row.pinned,
                    claimed=row.claimed,
                )
            )
        if row.action == "edited":
            replaced_at = row.at if readable[position] else first_seen_after
        if readable[position]:
            first_seen_after = row.at
    return entries[::-1]
