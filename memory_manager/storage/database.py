"""Connections, transactions and locks."""

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from memory_manager.domain.errors import IncompatibleStore, StoreUnavailable
from memory_manager.storage import engines, migrations
from memory_manager.storage.transaction import Transaction

_LOCKED = "The database is locked by another writer."


class Database:
    """Safe to share between threads, and to inherit through a fork."""

    def __init__(self, location: object, timeout: float) -> None:
        place = engines.locate(location)
        self._timeout = timeout
        self._closed = False
        if isinstance(place, Path):
            self.path: Path | None = place
            self._engine = engines.sqlite_engine(place, timeout)
        else:
            self.path = None
            self._engine = engines.postgresql_engine(place, timeout)
        self._make_locks()
        _OPEN.add(self)
        try:
            self._prepare()
        finally:
            self._engine.dispose()

    def close(self) -> None:
        self._closed = True
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self._connect() as connection:
            yield Transaction(connection)

    @contextmanager
    def snapshot(self) -> Iterator[Transaction]:
        """Reads that all see the same moment."""
        begin = "BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        with self._connect() as connection, _transaction(connection, begin):
            yield Transaction(connection)

    @contextmanager
    def writing(self, *, alone: bool = False) -> Iterator[Transaction]:
        """One durable transaction. On PostgreSQL it runs beside other writers unless it is `alone`."""
        begin = "BEGIN IMMEDIATE" if self.path else "BEGIN ISOLATION LEVEL READ COMMITTED"
        with self._only_writer(), self._connect() as connection, _transaction(connection, begin):
            if not self.path:
                lock = "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared"
                connection.exec_driver_sql(f"SELECT {lock}(hashtextextended('mm', 0))")
            yield Transaction(connection)

    def scrub(self) -> None:
        """Rewrite a SQLite file so that nothing deleted is left in it or in its log.

        `secure_delete` alone is not enough: rebalancing a page can leave stale copies of its rows behind.
        """
        if not self.path:
            return
        with self._only_writer(), self._connect() as connection:
            connection.exec_driver_sql("VACUUM")
            # An open reader blocks the checkpoint without raising.
            if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]:
                raise StoreUnavailable("Another connection is still reading the database.")

    def _prepare(self) -> None:
        with self._connect() as connection:
            current = migrations.is_current(connection)
        if current:
            return
        with self._only_writer(), self._connect() as connection:
            if self.path:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            with _transaction(connection, "BEGIN IMMEDIATE" if self.path else "BEGIN"):
                if not self.path:
                    connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtextextended('mm', 0))")
                migrations.upgrade(connection)

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            # PostgreSQL's later lines can quote a row, so the cause is cut short and not chained.
            cause = str(error.orig).partition("\n")[0]
            if "not a database" in cause:
                raise IncompatibleStore(
                    f"{self.path} is not a memory store: it is not a SQLite file."
                ) from None
            raise StoreUnavailable(f"The database cannot be used: {cause}.") from None
        except PoolTimeout:
            raise StoreUnavailable("Every connection to the database is busy.") from None

    def _make_locks(self) -> None:
        self._thread_lock = threading.Lock()
        self._file_lock = filelock.FileLock(f"{self.path}-lock", thread_local=False) if self.path else None

    @contextmanager
    def _only_writer(self) -> Iterator[None]:
        """Hold other writers off until the checkpoint that may follow a commit is over.

        SQLite before 3.51.3 can corrupt a WAL database when one connection checkpoints as another writes,
        and its own write lock is already released by then.
        """
        if self._file_lock is None:
            yield
            return
        if not self._thread_lock.acquire(timeout=self._timeout):
            raise StoreUnavailable(_LOCKED)
        try:
            try:
                self._file_lock.acquire(timeout=self._timeout, poll_interval=0.002)
            except filelock.Timeout:
                raise StoreUnavailable(_LOCKED) from None
            except OSError as error:
                raise StoreUnavailable(f"The database cannot be written: {error.strerror}.") from None
            try:
                yield
            finally:
                self._file_lock.release()
        finally:
            self._thread_lock.release()


@contextmanager
def _transaction(connection: Connection, begin: str) -> Iterator[None]:
    connection.exec_driver_sql(begin)
    try:
        yield
        connection.exec_driver_sql("COMMIT")
    except BaseException:
        # A full disk or a lost connection has rolled back already.
        with suppress(SQLAlchemyError):
            connection.exec_driver_sql("ROLLBACK")
        raise


_OPEN: weakref.WeakSet[Database] = weakref.WeakSet()


def _before_fork() -> None:
    for database in list(_OPEN):
        database._engine.dispose()


def _in_forked_child() -> None:
    for database in list(_OPEN):
        database._engine.dispose(close=False)
        database._make_locks()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_forked_child)
