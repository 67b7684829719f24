"""Connections and transactions."""

import math
import os
import sys
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from memory_manager.domain import interrupts, patience
from memory_manager.domain.errors import NotFound, StoreUnavailable
from memory_manager.storage import engines, failures, glance, locks, migrations
from memory_manager.storage.thread_limit import ThreadLimit
from memory_manager.storage.transaction import Transaction, batches
from memory_manager.storage.writer_lock import WriterLock

T = TypeVar("T")

_CHECKPOINT_TRY_SECONDS = 0.1
_BRIEF_SECONDS = 0.5


class Database:
    """Safe to share between threads, and to inherit through a fork."""

    def __init__(self, location: object, timeout: float, *, create: bool) -> None:
        place = engines.locate(location)
        self._timeout = timeout
        self._closed = False
        self.after_commit: Callable[[Transaction], None] | None = None
        self._inode: int | None = None
        self.path = place if isinstance(place, Path) else None
        self._file_name = str(self.path or "")
        self._writer_lock = WriterLock(self.path, timeout) if self.path else None
        self._threads = self._new_thread_limit()
        missing = NotFound(f"There is no memory store at {engines.describe(place)}.")
        if isinstance(place, Path):
            if not create and not os.path.isfile(place):
                raise missing
            self._engine = engines.sqlite_engine(place, timeout)
        else:
            self._engine = engines.postgresql_engine(place, timeout)
        self._was_read_only = self.path is not None and not os.access(self.path, os.W_OK)
        weakref.finalize(self, _retire_pool, self._engine).atexit = False
        with _forking:
            _databases.add(self)
        try:
            self._prepare(None if create else missing)
        finally:
            _retire_pool(self._engine)
        self._inode = self._inode_now()

    def close(self) -> None:
        self._closed = True
        _retire_pool(self._engine)

    @contextmanager
    def reading(self, *, then_writing: bool = False) -> Iterator[Transaction]:
        if then_writing:
            self._drop_read_only_connections()
        with self._connect() as connection:
            yield Transaction(connection, may_glance=True)

    @contextmanager
    def snapshot(self) -> Iterator[Transaction]:
        """Reads that all see the same moment."""
        begin = "BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._connect() as connection, _transaction(connection, begin, commit=False) as tx:
            yield tx

    @contextmanager
    def writing(
        self,
        *,
        alone: bool = False,
        within: Transaction | None = None,
        gather: locks.Attempt | None = None,
        briefly: bool = False,
    ) -> Iterator[Transaction]:
        """One durable transaction. On PostgreSQL it runs beside other writers unless it is `alone`.

        Args:
            within: An open `reading(then_writing=True)`, whose connection it may use.
            gather: Takes its locks on PostgreSQL, if they are more than one person's and one workspace's.
            briefly: On PostgreSQL, raise `Locked` sooner than wait for someone's long write.
        """
        if within is None:
            self._drop_read_only_connections()
        with (
            nullcontext(within.connection) if within else self._connect() as connection,
            self._write(connection, locks.whole_store if alone else gather, briefly, within) as tx,
        ):
            if self.after_commit:
                tx.changed = []
            yield tx
        # With no lock held, so that the host may use the store.
        if self.after_commit and tx.changed:
            self.after_commit(tx)

    def write_apart(
        self,
        items: Iterable[T],
        locks_of: Callable[[T], locks.Locks],
        work: Callable[[Transaction, Sequence[T]], int | None],
        *,
        together: int = 200,
        briefly: bool = True,
    ) -> int:
        """Work on many people's rows, each one's in transactions of their own. Returns the sum of `work`.

        With `briefly`, the items of whoever is in a long write are left out, for the next run to find.
        """
        groups = defaultdict(list)
        for item in items:
            groups[locks.Locks() if self.path else locks_of(item)].append(item)
        total = 0
        for needed, group in groups.items():
            with self.unless_busy() if briefly else nullcontext():
                for some in batches(group, together):
                    with self.writing(briefly=briefly) as tx:
                        locks.take(tx, needed)
                        total += work(tx, some) or 0
        return total

    def unless_busy(self) -> AbstractContextManager[None]:
        """Around `writing(briefly=True)`. On SQLite there is nobody else's work to go on with."""
        return nullcontext() if self.path else suppress(failures.Locked)

    def scrub(self) -> None:
        """Rewrite a SQLite file so that nothing deleted is left in it or in its log.

        `secure_delete` alone is not enough: rebalancing a page can leave stale copies of its rows behind.
        """
        if not self.path:
            return
        with self._connect() as connection:
            with self._only_writer(), self._in_time(connection):
                connection.exec_driver_sql("VACUUM")
            deadline = time.monotonic() + patience.left(self._timeout)
            while not self._empty_the_log(connection):
                if time.monotonic() >= deadline:
                    raise StoreUnavailable("Another connection is still reading the database.")
                time.sleep(_CHECKPOINT_TRY_SECONDS)

    def _drop_read_only_connections(self) -> None:
        """A connection that was opened read-only stays so, whatever has been mended since."""
        if self._was_read_only:
            self._was_read_only = False
            _retire_pool(self._engine)

    def _empty_the_log(self, connection: Connection) -> bool:
        """One short try, because every writer waits while this waits for a reader."""
        with self._only_writer(), self._sqlite_waiting(connection, _CHECKPOINT_TRY_SECONDS):
            # An open reader blocks the checkpoint without raising.
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]

    @contextmanager
    def _sqlite_waiting(self, connection: Connection, seconds: float) -> Iterator[None]:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={seconds * 1000:.0f}")
        try:
            yield
        finally:
            with suppress(SQLAlchemyError):
                connection.exec_driver_sql(f"PRAGMA busy_timeout={self._timeout * 1000:.0f}")

    def _in_time(self, connection: Connection) -> AbstractContextManager[None]:
        """Another program takes SQLite's own lock and not ours, and SQLite does that waiting."""
        seconds = patience.left(self._timeout)
        return self._sqlite_waiting(connection, seconds) if seconds < self._timeout else nullcontext()

    @contextmanager
    def _write(
        self,
        connection: Connection,
        gather: locks.Attempt | None,
        briefly: bool = False,
        after: Transaction | None = None,
    ) -> Iterator[Transaction]:
        if self._writer_lock:
            with (
                self._writer_lock.held(),
                self._in_time(connection),
                _transaction(connection, "BEGIN IMMEDIATE") as tx,
            ):
                yield tx
            return
        seconds = patience.left(min(self._timeout, _BRIEF_SECONDS) if briefly else self._timeout)
        with _transaction(connection, "BEGIN ISOLATION LEVEL READ COMMITTED", after=after) as tx:
            tx.command(engines.POSTGRESQL_WRITE_SETTINGS)
            locks.wait_at_most(tx, seconds)
            if gather:
                locks.gather(tx, gather, seconds)
            else:
                locks.beside_others(tx)
            yield tx

    def _prepare(self, if_missing: Exception | None) -> None:
        with self._connect() as connection:
            version = migrations.stored_version(connection)
            if version == 0 and if_missing:
                raise if_missing
            # A backup made by VACUUM INTO has left WAL mode too.
            if (
                self.path
                and connection.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal"
                and (version == 0 or all(os.access(p, os.W_OK) for p in (self.path, self.path.parent)))
            ):
                with self._only_writer():
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            if version < migrations.latest_version():
                with self._write(connection, locks.whole_store) as tx:
                    tx.flush()
                    migrations.upgrade(connection)

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        if _inherited_in_use and self.path in _inherited_in_use:
            raise StoreUnavailable(
                "This process was forked in the middle of an operation on the store, so it cannot use the "
                "same SQLite file safely."
            )
        threads, engine = self._threads, self._engine
        thread = threads.enter()
        pool, earlier = engine.pool, sys.exception()
        try:
            # An open connection would go on writing to a file that nobody can open again, and a new one
            # would make an empty file in its place.
            if self._inode is not None and self._inode != self._inode_now():
                raise StoreUnavailable(f"{self.path} was deleted or replaced while the store was open.")
            with engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            if interrupt := interrupts.beneath(error, earlier):
                raise interrupt from None
            self._was_read_only |= failures.is_read_only(error.orig)
            raise failures.explain(error.orig, self.path) from None
        finally:
            try:
                # The collector may close a generator while this thread rightly holds the pool's lock.
                if not isinstance(sys.exception(), GeneratorExit | None):
                    engines.unlock_pool(pool)
                if self._closed:
                    _retire_pool(engine)
                # The connection went back to a pool that was retired meanwhile.
                if pool is not engine.pool and self.path not in _inherited_in_use:
                    pool.dispose()
            finally:
                threads.leave(thread)

    def _inode_now(self) -> int | None:
        try:
            return os.stat(self._file_name).st_ino if self._file_name else None
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreUnavailable(f"{self.path} cannot be opened: {error.strerror}.") from None

    def _only_writer(self) -> AbstractContextManager[None]:
        return self._writer_lock.held() if self._writer_lock else nullcontext()

    def _new_thread_limit(self) -> ThreadLimit:
        return ThreadLimit(math.inf if self.path else engines.POSTGRESQL_THREADS, self._timeout)

    def before_fork(self) -> None:
        """A child would get SQLite's record of the locks that this process holds, but not the locks."""
        self._threads.pause()
        _retire_pool(self._engine)

    def after_fork(self) -> None:
        self._threads.resume()

    def in_forked_child(self) -> None:
        if self.path and self._threads.any:
            _inherited_in_use.add(self.path)
        if self._writer_lock:
            self._writer_lock.start_afresh()
        self._threads = self._new_thread_limit()
        self._engine.dispose(close=False)


def _retire_pool(engine: Engine) -> None:
    """The pool is replaced before it is emptied, so whoever returns a connection to it sees that."""
    retired = engine.pool
    engine.dispose(close=False)
    retired.dispose()


@contextmanager
def _transaction(
    connection: Connection, begin: str, *, commit: bool = True, after: Transaction | None = None
) -> Iterator[Transaction]:
    tx, committed = Transaction(connection, writes=commit, after=after), False
    driver = connection.connection.driver_connection

    def abandon() -> None:
        if driver is not None and not connection.closed:
            with suppress(Exception):
                driver.rollback()
            # That fails in the middle of a pipeline, and closing lets go of the locks too.
            with suppress(Exception):
                connection.invalidate()

    if commit:
        interrupts.expect(abandon)
    try:
        tx.command(begin)
        yield tx
        if commit:
            _commit(tx)
            committed = True
    finally:
        glance.forget()
        if not committed:
            # A full disk or a lost connection has rolled back already.
            with suppress(SQLAlchemyError):
                tx.roll_back()
        interrupts.done(abandon)


def _commit(tx: Transaction) -> None:
    try:
        tx.commit()
    except DBAPIError as error:
        if not error.connection_invalidated:
            raise
        raise StoreUnavailable(
            "The connection to the database was lost during a commit, which may or may not have happened."
        ) from None


_databases: weakref.WeakSet[Database] = weakref.WeakSet()
_inherited_in_use: set[Path] = set()
_forking = threading.Lock()


def _before_fork() -> None:
    _forking.acquire()
    for database in _databases:
        database.before_fork()


def _in_parent() -> None:
    for database in _databases:
        database.after_fork()
    _forking.release()


def _in_child() -> None:
    for database in _databases:
        database.in_forked_child()
    _forking.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)
