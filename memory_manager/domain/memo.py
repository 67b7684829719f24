"""What the parts of one call work out from the same text, worked out once.

Nothing outlives the call, since erasure could not reach it.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

_kept: ContextVar[dict[tuple[object, str], Any] | None] = ContextVar("memo", default=None)


@contextmanager
def keeping() -> Iterator[None]:
    """For this thread alone. It also serves as a decorator."""
    token = _kept.set({})
    try:
        yield
    finally:
        _kept.reset(token)


def kept(function: Callable[[str], T]) -> Callable[[str], T]:
    """For a pure function of a text, whose result nobody changes. Outside `keeping` it runs every time."""

    @functools.wraps(function, updated=())
    def recalled(text: str) -> T:
        if (known := _kept.get()) is None:
            return function(text)
        if (key := (function, text)) not in known:
            known[key] = function(text)
        found: T = known[key]
        return found

    return recalled
