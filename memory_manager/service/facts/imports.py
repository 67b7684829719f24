"""Imports: private facts that come in together, and can be taken back together."""

import uuid
from collections.abc import Sequence

from memory_manager.domain import access, validation
from memory_manager.domain.errors import NotFound
from memory_manager.domain.types import ImportBatch, Outcome
from memory_manager.service.facts.admission import admit, sift
from memory_manager.service.facts.drafts import Draft, place, texts_of
from memory_manager.service.facts.intake import Progress, intake
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, reading
from memory_manager.storage import imports, ledger, records
from memory_manager.storage.transaction import batches

_ADMITTED_TOGETHER = 2_000


def add(handle: Handle, drafts: Sequence[Draft], progress: Progress | None) -> ImportBatch:
    batch = uuid.uuid4().hex
    with intake(handle, texts_of(drafts), progress) as write:
        access.require_person(write.viewer, "import memories")
        parts = (admit(write, some, batch) for some in batches(drafts, _ADMITTED_TOGETHER))
        return ImportBatch(id=batch, outcomes=tuple(outcome for part in parts for outcome, _ in part))


def preview(handle: Handle, drafts: Sequence[Draft]) -> tuple[Outcome, ...]:
    with reading(handle) as step:
        access.require_person(step.viewer, "import memories")
        sifted = sift(step, [place(item, step.viewer) for item in drafts], importing=True)
    return tuple(outcome for outcome, _ in sifted.verdicts)


def undo(step: Step, batch_id: str) -> int:
    access.require_person(step.viewer, "undo an import")
    imported = records.imported_in(step.tx, validation.identifier(batch_id, "batch_id"))
    own = [r for r in imported if r.audience == "me" and access.is_reader(step.viewer, r)]
    if not own:
        raise NotFound("There is no such import, or it added nothing.")
    live = [record for record in own if record.state == "live"]
    ledger.remove_all(step.tx, step.actor, "pruned", live, state="pruned", reason="import_undone")
    return len(live)


def latest(handle: Handle, limit: int) -> Sequence[tuple[str, int, int]]:
    """Each batch that could be undone, with its moment and its size, newest first."""
    with reading(handle) as step:
        return imports.latest(step.tx, step.partitions, handle.user, limit)
