"""A caller's deadline, which shortens every wait beneath it: for a lock, a connection or the embedder."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_deadline: ContextVar[float | None] = ContextVar("memory_manager_deadline", default=None)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """`asyncio.to_thread` carries it into the thread. Infinity is for work that is worth any wait."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def left(longest: float = math.inf) -> float:
    """How many seconds a wait may take, which would otherwise take `longest`."""
    deadline = _deadline.get()
    return longest if deadline is None else max(0.0, min(longest, deadline - time.monotonic()))


def in_a_request() -> bool:
    """Unless the caller has said: a script is on the main thread with no event loop, and a server is not."""
    if (deadline := _deadline.get()) is not None:
        return deadline < math.inf
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return threading.current_thread() is not threading.main_thread()
    return True


def in_background(work: Callable[[], T]) -> Future[T]:
    """For work that may be given up on. Unlike an executor's thread, this one does not hold up an exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="memory-manager-background", daemon=True).start()
    return future
