"""Each agent's habits and how long it keeps quotes, kept among the store's settings."""

import json

from sqlalchemy import select

from memory_manager.domain.conversations import Habits
from memory_manager.storage import meta
from memory_manager.storage.tables import META
from memory_manager.storage.transaction import Transaction

_QUOTES = "quotes:"
_QUOTE_SPANS = select(META.c.key, META.c.value).where(META.c.key.like(f"{_QUOTES}%"))


def _key(agent: str) -> str:
    return f"agent:{agent}"


def get(tx: Transaction, agent: str) -> Habits | None:
    stored = meta.value_of(tx, _key(agent))
    return None if stored is None else Habits(**json.loads(stored))


def quote_spans(tx: Transaction) -> dict[str, int]:
    """By agent, for those that keep past conversations."""
    rows = tx.tuples(_QUOTE_SPANS)
    return {key.removeprefix(_QUOTES): int(value) for key, value in rows if int(value)}


def put_quote_span(tx: Transaction, agent: str, span: int) -> None:
    tx.replace(META, [{"key": _QUOTES + agent, "value": str(span)}])


def put(tx: Transaction, agent: str, habits: Habits) -> None:
    """Writes only a change, or every visitor's turn would wait for this one row."""
    if get(tx, agent) != habits:
        tx.replace(META, [{"key": _key(agent), "value": json.dumps(habits._asdict())}])
