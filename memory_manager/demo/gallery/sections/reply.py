"""The states of what sits under a chat message."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import CURRENCY, LENGTH, MORE_SEATS, PRICING, days_ago, ignoring
from memory_manager_ui import MemoryRow, memory_saved_chip, recalled_drawer
from memory_manager_ui.reply.fold import chip_fold

TITLE = "Under a reply"
ORDER = 30

_SEATS: MemoryRow = {
    "id": "seats",
    "text": "Northfield Dental has 25 seats",
    "match": "25 seats",
    "source": {"label": "Call notes", "url": "#calls"},
    "audience": "me",
    "uses": 14,
    "score": 0.91,
}


def _quote(speaker: str, text: str, score: float) -> MemoryRow:
    return {
        "id": speaker,
        "kind": "quote",
        "text": text,
        "speaker": speaker,
        "agent": "Milky",
        "source": {"at": days_ago(13)},
        "score": score,
    }


_ASKED = _quote("user", "Northfield want to start with one clinic", 0.68)
_SUGGESTED = _quote("assistant", "Try a pilot with one clinic: Project Lantern.", 0.55)


def _drawer(*more_events: str, **props: Any) -> rx.Component:
    return recalled_drawer(**ignoring("edit", "remove", "regenerate", "retry", *more_events), **props)


def _chips() -> dict[str, rx.Component]:
    change = {"previous": _SEATS["text"], "text": MORE_SEATS["text"]}
    kinds: list[tuple[str, str, dict[str, Any]]] = [
        ("Memory saved", "undone", {"text": LENGTH["text"]}),
        ("Memory updated", "undone", {"kind": "updated", **change}),
        ("Memory removed", "undone", {"kind": "removed", "previous": CURRENCY["text"]}),
        ("Deleted before", "restored", {"kind": "deleted_before", "text": CURRENCY["text"]}),
        ("Said while paused", "resumed", {"kind": "paused"}),
        ("Shared update offered", "accepted", {"kind": "offered", **change}),
        ("Shared removal offered", "accepted", {"kind": "offered_removal", "previous": CURRENCY["text"]}),
        ("Asked before deleting", "deleted", {"kind": "asked", "previous": CURRENCY["text"]}),
    ]
    return {
        caption + ending: memory_saved_chip(
            memory_id="1", state=state, **props, **ignoring("undo", "accept", "decline")
        )
        for caption, pressed, props in kinds
        for state, ending in (("saved", ""), ("undone", f", then {pressed}"), ("settled", ", changed since"))
    }


def states() -> dict[str, rx.Component]:
    changed: list[MemoryRow] = [
        {**_SEATS, "changed": "edited", "current_text": MORE_SEATS["text"]},
        {**CURRENCY, "score": 0.6, "changed": "deleted"},
        {**MORE_SEATS, "score": 0.55, "disputed": True, "removed": True},
        {**LENGTH, "preloaded": True},
    ]
    return {
        "Recalled, closed": _drawer(items=[PRICING, _SEATS]),
        "Recalled, open": _drawer(items=[PRICING, _SEATS], open=True),
        "Changed since the reply": _drawer(items=changed, open=True),
        "A quote, closed": _drawer(items=[_SUGGESTED]),
        "Quotes, with the background folded": _drawer(
            "delete",
            "save_quote",
            items=[_SEATS, {**_ASKED, "saved_as_memory": True}, _SUGGESTED, {**LENGTH, "preloaded": True}],
            open=True,
        ),
        "Only loaded as background": _drawer(items=[{**LENGTH, "preloaded": True}]),
        "Loading": _drawer(count=2, open=True, status="loading"),
        "Error": _drawer(count=2, open=True, status="error"),
        **_chips(),
        "Asked before deleting, then kept": memory_saved_chip(
            kind="asked", previous=CURRENCY["text"], state="declined"
        ),
        "More changes, folded": chip_fold(count=12, **ignoring("open_change")),
    }
