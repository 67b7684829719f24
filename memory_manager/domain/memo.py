"""What the parts of one call work out, worked out once.

Nothing outlives the call, since erasure could not reach it.
"""

import functools
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self, name: str) -> None:
        self._known: ContextVar[dict[Hashable, Any] | None] = ContextVar(name, default=None)

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """For this thread alone. It also serves as a decorator."""
        token = self._known.set({})
        try:
            yield
        finally:
            self._known.reset(token)

    def once(self, key: Hashable, work_out: Callable[..., T], *arguments: Any) -> T:
        """Outside `keeping`, every time."""
        if (known := self._known.get()) is None:
            return work_out(*arguments)
        if key not in known:
            known[key] = work_out(*arguments)
        found: T = known[key]
        return found

    def forget(self) -> None:
        if known := self._known.get():
            known.clear()


_of_texts = Memo("texts")
keeping = _of_texts.keeping


def kept(function: Callable[[str], T]) -> Callable[[str], T]:
    """For a pure function of a text, whose result nobody changes. Outside `keeping` it runs every time."""

    @functools.wraps(function, updated=())
    def recalled(text: str) -> T:
        return _of_texts.once((function, text), function, text)

    return recalled
