"""The states of the overview."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import CURRENCY, LENGTH, REFUNDS, ignoring
from memory_manager_ui import MemoryRow, memory_overview

TITLE = "Overview"
ORDER = 24

_FACTS: list[MemoryRow] = [
    {"id": "name", "text": "Your name is Leo Martin", "category": "About you", "pinned": True},
    {"id": "city", "text": "You work from Lisbon", "category": "About you", "agent": "Milky"},
    {"id": "job", "text": "You look after the dental accounts", "category": "About you"},
    LENGTH,
    REFUNDS,
    {**CURRENCY, "pinned": True, "audience": "team", "actions": []},
]


def _overview(**props: Any) -> rx.Component:
    events = ignoring(
        "edit", "delete", "undo_delete", "pin_change", "open_to_agents", "agent_change", "retry"
    )
    return memory_overview(heading_level=4, **events, **props)


def states() -> dict[str, rx.Component]:
    return {
        "Ready": _overview(memories=_FACTS),
        "Two agents, and more than fits": _overview(
            memories=_FACTS, agents=["Editor", "Milky"], agent="Milky", left_out=12
        ),
        "Correcting": _overview(memories=_FACTS[:4], editing_id="city"),
        "Forgotten": _overview(memories=_FACTS[:4], recently_deleted=[REFUNDS], undo_seconds=86_400),
        "Empty": _overview(),
        "Paused": _overview(paused=True),
        "Loading": _overview(status="loading"),
        "Error": _overview(status="error"),
    }
