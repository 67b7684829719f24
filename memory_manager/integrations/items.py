"""How LangGraph's items lie in memories: the words are the text, and all else is metadata.

The store keeps a repeated text once, so one memory can stand for several items.
"""

import json
import operator
import uuid
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memory_manager import InvalidInput, Memories, Memory

Namespace = tuple[str, ...]

_ITEM = "langgraph:"
_SHAPE = "langgraph-value:"
_PLAIN = {"path": ["content"], "json": False, "around": {"content": None}}
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class Address(NamedTuple):
    namespace: Namespace
    key: str

    def __str__(self) -> str:
        # A label is never empty and holds no dot.
        return f"{'.'.join(self.namespace)}..{self.key}"

    def mark(self, memories: Memories) -> dict[str, Any]:
        """The metadata that finds its memory."""
        return {f"{_ITEM}{self}": _place(memories)}


class _Content(dict[str, Any]):
    """LangMem's manager reads a "kind" from every value, and a fact from the panel has none."""

    def __missing__(self, key: str) -> str:
        if key != "kind":
            raise KeyError(key)
        return "Memory"


def _place(memories: Memories) -> str:
    """An import can bring a mark to another person or workspace, where its namespace does not lead."""
    return f"{memories.workspace}/{memories.user}"


def addresses(memories: Memories, memory: Memory) -> list[Address]:
    """Those that it was put at here. None for a fact that came another way."""
    here = (name for name, place in memory.metadata.items() if place == _place(memories))
    parts = (name.removeprefix(_ITEM).partition("..") for name in here if name.startswith(_ITEM))
    return [Address(tuple(labels.split(".")), key) for labels, _, key in parts]


def addresses_under(memories: Memories, prefix: Namespace, memory: Memory) -> Iterator[Address]:
    """A fact that came another way is keyed by its id, with the dashes that LangMem's tools add."""
    put_at = addresses(memories, memory) or [Address(prefix, str(uuid.UUID(memory.id)))]
    return (address for address in put_at if address.namespace[: len(prefix)] == prefix)


def split(memories: Memories, address: Address, value: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The text and the metadata. The text is under "content" or the only field, however deep."""
    path: list[str] = []
    words: Any = dict(value)
    while isinstance(words, dict) and ("content" in words or len(words) == 1):
        path.append("content" if "content" in words else next(iter(words)))
        words = words[path[-1]]
    if words is None:
        raise InvalidInput("That value holds nothing to remember.")
    try:
        text = words if isinstance(words, str) else json.dumps(words, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError):
        raise InvalidInput("A value can hold only what JSON can.") from None
    shape = {"path": path, "json": not isinstance(words, str), "around": _with(value, path, None)}
    return text, address.mark(memories) | ({} if shape == _PLAIN else {f"{_SHAPE}{address}": shape})


def value_at(address: Address, memory: Memory) -> dict[str, Any]:
    """With the text as it is now. JSON that the person has reworded comes back as their words."""
    shape = memory.metadata.get(f"{_SHAPE}{address}", _PLAIN)
    try:
        words = json.loads(memory.text) if shape["json"] else memory.text
    except (ValueError, RecursionError):
        words = memory.text
    value = _with(shape["around"], shape["path"], words)
    return _Content(value if isinstance(value, dict) else {"content": memory.text})


def without(address: Address, memory: Memory) -> dict[str, Any]:
    """Its metadata, less that of one item."""
    ours = (f"{_ITEM}{address}", f"{_SHAPE}{address}")
    return {name: value for name, value in memory.metadata.items() if name not in ours}


def matches(value: Any, wanted: Any) -> bool:
    """LangGraph's filters: nested equality, and its six operators."""
    if isinstance(wanted, dict):
        return all(_holds(value, name, operand) for name, operand in wanted.items())
    return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))


def _holds(value: Any, name: str, operand: Any) -> bool:
    if not name.startswith("$"):
        return isinstance(value, dict) and matches(value.get(name), operand)
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERS:
        raise InvalidInput(f"A filter's operators are $eq, $ne, {', '.join(_ORDERS)}.")
    try:
        return bool(_ORDERS[name](value, operand))
    except TypeError:
        return False


def _with(value: Any, path: list[str], words: Any) -> Any:
    return {**value, path[0]: _with(value[path[0]], path[1:], words)} if path else words
