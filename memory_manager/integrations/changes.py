"""A new text and new details for one memory, which the store takes in two calls."""

from typing import Any

from memory_manager import Memories, Memory, StaleVersion


def change(
    memories: Memories, before: Memory, text: str | None, version: int | None = None, **details: Any
) -> Memory:
    """Both or neither. The details go first, since putting them back adds no version."""
    if version is not None and version != before.version:
        raise StaleVersion(f"This memory has changed: it is at version {before.version}, not {version}.")
    after = memories.update(before.id, **details) if details else before
    if text is None:
        return after
    try:
        return memories.edit(before.id, text, version=version)
    except Exception:
        if details:
            memories.update(before.id, **{name: getattr(before, name) for name in details})
        raise
