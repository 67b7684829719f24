"""Statements that wait to go to PostgreSQL with the next one whose answer is needed, in one round trip."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from memory_manager.domain import interrupts
from memory_manager.storage.prepared import is_listened_to

if TYPE_CHECKING:
    from memory_manager.storage.wire import Wire

_ONLY_TELLING = "mm_only_telling"
_STATEMENT_IS_LOST = ("26000", "0A000")
"""There is no such prepared statement, or its table has changed beneath it."""
_forgetful: WeakSet[Engine] = WeakSet()
"""Those that lost one, as behind a pooler that passes for the server itself. They prepare no more."""

Receive = Callable[[Sequence[Any]], None]


class Line:
    """What one connection has yet to send. It goes in order, and nothing runs after a failure."""

    def __init__(self, connection: Connection, *, used: bool) -> None:
        self._connection = connection
        self._heard = is_listened_to(connection)
        self.waiting: list[tuple[str, Sequence[Any], Receive | None]] = []
        self.used = used
        """Whether anything was sent since the connection left the pool."""

    def add(self, sql: str, rows: Sequence[Sequence[Any]], receive: Receive | None = None) -> None:
        """To run once for each row of values. Once it is sent, `receive` gets what it found."""
        if self._heard:
            bound = list(map(tuple, rows)) if any(rows) else None
            self._connection.exec_driver_sql(sql, bound, {_ONLY_TELLING: True})
        self.waiting += [(sql, values, receive) for values in rows]

    def send(self) -> None:
        """Fails as SQLAlchemy would have."""
        from psycopg import Error, OperationalError

        from memory_manager.storage import wire

        waiting, self.waiting = self.waiting, []
        queries = [wire.Query(sql, values, receive is not None) for sql, values, receive in waiting]
        own, earlier = self._wire(), sys.exception()
        try:
            answers = own.exchange(queries)
        except wire.Refusal as refusal:
            if forgotten := refusal.error.sqlstate in _STATEMENT_IS_LOST:
                _forgetful.add(self._connection.engine)
                self._hang_up()
            raise self._wrapped(refusal.error, lost=forgotten) from None
        except BaseException as error:
            self._hang_up()
            if interrupt := interrupts.beneath(error, earlier):
                raise interrupt from None
            if isinstance(error, Error):
                raise self._wrapped(error, lost=isinstance(error, OperationalError)) from None
            raise
        for receive, rows in zip([one[2] for one in waiting if one[2]], answers, strict=True):
            receive(rows)

    def _wire(self) -> "Wire":
        pooled = self._connection.connection
        if (own := pooled.info.get(Line)) is None:
            from memory_manager.storage.wire import Wire

            driver: Any = pooled.driver_connection
            own = pooled.info[Line] = Wire(driver, may_prepare=self._connection.engine not in _forgetful)
        found: Wire = own
        return found

    def _hang_up(self) -> None:
        connection = self._connection
        driver: Any = connection.connection.driver_connection
        lost = bool(driver.closed)
        driver.close()
        # Or SQLAlchemy would connect again unasked, and run the rest of a write outside its transaction.
        if not connection.in_transaction():
            connection.begin()
        if lost:
            # Finding that out for itself, SQLAlchemy retires the pool's other connections too.
            with suppress(SQLAlchemyError):
                connection.exec_driver_sql("SELECT 1")
        connection.invalidate()

    def _wrapped(self, error: Exception, *, lost: bool) -> Exception:
        base = self._connection.dialect.loaded_dbapi.Error
        return DBAPIError.instance(None, None, error, base, hide_parameters=True, connection_invalidated=lost)


def install(engine: Engine) -> None:
    """Whoever listens to the engine hears of a statement as it joins a line, and SQLAlchemy sends nothing."""

    def is_done(*arguments: Any) -> bool:
        context = arguments[-1]
        return bool(context and context.execution_options.get(_ONLY_TELLING))

    for way in ("do_execute", "do_executemany", "do_execute_no_params"):
        event.listen(engine, way, is_done)
