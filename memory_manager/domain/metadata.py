"""The host's own data on a memory: a small JSON object, which is stored as text."""

import json
from collections.abc import Mapping
from typing import Any

from memory_manager.domain.errors import InvalidInput

MAX_BYTES = 8_192
MAX_DEPTH = 32


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def read(stored: str | None) -> dict[str, Any]:
    return json.loads(stored) if stored else {}


def checked(value: object, what: str = "metadata") -> str | None:
    """As it is stored, which is None if it is empty."""
    if value is None:
        return None
    if not isinstance(value, Mapping):
        raise InvalidInput(f"{what} must be a dict, not {type(value).__name__}.")
    _check_shape(whole := dict(value), what)
    try:
        size = len((stored := to_json(whole)).encode())
    except UnicodeEncodeError:
        raise InvalidInput(f"{what} is not valid Unicode: it contains a lone surrogate.") from None
    except ValueError:
        raise InvalidInput(f"{what} holds a number that JSON cannot, such as NaN or infinity.") from None
    if size > MAX_BYTES:
        raise InvalidInput(f"{what} is too large: {size:,} bytes as JSON, and the limit is {MAX_BYTES:,}.")
    return stored if whole else None


def joined(older: str | None, newer: str | None) -> str | None:
    """Every key of both, with the newer's value. Raises if that is past the limit."""
    if not older or not newer:
        return older or newer
    return checked(read(older) | read(newer), "metadata, with that of the memory which it repeats,")


def matches(stored: str, where: Mapping[str, Any]) -> bool:
    held = read(stored)
    return all(key in held and _same(held[key], value) for key, value in where.items())


def _same(first: Any, second: Any) -> bool:
    """As in JSON, where 1 is 1.0 and is not true."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_same(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_same, first, second))
    return bool(first == second) and isinstance(first, bool) == isinstance(second, bool)


def _check_shape(whole: dict[Any, Any], what: str) -> None:
    """`json` would turn a key into a string without a word."""
    waiting: list[tuple[object, int]] = [(whole, 1)]
    for value, depth in waiting:
        if isinstance(value, dict | list | tuple):
            if depth > MAX_DEPTH:
                raise InvalidInput(f"{what} is nested more than {MAX_DEPTH} deep.")
            if len(waiting) + len(value) > MAX_BYTES:
                raise InvalidInput(f"{what} is too large: the limit is {MAX_BYTES:,} bytes as JSON.")
            if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
                raise InvalidInput(f"The keys of {what} must be strings.")
            waiting += ((part, depth + 1) for part in (value.values() if isinstance(value, dict) else value))
        elif value is not None and not isinstance(value, str | int | float):
            raise InvalidInput(f"{what} can hold only JSON values, not {type(value).__name__}.")
