"""Shared facts that already say what someone is about to teach."""

from memory_manager.domain import access
from memory_manager.domain.record import fingerprint
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.storage import directory, records


def already_shared(step: Step, text: str) -> list[Memory]:
    """The members' shared facts that this person reads and that say this now, oldest first."""
    viewer, wording = step.viewer, canonical(text)
    members = directory.members(step.tx, viewer.workspace) if viewer.member else []
    # A fingerprint holds its owner, so each member has their own for this text.
    marks = [fingerprint(member.user, text) for member in members]
    same = {
        record
        for _, record in records.that_ever_said(step.tx, marks)
        if record.audience != "me" and access.can_read(viewer, record, step.now)
        if canonical(record.text) == wording
    }
    return results.several(step, sorted(same, key=lambda record: record.no))
