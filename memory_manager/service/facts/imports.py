"""Imports: private facts that come in together, and can be taken back together.

A memory's `batch` is the import that added it. One that brings it back after a deletion puts `id@moment<` in
front, and its undo takes that off again, so that each import can be undone whatever came later.
"""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotFound
from memory_manager.domain.policy import Content
from memory_manager.domain.record import Record, duplicate_key
from memory_manager.domain.types import ImportBatch, Outcome
from memory_manager.service.facts import twins
from memory_manager.service.facts.admission import admit, refusal, sift
from memory_manager.service.facts.drafts import Draft, place, texts_of
from memory_manager.service.facts.intake import Progress, intake
from memory_manager.service.runtime.core import Step, Write
from memory_manager.service.runtime.handles import Handle, reading
from memory_manager.storage import imports, ledger, records
from memory_manager.storage.transaction import batches

_ADMITTED_TOGETHER = 2_000
_EVERY = 2**31 - 1


class Verdicts(NamedTuple):
    outcomes: tuple[Outcome, ...]
    deleted: dict[int, Record]
    """By the position of a "forgotten" draft, the deleted memory that could come back for it."""
    reasons: tuple[str | None, ...]


def add(handle: Handle, drafts: Sequence[Draft], progress: Progress | None) -> ImportBatch:
    batch, verdicts = take(handle, drafts, progress, restoring=False)
    return ImportBatch(id=batch, outcomes=verdicts.outcomes, reasons=verdicts.reasons)


def preview(handle: Handle, drafts: Sequence[Draft]) -> tuple[Outcome, ...]:
    return foresee(handle, drafts).outcomes


def take(
    handle: Handle, drafts: Sequence[Draft], progress: Progress | None, *, restoring: bool
) -> tuple[str, Verdicts]:
    """Returns the batch's id. With `restoring`, the verdicts' deleted memories are live again."""
    batch = uuid.uuid4().hex
    with intake(handle, texts_of(drafts), progress) as write:
        access.require_person(write.viewer, "import memories")
        parts = (admit(write, some, batch) for some in batches(drafts, _ADMITTED_TOGETHER))
        verdicts = _with_twins(write, drafts, tuple(outcome for part in parts for outcome, _ in part))
        if restoring:
            _bring_back(write, list(dict.fromkeys(verdicts.deleted.values())), batch)
        return batch, verdicts


def foresee(handle: Handle, drafts: Sequence[Draft]) -> Verdicts:
    with reading(handle) as step:
        access.require_person(step.viewer, "import memories")
        sifted = sift(step, [place(item, step.viewer) for item in drafts], importing=True)
        return _with_twins(step, drafts, tuple(outcome for outcome, _ in sifted.verdicts))


def undo(step: Step, batch_id: str) -> int:
    access.require_person(step.viewer, "undo an import")
    batch_id = validation.identifier(batch_id, "batch_id")
    marks = {mark for mark, _, _ in _marks(step) if batch_id in _imports_in(mark)}
    imported = (
        record for mark in sorted({batch_id, *marks}) for record in records.imported_in(step.tx, mark)
    )
    own = [r for r in imported if r.audience == "me" and access.is_reader(step.viewer, r)]
    if not own:
        raise NotFound("There is no such import, or it added nothing.")
    added, brought_back = [], []
    for record in (record for record in own if record.state == "live"):
        _, was_restored, rest = (record.batch or "").partition(f"{batch_id}@")
        if was_restored:
            brought_back.append((record, {"state": "deleted", "batch": rest.partition("<")[2] or None}))
        else:
            added.append(record)
    ledger.remove_all(step.tx, step.actor, "pruned", added, state="pruned", reason="import_undone")
    ledger.change_all(step.tx, step.actor, "deleted", brought_back)
    return len(added) + len(brought_back)


def latest(handle: Handle, limit: int) -> Sequence[tuple[str, int, int]]:
    """Each batch that could be undone, with its moment and its size, newest first."""
    with reading(handle) as step:
        marks = _marks(step)
    moments, sizes = dict[str, int](), Counter[str]()
    for mark, created_at, size in marks:
        for batch, restored_at in _imports_in(mark).items():
            moments.setdefault(batch, restored_at or created_at)
            sizes[batch] += size
    newest_first = sorted(moments, key=moments.__getitem__, reverse=True)
    return [(batch, moments[batch], sizes[batch]) for batch in newest_first[:limit]]


def _marks(step: Step) -> Sequence[tuple[str, int, int]]:
    return imports.latest(step.tx, step.partitions, step.viewer.user, _EVERY)


def _imports_in(mark: str) -> dict[str, int | None]:
    """Each with the moment at which it brought the memory back, if it did."""
    steps = (step.partition("@") for step in mark.split("<") if step)
    return {batch: int(moment) if moment else None for batch, _, moment in steps}


def _with_twins(step: Step, drafts: Sequence[Draft], outcomes: tuple[Outcome, ...]) -> Verdicts:
    refused = {at: place(drafts[at], step.viewer) for at, one in enumerate(outcomes) if one == "forgotten"}
    known = defaultdict(list)
    for mark, record in records.that_ever_said(step.tx, list({d.fingerprint for d in refused.values()})):
        if _may_come_back(step, record):
            known[mark].append(record)
    deleted = {}
    for at, draft in refused.items():
        # Two agents may each have held a copy, and then the file has a row for each.
        key, same = duplicate_key(draft.record), twins.among(known[draft.fingerprint], draft.record.text)
        if same:
            deleted[at] = max(same, key=lambda r: (duplicate_key(r) == key, r.changed_at, r.no))
    reasons = (refusal(step, drafts[at]) if one == "refused" else None for at, one in enumerate(outcomes))
    return Verdicts(outcomes, deleted, tuple(reasons))


def _may_come_back(step: Step, record: Record) -> bool:
    """Not a shared one, since an import publishes nothing, nor one whose time has run out meanwhile."""
    return (
        (record.state, record.reason, record.audience, record.kind) == ("deleted", None, "me", "fact")
        and access.is_reader(step.viewer, record)
        and access.is_live(record._replace(state="live"), step.now)
        and not step.tx.refusal(Content.of(record))
    )


def _bring_back(write: Write, deleted: Sequence[Record], batch: str) -> None:
    revival = {"state": "live", "touched_at": write.now}
    marked = [
        (record, revival | {"batch": f"{batch}@{write.now}<{record.batch or ''}"}) for record in deleted
    ]
    for record in ledger.change_all(write.tx, write.actor, "restored", marked):
        write.compare_later(record)
