"""One connection's worth of work, the same on SQLite and PostgreSQL."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite

from memory_manager.domain.policy import Content, Gate
from memory_manager.domain.types import Action, Kind
from memory_manager.storage.prepared import Prepared, prepared, sender

T = TypeVar("T")

_BATCH = 2_000


def batches(values: Sequence[T], size: int = _BATCH) -> Iterator[Sequence[T]]:
    """Slices small enough for one statement's bound values."""
    for start in range(0, len(values), size):
        yield values[start : start + size]


def dialect_insert(dialect: str, table: Table) -> postgresql.Insert | sqlite.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _insert(dialect: str, table: Table, on_conflict: str) -> Executable:
    statement = dialect_insert(dialect, table)
    if on_conflict == "ignore":
        return statement.on_conflict_do_nothing()
    if on_conflict == "replace":
        return statement.on_conflict_do_update(
            index_elements=list(table.primary_key),
            set_={
                column.name: statement.excluded[column.name] for column in table.c if not column.primary_key
            },
        )
    return statement


class Actor(NamedTuple):
    """Who is making a change, and when. No user means the store itself."""

    at: int
    user: str | None = None
    agent: str | None = None


class Changed(NamedTuple):
    action: Action
    id: str
    kind: Kind
    owner: str
    workspace: str
    actor: Actor | None = None
    """None for the transaction's own."""


class Transaction:
    """From `Database.reading()` each statement sees the latest commit; from `writing()` all are one."""

    gate: Gate | None = None
    """The host's policy, which whatever stores text must ask first."""
    changed: list[Changed] | None = None
    """What the host is told after the commit. None if it does not listen."""
    actor: Actor | None = None

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._send = sender(connection)
        self.dialect = connection.dialect.name
        self.revisions: dict[str, int] = {}

    def refusal(self, content: Content) -> str | None:
        return self.gate.refusal(content) if self.gate else None

    def execute(
        self, statement: Executable, values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None
    ) -> CursorResult[Any]:
        return self.connection.execute(statement, values)

    def command(self, sql: str) -> None:
        self._send(sql, [()])

    def rows(self, statement: Executable, **values: Any) -> Sequence[Any]:
        if ready := self._prepared(statement, values):
            return list(map(ready.make_row, ready.run(self._send, [values])))
        return self.connection.execute(statement, values).all()

    def tuples(self, statement: Executable, **values: Any) -> Sequence[Any]:
        """Like `rows`, for reading by position alone. A boolean may come as a number."""
        if ready := self._prepared(statement, values):
            return ready.run(self._send, [values])
        return self.connection.execute(statement, values).all()

    def run(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        """Run a statement that returns nothing, once for each row of values."""
        if not rows:
            return
        ready = self._prepared(statement, rows[0])
        if ready and (len(rows) == 1 or not ready.lists):
            ready.run(self._send, rows)
        else:
            self.connection.execute(statement, rows)

    def returning(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> Sequence[Any]:
        """What an insert returns for these rows of values, in any order, as `tuples` gives it."""
        if ready := self._prepared(statement, rows[0]):
            return [row for values in rows for row in ready.run(self._send, [values])]
        return self.connection.execute(statement, rows).all()

    def _prepared(self, statement: Executable, values: Mapping[str, Any]) -> Prepared | None:
        return prepared(statement, values) if self.dialect == "sqlite" else None

    def insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        self._put(table, rows, "fail")

    def insert_missing(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        self._put(table, rows, "ignore")

    def replace(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        self._put(table, rows, "replace")

    def _put(self, table: Table, rows: Sequence[Mapping[str, Any]], on_conflict: str) -> None:
        self.run(_insert(self.dialect, table, on_conflict), rows)

    def lock(self, *name: str) -> None:
        """Wait for other writers that took this lock. SQLite has one writer anyway."""
        if self.dialect == "postgresql":
            self.connection.exec_driver_sql(
                "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", ("/".join(("mm", *name)),)
            )
