"""Reads what the panel shows of one memory in place of its list: its history, or its answers."""

from memory_manager import Memories, NotFound
from memory_manager.service.runtime import results
from memory_manager.service.runtime.handles import reading
from memory_manager.state.kit.rows import history_rows, usage_rows

_HISTORY_SHOWN = 200


def read_view(memories: Memories, view: str, memory_id: str) -> dict[str, object]:
    values: dict[str, object] = {"history": [], "history_actions": [], "usages": []}
    try:
        if view == "history":
            values |= _history(memories, memory_id)
        elif view == "usages":
            values["usages"] = usage_rows(memories.usages(memory_id), memories.history(memory_id))
    except NotFound:
        # It was taken from this person while they were looking, so the view is simply empty.
        pass
    return values


def _history(memories: Memories, memory_id: str) -> dict[str, object]:
    entries = memories.history(memory_id, limit=_HISTORY_SHOWN)
    with reading(memories) as step:
        memory = results.one(step, step.traceable(memory_id))
    rows = history_rows(entries, memories.user)
    if memory.state == "pruned" and memory.removed_at and entries[-1].action != "pruned":
        # It has run out, and maintenance has not written that down yet.
        rows.insert(
            0, {"action": "pruned", "reason": memory.removed_reason, "at": memory.removed_at.isoformat()}
        )
    return {"history": rows, "history_actions": [] if memory.state == "erased" else list(memory.actions)}
