"""One connection's worth of work, the same on SQLite and PostgreSQL."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from memory_manager.domain.policy import Content, Gate
from memory_manager.domain.types import Action, Kind
from memory_manager.storage import glance
from memory_manager.storage.pipeline import Line
from memory_manager.storage.prepared import Prepared, Values, prepared, sqlite_sender

P = ParamSpec("P")
T = TypeVar("T")

_BATCH = 2_000
_MOST_WAITING = 200


def batches(values: Sequence[T], size: int = _BATCH) -> Iterator[Sequence[T]]:
    """Slices small enough for one statement's bound values."""
    for start in range(0, len(values), size):
        yield values[start : start + size]


def dialect_insert(dialect: str, table: Table) -> postgresql.Insert | sqlite.Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


@cache
def _insert(dialect: str, table: Table, on_conflict: str) -> Executable:
    # Or SQLAlchemy would ask for the new row's key, and wait for it.
    statement = dialect_insert(dialect, table).inline()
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


class _Asked(Exception):
    """Ends a read once its query is in the line."""


@dataclass(eq=False)
class _Answer:
    statement: Executable
    values: Values
    rows: Sequence[Any] | None = None

    def receive(self, rows: Sequence[Any]) -> None:
        self.rows = rows


@lru_cache(maxsize=200)
def _tables(statement: Executable) -> frozenset[str]:
    return frozenset(re.findall(r"\bmm_\w+", str(statement)))


class Transaction:
    """From `Database.reading()` each statement sees the latest commit; from `writing()` all are one."""

    gate: Gate | None = None
    """The host's policy, which whatever stores text must ask first."""
    changed: list[Changed] | None = None
    """What the host is told after the commit. None if it does not listen."""
    actor: Actor | None = None

    def __init__(
        self,
        connection: Connection,
        *,
        may_glance: bool = False,
        writes: bool = False,
        after: "Transaction | None" = None,
    ) -> None:
        """`after` is a read that has the same connection."""
        self.connection = connection
        self.dialect = connection.dialect.name
        self._line: Line | None = None
        if self.dialect == "sqlite":
            self._send = sqlite_sender(connection)
        else:
            self._line = Line(connection, used=after is not None and after.has_sent)
        self._answers: list[_Answer] = glance.once(connection.engine, list) if may_glance else []
        self._may_glance = may_glance
        self._writes = writes
        self._looking_ahead = False
        self.revisions: dict[str, int] = {}
        self.told: set[str] = set()
        """The partitions whose panels will hear of this write."""

    def refusal(self, content: Content) -> str | None:
        return self.gate.refusal(content) if self.gate else None

    @property
    def has_sent(self) -> bool:
        return self._line is not None and self._line.used

    def execute(
        self, statement: Executable, values: Values | Sequence[Values] | None = None
    ) -> CursorResult[Any]:
        """Through SQLAlchemy, and so in a round trip of its own."""
        self._outdate_answers(statement)
        self.flush()
        return self._reconnecting(partial(self.connection.execute, statement, values))

    def _outdate_answers(self, statement: Executable) -> None:
        if self._answers and not statement.is_select:
            written = getattr(statement, "table", None)
            self._answers[:] = [
                one
                for one in self._answers
                if written is not None and written.name not in _tables(one.statement)
            ]

    def _reconnecting(self, call: Callable[[], T]) -> T:
        """The first round trip does the work of a ping. It commits nothing, so it is safe to repeat."""
        if self._line is None or self._line.used:
            return call()
        waiting, self._line.used = self._line.waiting, True
        try:
            return call()
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        self.connection.rollback()
        self._line.waiting = waiting
        return call()

    def command(self, sql: str, *values: object) -> None:
        """A statement that returns nothing. On PostgreSQL it waits for the next query."""
        self._answers.clear()
        if self._line:
            self._line.add(sql, [values])
        else:
            self._send(sql, [values])

    def flush(self) -> None:
        """Send what is waiting, and so take the locks that were asked for."""
        if self._line and self._line.waiting:
            self._reconnecting(self._line.send)

    def commit(self) -> None:
        if not self.has_sent:
            self.flush()
        self.command("COMMIT")
        self.flush()

    def roll_back(self) -> None:
        if self._line:
            self._line.waiting.clear()
        self.connection.exec_driver_sql("ROLLBACK")

    def ahead(self, read: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Send the first unanswered query of `read` with whatever goes next, so that it need not wait later.

        The answer serves until a lock or a write to one of its tables, and outside a write only once. `read`
        must do nothing but read, with a statement that is built once. SQLite has no round trips to save.
        """
        if self._line:
            was, self._looking_ahead = self._looking_ahead, True
            try:
                with suppress(_Asked):
                    read(*args, **kwargs)
            finally:
                self._looking_ahead = was

    def rows(self, statement: Executable, **values: Any) -> Sequence[Any]:
        if ready := self._for_reading(statement, values):
            return list(map(ready.make_row, self._fetch(statement, ready, values)))
        return self.execute(statement, values).all()

    def tuples(self, statement: Executable, **values: Any) -> Sequence[Any]:
        """Like `rows`, for reading by position alone. A boolean may come as a number."""
        if ready := self._for_reading(statement, values):
            return self._fetch(statement, ready, values)
        return self.execute(statement, values).all()

    def _for_reading(self, statement: Executable, values: Values) -> Prepared | None:
        saves_a_trip = self._line is not None and (self._looking_ahead or bool(self._line.waiting))
        ready = prepared(statement, values, self.dialect, at_once=saves_a_trip)
        if ready is None and self._looking_ahead:
            raise _Asked
        return ready

    def glanced(self, statement: Executable, **values: str | tuple[str, ...] | None) -> Sequence[Any]:
        """Like `tuples`, but the reads of one glance share the answer."""
        if not self._may_glance:
            return self.tuples(statement, **values)
        key = (self.connection.engine, statement, *values.values())
        return glance.once(key, partial(self.tuples, statement, **values))

    def _fetch(self, statement: Executable, ready: Prepared, values: Values) -> Sequence[Any]:
        if self._line is None:
            return self._send(*ready.bound([values]))
        asked = next((a for a in self._answers if a.statement is statement and a.values == values), None)
        if self._looking_ahead:
            if asked is None:
                self._answers.append(asked := _Answer(statement, values))
                self._line.add(*ready.bound([values]), asked.receive)
            if asked.rows is None:
                raise _Asked
            return asked.rows
        if asked:
            if not self._writes:
                self._answers.remove(asked)
            if asked.rows is None:
                self.flush()
            if asked.rows is not None:
                return asked.rows
        self._outdate_answers(statement)
        found: list[Any] = []
        self._line.add(*ready.bound([values]), found.extend)
        self.flush()
        return found

    def run(self, statement: Executable, rows: Sequence[Values]) -> None:
        """Run a statement that returns nothing, once for each row of values."""
        if not rows:
            return
        ready = prepared(statement, rows[0], self.dialect, at_once=self._line is not None)
        if ready is None or (ready.lists and len(rows) > 1):
            self.execute(statement, rows)
        elif self._line is None:
            self._send(*ready.bound(rows))
        else:
            self._outdate_answers(statement)
            self._line.add(*ready.bound(rows))
            if len(self._line.waiting) > _MOST_WAITING:
                self.flush()

    def returning(self, statement: Executable, rows: Sequence[Values]) -> Sequence[Any]:
        """What an insert returns for these rows of values, in any order, as `tuples` gives it."""
        ready = self._for_reading(statement, rows[0])
        if ready and (self._line is None or len(rows) == 1):
            return [row for values in rows for row in self._fetch(statement, ready, values)]
        return self.execute(statement, rows).all()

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
            self.command("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", "/".join(("mm", *name)))
