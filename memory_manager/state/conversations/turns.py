"""From a kept turn to the row that the components draw."""

import re

from memory_manager import Memory, PastTurn
from memory_manager.state.kit.rows import Row

_QUOTING = re.compile(
    r"^From our earlier conversations:\n((?:(?:You|I) said, [^\n:]+: “.*?”$\n?)+)", re.MULTILINE | re.DOTALL
)


def quotes_of(turn: PastTurn) -> list[Memory]:
    return [quote for quote in (turn.question, turn.answer) if quote]


def turn_row(turn: PastTurn, *, preview: bool = False) -> Row:
    return {
        "id": turn.response_id,
        **turn.model_dump(
            mode="json", include={"response_id", "conversation", "conversation_name", "agent", "at"}
        ),
        "question": _said(turn.question),
        "answer": _said(turn.answer, preview=preview),
        "actions": sorted({verb for quote in quotes_of(turn) for verb in quote.actions}),
    }


def _said(quote: Memory | None, *, preview: bool = False) -> Row | None:
    if quote is None:
        return None
    return {"text": _previewed(quote.text) if preview else quote.text, "silenced": quote.silenced}


def _previewed(reply: str) -> str:
    """Without a plain reply's quoting of turns that are in the same list, unless that is all it says."""
    return _QUOTING.sub("", reply).strip() or _QUOTING.sub(r"\1", reply)
