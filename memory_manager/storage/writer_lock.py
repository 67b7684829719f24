"""One writer at a time on a SQLite file, across threads and processes, with turns for all.

SQLite's own write lock will not do. Its waiters poll, so a busy process can keep it from them for ever. And
it is released before the checkpoint that follows a commit, which before SQLite 3.51.3 can corrupt a WAL
database if another connection writes at that instant.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor

from memory_manager.domain import interrupts, patience
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.storage.failures import Locked

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0002, 0.01


class WriterLock:
    """Each lock has a queue lock in front. A waiter holds that, so the last writer cannot go again first."""

    def __init__(self, database: Path, timeout: float) -> None:
        self._database = database
        self._timeout = timeout
        self._queue_path, self._lock_path = f"{database}-queue", f"{database}-lock"
        self._files: list[FileIO] = []
        self.start_afresh()

    def start_afresh(self) -> None:
        """In a forked child, whose copy of a descriptor would keep a dead parent's lock."""
        while self._files:
            self._files.pop().close()
        # Re-entrant only so that a thread can release them without knowing whether it got them.
        self._threads_queue, self._thread_lock = threading.RLock(), threading.RLock()

    @contextmanager
    def held(self) -> Iterator[None]:
        locks, files = [self._threads_queue, self._thread_lock], list[FileIO]()

        def release() -> None:
            for file in files:
                self._unlock(file)
            for lock in locks:
                with suppress(RuntimeError):
                    lock.release()
            locks.clear()
            interrupts.done(release)

        deadline = time.monotonic() + patience.left(self._timeout)
        interrupts.expect(release)
        try:
            for lock in locks:
                if not lock.acquire(timeout=max(0, deadline - time.monotonic())):
                    raise Locked
            locks[0].release()
            del locks[0]
            for path in (self._queue_path, self._lock_path):
                files.append(FileIO(self._open(path)))
                self._files.append(files[-1])
                _wait_for(files[-1].fileno(), deadline)
            self._unlock(files[0])
            yield
        finally:
            release()

    def _unlock(self, file: FileIO) -> None:
        """Safe to repeat. After a failed wait there is no lock to undo, and closing lets go in any case."""
        if not file.closed:
            with suppress(OSError):
                unlock_descriptor(file.fileno())
            file.close()
        if file in self._files:
            self._files.remove(file)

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
