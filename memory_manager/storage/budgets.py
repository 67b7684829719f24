"""How much each agent puts in a prompt, kept among the store's settings."""

import json

from sqlalchemy import select

from memory_manager.storage.tables import META
from memory_manager.storage.transaction import Transaction

_PREFIX = "budget:"
_ALL = select(META.c.key, META.c.value).where(META.c.key.like(f"{_PREFIX}%"))


def by_agent(tx: Transaction) -> dict[str, tuple[int, bool]]:
    """The characters, and whether all that it learned is loaded besides."""
    return {key.removeprefix(_PREFIX): tuple(json.loads(value)) for key, value in tx.tuples(_ALL)}


def put(tx: Transaction, agent: str, budget: tuple[int, bool]) -> None:
    tx.replace(META, [{"key": _PREFIX + agent, "value": json.dumps(budget)}])
