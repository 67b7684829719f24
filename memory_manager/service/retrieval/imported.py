"""Telling the facts that came in by an import."""

from collections.abc import Sequence

from memory_manager.domain.types import Memory
from memory_manager.service.runtime.handles import Handle, reading
from memory_manager.storage import imports, records


def any_kept(handle: Handle) -> bool:
    with reading(handle) as step:
        return bool(imports.latest(step.tx, step.partitions, handle.user, 1))


def among(handle: Handle, found: Sequence[Memory]) -> list[Memory]:
    with reading(handle) as step:
        imported = {record.id for record in records.by_ids(step.tx, [m.id for m in found]) if record.batch}
    return [memory for memory in found if memory.id in imported]
