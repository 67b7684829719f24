"""The states of `past_conversations` and `past_answer`."""

from typing import Any

import reflex as rx

from memory_manager.demo.gallery.rows import days_ago, ignoring
from memory_manager_ui import TurnRow, past_answer, past_conversations

TITLE = "Past conversations"
ORDER = 40


def _turn(conversation: str, age: int, question: str, answer: str) -> TurnRow:
    return {
        "response_id": f"turn-{age}",
        "conversation": conversation.lower(),
        "conversation_name": conversation,
        "agent": "Milky",
        "at": days_ago(age),
        "question": {"text": question},
        "answer": {"text": answer},
    }


_RENEWAL = _turn("Renewal prep", 1, "What should I quote Northfield?", "I have priced it for 25 seats.")
_TURNS = [
    _RENEWAL,
    _turn("Onboarding", 12, "And who runs it?", "Dana Ortiz would be my choice."),
    _turn("Onboarding", 13, "Any ideas for onboarding?", "Try a pilot with one clinic: Project Lantern."),
]
_AWKWARD: TurnRow = {
    **_turn("Unbroken" * 12, 400, "https://example.com/" + "a1b2c3" * 30, ""),
    "answer": {"text": "<b>Bold</b> stays text", "silenced": True},
}


def _past(**props: Any) -> rx.Component:
    events = ("delete", "delete_conversation", "undo_delete", "undo_expired", "keeping_change", "load_more")
    return past_conversations(heading_level=4, **ignoring(*events), **props)


def states() -> dict[str, rx.Component]:
    deleted = {"id": "turn-0", "text": "Is the pilot still on?"}
    unkept: dict[str, Any] = {"turn": {"at": days_ago(1)}, "answer_label": "renewal prep"}
    return {
        "Kept": _past(turns=_TURNS),
        "One conversation, with more above": _past(
            turns=_TURNS[1:], conversation="onboarding", total=600, has_more=True
        ),
        "Searched, after a deletion": _past(turns=_TURNS, query="lantern", recently_deleted=deleted),
        "Turned off, with awkward text": _past(turns=[_AWKWARD], keeping=False),
        "Deleted": _past(
            turns=[_TURNS[1], {**_RENEWAL, "actions": ["erase"]}],
            deleted=True,
            **ignoring("deleted_change", "restore", "erase", "restore_conversation", "erase_conversation"),
        ),
        "No matches": _past(turns=_TURNS, query="zebra"),
        "None yet": _past(turns=[]),
        "An earlier answer": past_answer(turn=_RENEWAL),
        "An answer that was not kept": past_answer(**unkept, reason="not_kept"),
        "An answer that was deleted": past_answer(**unkept),
    }
