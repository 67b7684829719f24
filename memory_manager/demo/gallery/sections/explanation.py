"""The states of "Try a question"."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import (
    CURRENCY,
    EMAIL,
    LENGTH,
    MORE_SEATS,
    ON_CALL,
    REFUNDS,
    SEATS,
    ignoring,
)
from memory_manager_ui import CandidateRow, MemoryRow, recall_explanation

TITLE = "Try a question"
ORDER = 26

_QUESTION = "How many seats does Northfield have?"


def _weighed(memory: MemoryRow, score: float, reason: str | None = None, keyword: float = 0) -> CandidateRow:
    return {
        "memory": memory,
        "score": score,
        "meaning": score,
        "keyword": keyword,
        "recalled": reason is None,
        "reason": reason,
    }


def _explanation(**props: Any) -> rx.Component:
    events = ignoring("ask", "agent_change", "restore", "open_to_agents", "retry")
    return recall_explanation(heading_level=4, **events, **props)


def states() -> dict[str, rx.Component]:
    answered: list[CandidateRow] = [
        _weighed(MORE_SEATS, 0.82, keyword=1),
        _weighed(SEATS, 0.81, "deleted", keyword=1),
        _weighed({**EMAIL, "agent": "Editor"}, 0.41, "other_agent"),
        {**_weighed(LENGTH, 0.08, "below_floor"), "standing": True},
    ]
    others: list[CandidateRow] = [
        {**_weighed(CURRENCY, 0.4, "outside_top_k", keyword=0.5), "strength": 0.6},
        _weighed({**REFUNDS, "scope": "channel", "channel": "billing"}, 0.38, "other_scope"),
        _weighed(ON_CALL, 0.35, "expired"),
    ]
    return {
        "Before a question": _explanation(),
        "Answered": _explanation(
            query=_QUESTION, candidates=answered, agents=["Editor", "Milky"], agent="Milky"
        ),
        "Other reasons": _explanation(query="Who handles billing?", candidates=[answered[0], *others]),
        "Paused, and by keyword only": _explanation(
            query=_QUESTION, candidates=[_weighed(SEATS, 0.7, "paused", 1)], paused=True, keyword_only=True
        ),
        "Loading": _explanation(status="loading"),
        "Error": _explanation(status="error"),
    }
