"""The states of `memory_item`, and of the views that stand alone."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import (
    CURRENCY,
    DELETED,
    EMAIL,
    HISTORY,
    LENGTH,
    MORE_SEATS,
    PRICING,
    REFUNDS,
    SEATS,
    USAGES,
    days_ago,
    ignoring,
)
from memory_manager_ui import (
    HistoryEntry,
    MemoryRow,
    deleted_memories,
    memory_conflicts,
    memory_history,
    memory_item,
    memory_list,
    memory_usages,
)

TITLE = "Memory item"
ORDER = 20


def _item(row: MemoryRow, **props: Any) -> rx.Component:
    return memory_item(row, **ignoring("edit", "delete", "undo_delete", "undo_expired"), **props)


def states() -> dict[str, rx.Component]:
    deletion: HistoryEntry = {"action": "deleted", "actor": "Lena", "at": days_ago(0)}
    return {
        "Scopes": memory_list(
            _item(EMAIL, audience="me", uses=14),
            _item(REFUNDS, audience="org"),
            _item(LENGTH, agent="Finance"),
        ),
        "Knowledge, long and matched": memory_item(PRICING, **ignoring("remove")),
        "Replaced": _item(CURRENCY, superseded_at=days_ago(3), **ignoring("show_history")),
        "Editing": _item(LENGTH, editing=True),
        "A delete that failed": _item(EMAIL, action_error="failed", **ignoring("dismiss_error")),
        "Forgotten": memory_list(
            _item(EMAIL), recently_deleted=CURRENCY, **ignoring("undo_delete", "undo_expired")
        ),
        "History of a deleted fact": memory_history(
            entries=[deletion, *HISTORY], memory_id="currency", **ignoring("restore", "erase")
        ),
        "Answers that used it": memory_usages(usages=USAGES, **ignoring("open_usage")),
        "No answer used it": memory_usages(usages=[]),
        "Recently deleted": deleted_memories(
            memories=DELETED, has_more=True, **ignoring("restore", "erase", "load_more")
        ),
        "Nothing deleted": deleted_memories(memories=[]),
        "Conflicts": memory_conflicts(
            conflicts=[{"first": SEATS, "second": MORE_SEATS}], **ignoring("keep", "keep_both")
        ),
        "No conflicts": memory_conflicts(conflicts=[]),
    }
