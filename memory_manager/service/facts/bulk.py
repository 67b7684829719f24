"""The same correction for many memories: all of them or none, in a few statements."""

from collections.abc import Mapping, Sequence

from memory_manager.domain import access
from memory_manager.domain.record import Record
from memory_manager.domain.types import Memory
from memory_manager.service.facts import corrections
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step, Write
from memory_manager.storage import ledger


def delete(write: Write, ids: Sequence[str]) -> list[Record]:
    """Returns those that were not deleted already."""
    found = write.all_traceable(ids)
    doomed = [record for record in found if corrections.is_to_be_deleted(write, record, asked=False)]
    reason = corrections.deletion_reason(write, asked=False)
    ledger.remove_all(write.tx, write.actor, "deleted", doomed, state="deleted", reason=reason)
    return [record for record in doomed if record.state != "deleted"]


def delete_all(step: Step) -> list[Record]:
    access.require_person(step.viewer, "clear all memories")
    live = step.owned()
    ledger.remove_all(step.tx, step.actor, "deleted", live, state="deleted")
    return live


def update(step: Step, wanted: Mapping[str, Mapping[str, object]]) -> list[Memory]:
    """`wanted` has, for each id, the fields that it should have."""
    found = step.all_permitted(list(wanted), "edit")
    changes = ((record, corrections.differences(step, record, wanted[record.id])) for record in found)
    changed = ledger.change_all(step.tx, step.actor, "updated", [pair for pair in changes if pair[1]])
    latest = {record.no: record for record in changed}
    return results.several(step, (latest.get(record.no, record) for record in found))
