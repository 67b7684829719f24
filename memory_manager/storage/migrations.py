"""The schema's version, and the steps from each version to the next."""

from collections.abc import Callable

from sqlalchemy import Connection, insert, inspect, select, update

from memory_manager.domain.errors import IncompatibleStore
from memory_manager.storage import agent_tables, format_2, format_3, quote_tables  # noqa: F401  (their tables)
from memory_manager.storage.base import Row
from memory_manager.storage.tables import META

# STEPS[n] takes a database from version n + 1 to n + 2. A new database is made at the latest version.
# A step spells out its own DDL, because the table classes will have moved on by the time it runs.
STEPS: list[Callable[[Connection], None]] = [format_2.upgrade, format_3.upgrade]

_VERSION_ROW = META.c.key == "schema_version"


def latest_version() -> int:
    return len(STEPS) + 1


def stored_version(connection: Connection) -> int:
    """0 for a database that may become a store. Raises for one that must be left alone."""
    names = inspect(connection).get_table_names()
    if META.name not in names:
        # PostgreSQL may be shared with the host; a SQLite file may not.
        if names and connection.dialect.name == "sqlite":
            raise IncompatibleStore(
                "This SQLite file belongs to another program. Give the memory store a file of its own."
            )
        return 0
    value = connection.execute(select(META.c.value).where(_VERSION_ROW)).scalar()
    if not str(value).isdecimal() or int(str(value)) < 1:
        raise IncompatibleStore("This database has no schema version, so it is not a memory store.")
    version = int(str(value))
    if version > latest_version():
        raise IncompatibleStore(
            f"This store was written by a newer release (format {version}; this release reads up to "
            f"{latest_version()}). Upgrade reflex-memory-manager to open it."
        )
    return version


def upgrade(connection: Connection) -> None:
    """Runs in one transaction under the write lock, where another worker may have got there first."""
    version = stored_version(connection)
    if version == 0:
        Row.metadata.create_all(connection, checkfirst=False)
        connection.execute(insert(META).values(key="schema_version", value=str(latest_version())))
        return
    for step in STEPS[version - 1 :]:
        step(connection)
    connection.execute(update(META).where(_VERSION_ROW).values(value=str(latest_version())))
