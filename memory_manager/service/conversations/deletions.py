"""Deleting and restoring by id, whether each is a memory's or a quote's: all of them, or none."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_manager.domain.types import Memory
from memory_manager.service.conversations.quotes import past, removal
from memory_manager.service.facts import bulk, corrections
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import Handle, writing


class Cleared(NamedTuple):
    memories: list[str]
    quotes: list[str]


def delete(handle: Handle, ids: Sequence[str]) -> list[str]:
    """Returns those that were not deleted already."""
    with intake(handle) as write:
        quote_ids, memory_ids = removal.parted(write, ids)
        said = removal.held(write, quote_ids) if quote_ids else []
        return [record.id for record in bulk.delete(write, memory_ids)] + removal.delete(write, said)


def clear(handle: Handle) -> Cleared:
    with writing(handle) as step:
        deleted = [record.id for record in bulk.delete_all(step)]
        return Cleared(deleted, removal.sweep(step))


def restore(handle: Handle, ids: Sequence[str]) -> list[Memory]:
    with intake(handle) as write:
        quote_ids, memory_ids = removal.parted(write, ids)
        restored = results.several(write, corrections.restore_all(write, memory_ids))
        if quote_ids:
            removal.restore(write, quote_ids)
    found = {memory.id: memory for memory in restored}
    return [found.get(id_) or past.quote(handle, id_) for id_ in ids]
