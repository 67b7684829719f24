"""Which of some ids are removed just now, for an interface that still offers a way back to them."""

from collections.abc import Sequence

from memory_manager.domain import access
from memory_manager.domain.record import Record
from memory_manager.service.runtime.core import Step
from memory_manager.storage import quotes, records


def among(step: Step, ids: Sequence[str]) -> list[Record]:
    return [
        record
        for record in records.by_ids(step.tx, ids)
        if access.standing(record, step.now)[0] not in ("live", "erased")
        and access.can_trace(step.viewer, record, step.now)
    ]


def quotes_among(step: Step, ids: Sequence[str]) -> list[str]:
    found = quotes.by_ids(step.tx, ids)
    return [q.id for q in found if q.state == "deleted" and access.holds_quote(step.viewer, q, step.now)]
