"""A caller's deadline, which shortens every wait beneath it: for a lock, a connection or the embedder."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float] = ContextVar("memory_manager_deadline", default=math.inf)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """It never puts off an outer deadline. `asyncio.to_thread` carries it into the thread."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def left(longest: float = math.inf) -> float:
    """How many seconds a wait may take, which would otherwise take `longest`."""
    return max(0.0, min(longest, _deadline.get() - time.monotonic()))
