"""The steps of an import, and the export."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import days_ago, ignoring
from memory_manager_ui import memory_export, memory_import

TITLE = "Import and export"
ORDER = 60

_REPORT = {
    "shape": "mem0-platform",
    "added": 128,
    "rows": [
        {
            "text": "Prefers tea to coffee",
            "category": "Preferences",
            "source": "mem0",
            "learned_at": days_ago(90),
        },
        {"text": "Priya Shah is on call for billing bugs", "category": "Team", "expires_at": days_ago(-7)},
    ],
    "skipped": [
        {"reason": "duplicate", "count": 3, "rows": [{"row": 4, "text": "Kite & Co is billed in GBP"}]},
        {"reason": "replaced", "count": 1, "rows": [{"row": 9, "text": "Works from Berlin"}]},
    ],
    "warnings": ["partial"],
    "batch_id": "sample",
}
_FORGOTTEN = {"reason": "forgotten", "count": 6, "rows": [{"row": 1, "text": "Works from Lisbon"}]}
_RESTORING = {
    "shape": "memory-manager",
    "restored": 6,
    "rows": [{"text": "Works from Lisbon", "category": "About you", "restored": True}],
    "batch_id": "sample",
}


def _import(**props: Any) -> rx.Component:
    return memory_import(**ignoring("send", "cancel", "undo", "done"), **props)


def _question(option: str, **choices: str) -> rx.Component:
    listed = [{"value": value, "example": example} for value, example in choices.items()]
    return _import(step="question", question={"option": option, "choices": listed})


def states() -> dict[str, rx.Component]:
    return {
        "Import": _import(imports=[{"batch_id": "sample", "at": days_ago(1), "count": 128}]),
        "A refused file": _import(problem={"reason": "damaged", "row": 12}),
        "Import while paused": _import(paused=True),
        "Whose memories": _question("person", dana="Prefers tea to coffee", sam="Works from Lisbon"),
        "Date order": _question("date_order", dmy="2026-04-03", mdy="2026-03-04"),
        "Preview": _import(step="preview", report=_REPORT),
        "Preview with memories that were deleted here": _import(
            step="preview", report={"shape": "memory-manager", "restorable": 6, "skipped": [_FORGOTTEN]}
        ),
        "Bringing them back": _import(step="preview", report=_RESTORING),
        "Importing": _import(step="saving", progress={"done": 40, "total": 128}),
        "Imported": _import(step="done", report=_REPORT),
        "Brought back": _import(step="done", report=_RESTORING),
        "Import undone": _import(step="undone", removed=128),
        "Export": memory_export(count=6, step="done", **ignoring("export")),
        "Nothing to export": memory_export(count=0),
    }
