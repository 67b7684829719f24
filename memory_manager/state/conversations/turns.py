"""From a kept turn to the row that the components draw."""

from memory_manager import Memory, PastTurn
from memory_manager.state.kit.rows import Row


def quotes_of(turn: PastTurn) -> list[Memory]:
    return [quote for quote in (turn.question, turn.answer) if quote]


def turn_row(turn: PastTurn) -> Row:
    return {
        "id": turn.response_id,
        **turn.model_dump(
            mode="json", include={"response_id", "conversation", "conversation_name", "agent", "at"}
        ),
        "question": _said(turn.question),
        "answer": _said(turn.answer),
        "actions": sorted({verb for quote in quotes_of(turn) for verb in quote.actions}),
    }


def _said(quote: Memory | None) -> Row | None:
    return None if quote is None else {"text": quote.text, "silenced": quote.silenced}
