"""The states of the operator's living-memory card."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import days_ago, ignoring
from memory_manager_ui import Reflection, living_memory

TITLE = "Living memory"
ORDER = 70

_WRITTEN: Reflection = {
    "agent": "Milky",
    "text": "Frequent topics:\n- European shipping\n- Gift cards\nHard questions:\n- Paying by bank transfer",
    "reflected_at": days_ago(1),
    "conversations": 10,
    "method": "model",
    "waiting_conversations": 4,
    "waiting_characters": 2_310,
}


def _card(**props: Any) -> rx.Component:
    return living_memory(heading_level=4, **ignoring("reset", "retry", "dismiss_error"), **props)


def states() -> dict[str, rx.Component]:
    return {
        "Reflected": _card(reflection=_WRITTEN),
        "Before the first reflection": _card(reflection={"agent": "Milky", "waiting_conversations": 7}),
        "Reset failed": _card(reflection={**_WRITTEN, "method": "extractive"}, action_error="failed"),
        "Not a moderator": _card(status="forbidden"),
        "Loading": _card(status="loading"),
        "Error": _card(status="error"),
    }
