"""Several reads in a row that need the same thing, such as who is asking, and look it up once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_seen: ContextVar[dict[Hashable, Any] | None] = ContextVar("glance", default=None)


@contextmanager
def glancing() -> Iterator[None]:
    """For this thread alone. Any write that it makes starts the glance afresh."""
    token = _seen.set({})
    try:
        yield
    finally:
        _seen.reset(token)


def once(key: Hashable, work_out: Callable[[], T]) -> T:
    """Outside a glance, every time."""
    seen = _seen.get()
    if seen is None:
        return work_out()
    if key not in seen:
        seen[key] = work_out()
    found: T = seen[key]
    return found


def forget() -> None:
    if seen := _seen.get():
        seen.clear()
