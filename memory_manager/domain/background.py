"""Waiting for a coroutine from a thread, on an event loop of our own."""

import asyncio
import functools
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


@functools.cache
def _loop_of_process(pid: int) -> asyncio.AbstractEventLoop:
    """An HTTP client must stay on one event loop, and it must not be the host's."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="memory-manager-models", daemon=True).start()
    return loop


def wait_for(work: Coroutine[Any, Any, T], timeout: float) -> T:
    with _starting:
        loop = _loop_of_process(os.getpid())
    running = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        return running.result(timeout)
    finally:
        running.cancel()
