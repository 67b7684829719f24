"""How many threads may have a connection out at once."""

import threading

from memory_manager.domain import patience
from memory_manager.domain.errors import StoreUnavailable


class ThreadLimit:
    """Limits threads and not connections: under a pool's limit, threads that each need a second deadlock."""

    def __init__(self, limit: float, timeout: float) -> None:
        self._limit = limit
        self._timeout = timeout
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._loans: dict[int, int] = {}
        self._pauses = 0

    @property
    def any(self) -> bool:
        return bool(self._loans)

    def enter(self) -> int:
        """Returns what `leave` takes, since a generator may be finished by another thread than began it."""
        thread = threading.get_ident()
        with self._lock:
            if not (
                thread in self._loans or self._changed.wait_for(self._has_room, patience.left(self._timeout))
            ):
                raise StoreUnavailable("Every connection to the database is busy.")
            self._loans[thread] = self._loans.get(thread, 0) + 1
        return thread

    def leave(self, thread: int) -> None:
        with self._lock:
            someone_may_wait = not self._has_room()
            if left := self._loans.pop(thread) - 1:
                self._loans[thread] = left
            elif someone_may_wait:
                self._changed.notify_all()

    def pause(self) -> None:
        """Let no more threads in, and give the others until the timeout to finish."""
        with self._changed:
            self._pauses += 1
            self._changed.wait_for(lambda: self._loans.keys() <= {threading.get_ident()}, self._timeout)

    def resume(self) -> None:
        with self._changed:
            self._pauses -= 1
            self._changed.notify_all()

    def _has_room(self) -> bool:
        return not self._pauses and len(self._loans) < self._limit
