"""One writer at a time on a SQLite file, across threads and processes, with turns for all.

SQLite's own write lock will not do. Its waiters poll, so a busy process can keep it from them for ever. And
it is released before the checkpoint that follows a commit, which before SQLite 3.51.3 can corrupt a WAL
database if another connection writes at that instant.
"""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from memory_manager.domain import patience
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.storage.failures import Locked

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0002, 0.01


class WriterLock:
    """Each lock has a queue lock in front. A waiter holds that, so the last writer cannot go again first."""

    def __init__(self, database: Path, timeout: float) -> None:
        self._database = database
        self._timeout = timeout
        self._queue_path, self._lock_path = f"{database}-queue", f"{database}-lock"
        self._descriptors: list[int] = []
        """Only the thread that holds the thread lock has any."""
        self.start_afresh()

    def start_afresh(self) -> None:
        """In a forked child, whose copy of a descriptor would keep a dead parent's lock."""
        while self._descriptors:
            os.close(self._descriptors.pop())
        self._threads_queue, self._thread_lock = threading.Lock(), threading.Lock()

    def __enter__(self) -> None:
        deadline = time.monotonic() + patience.left(self._timeout)
        _acquire(self._threads_queue, deadline)
        try:
            _acquire(self._thread_lock, deadline)
        finally:
            self._threads_queue.release()
        try:
            self._lock_file(self._queue_path, deadline)
            try:
                self._lock_file(self._lock_path, deadline)
            finally:
                self._unlock_file(0)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        try:
            while self._descriptors:
                self._unlock_file(-1)
        finally:
            self._thread_lock.release()

    def _lock_file(self, path: str, deadline: float) -> None:
        self._descriptors.append(self._open(path))
        _wait_for(self._descriptors[-1], deadline)

    def _unlock_file(self, place: int) -> None:
        descriptor = self._descriptors[place]
        try:
            # After a failed wait there is no lock to undo, and closing lets go in any case.
            with suppress(OSError):
                unlock_descriptor(descriptor)
        finally:
            del self._descriptors[place]
            os.close(descriptor)

    def _open(self, path: str) -> int:
        try:
            with suppress(FileNotFoundError):
                return os.open(path, os.O_RDONLY)
            like = self._database.stat()
            descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o600)
        except OSError as error:
            raise StoreUnavailable(f"The database cannot be written: {error.strerror} ({path}).") from None
        # As SQLite does for its own files, so that a command run as root does not lock the app's user out.
        with suppress(OSError, AttributeError):
            os.fchmod(descriptor, like.st_mode & 0o666)
            os.fchown(descriptor, like.st_uid, like.st_gid)
        return descriptor


def _acquire(lock: threading.Lock, deadline: float) -> None:
    if not lock.acquire(timeout=max(0, deadline - time.monotonic())):
        raise Locked


def _wait_for(descriptor: int, deadline: float) -> None:
    started = time.monotonic()
    try:
        while not lock_descriptor(descriptor, blocking=False):
            if (now := time.monotonic()) >= deadline:
                raise Locked
            # A writer that has waited long must not poll much less often than a newcomer.
            time.sleep(min(_SHORTEST_PAUSE + (now - started) / 100, _LONGEST_PAUSE))
    except OSError as error:
        raise StoreUnavailable(f"The database cannot be locked: {error.strerror}.") from None
