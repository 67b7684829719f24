"""From a path or URL to a configured SQLAlchemy engine."""

import os
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, ExceptionContext, Pool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from memory_manager.domain.errors import InvalidInput, StoreUnavailable
from memory_manager.storage import pipeline

# Transactions are begun by hand, since neither driver would emit the BEGIN that a writer needs.
# Bound values are memories, so they stay out of error messages.
_OPTIONS: dict[str, Any] = {
    "isolation_level": "AUTOCOMMIT",
    "hide_parameters": True,
    "max_overflow": -1,
    "pool_use_lifo": True,
}

_OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""

POSTGRESQL_THREADS = 10
"""How many threads of one process use PostgreSQL at once."""

# By default a machine that vanishes is noticed after two hours, and its locks are held until then.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
# Settings last for one transaction, since a pooler gives the next to another server connection.
POSTGRESQL_WRITE_SETTINGS = "SELECT " + ", ".join(
    [
        *(f"set_config('tcp_{name}', '{value}', true)" for name, value in _KEEPALIVES.items()),
        # With "off", the server acknowledges commits that a crash can still lose.
        "CASE current_setting('synchronous_commit') WHEN 'off' "
        "THEN set_config('synchronous_commit', 'local', true) END",
    ]
)


def locate(location: object) -> Path | URL:
    """A file for SQLite, a URL for PostgreSQL."""
    if isinstance(location, str) and "://" in location:
        try:
            location = make_url(location)
        except (ArgumentError, ValueError):
            raise InvalidInput("The database URL cannot be parsed.") from None
    if isinstance(location, URL):
        if location.get_backend_name() in ("postgres", "postgresql"):
            return location.set(drivername="postgresql+psycopg")
        if location.get_backend_name() != "sqlite":
            raise InvalidInput(f"The store runs on SQLite and PostgreSQL, not {location.get_backend_name()}.")
        location = location.database or ""
    if not isinstance(location, str | os.PathLike):
        raise InvalidInput(f"The database must be a path or a URL, not {type(location).__name__}.")
    name = os.fspath(location)
    if name in ("", ":memory:") or "\0" in name:
        raise InvalidInput("The store needs a file. For a throwaway store, use one in a temporary folder.")
    return Path(name).expanduser().resolve()


def unlock_pool(pool: Pool) -> None:
    """SQLAlchemy takes its queue's lock in Python code, where an interrupt can leave it with this thread."""
    mutex = pool._pool.mutex  # type: ignore[attr-defined]  # noqa: SLF001
    while mutex._is_owned():  # noqa: SLF001
        mutex.release()


def describe(place: Path | URL) -> str:
    """Without the password, which may also be in a URL's query."""
    if isinstance(place, Path):
        return str(place)
    return URL.create(
        "postgresql", host=place.host, port=place.port, database=place.database
    ).render_as_string()


def _make_folder(folder: Path) -> None:
    """A new one ignores itself in git, since `*.db` misses the -wal file. Any other is the host's."""
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text(
            "# People's memories. Made by reflex-memory-manager.\n*\n", "utf-8"
        )


def sqlite_engine(path: Path, timeout: float) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise StoreUnavailable(
            f"The store needs SQLite {needed} or later, and this Python has {found}. "
            "Use a Python with a newer SQLite, or PostgreSQL."
        )
    try:
        _make_folder(path.parent)
        if not path.exists():
            # SQLite gives the -wal and -shm files the same permissions.
            path.touch(mode=0o600)
    except OSError as error:
        raise StoreUnavailable(f"{path} cannot be created: {error.strerror}.") from None
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": timeout, "check_same_thread": False},
        pool_size=8,
        **_OPTIONS,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in (
            "foreign_keys=ON",
            "secure_delete=ON",
            "synchronous=FULL",
            # On macOS a plain fsync leaves the commit in the drive's cache. Elsewhere this does nothing.
            "fullfsync=ON",
            "checkpoint_fullfsync=ON",
            "journal_size_limit=8388608",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "handle_error")
    def keep_open(context: ExceptionContext) -> None:
        """After an interrupt SQLAlchemy would close it, which rolls nothing back while a cursor lives."""
        if not isinstance(context.original_exception, Exception):
            context.is_disconnect = False

    return engine


def postgresql_engine(url: URL, timeout: float) -> Engine:
    defaults = {
        "connect_timeout": max(2, round(timeout)),
        "client_encoding": "utf8",
        "tcp_user_timeout": 30_000,
        # psycopg would prepare statements behind a pooler too, which `wire` does not.
        "prepare_threshold": None,
        **_KEEPALIVES,
    }
    try:
        engine = create_engine(
            url,
            connect_args={name: value for name, value in defaults.items() if name not in url.query},
            pool_size=POSTGRESQL_THREADS,
            **_OPTIONS,
        )
    except ImportError:
        raise StoreUnavailable("PostgreSQL needs the `postgres` extra of reflex-memory-manager.") from None
    pipeline.install(engine)
    return engine
