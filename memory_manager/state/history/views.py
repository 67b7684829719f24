"""Reads what the panel shows in place of its list: a history, a memory's answers, the recently deleted."""

from memory_manager import Memories, NotFound
from memory_manager.service.facts import history
from memory_manager.state.kit.rows import history_rows, row_of, usage_rows

_HISTORY_SHOWN = 200


def read_view(memories: Memories, view: str, memory_id: str, *, limit: int) -> dict[str, object]:
    values: dict[str, object] = {"history": [], "history_actions": [], "usages": [], "deleted": []}
    try:
        if view == "deleted":
            deleted = memories.recently_deleted(limit=limit + 1)
            values["deleted"] = [row_of(memory, memories.user) for memory in deleted[:limit]]
            values["has_more"] = len(deleted) > limit
        elif view == "history":
            entries = memories.history(memory_id, limit=_HISTORY_SHOWN)
            values["history"] = history_rows(entries, memories.user)
            values["history_actions"] = list(history.actions(memories, memory_id))
        elif view == "usages":
            values["usages"] = usage_rows(memories.usages(memory_id), memories.history(memory_id))
    except NotFound:
        # It was taken from this person while they were looking, so the view is simply empty.
        pass
    return values
