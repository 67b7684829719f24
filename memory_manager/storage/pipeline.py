"""Statements that wait to go to PostgreSQL with the next one whose answer is needed, in one round trip.

This works beneath SQLAlchemy, which still compiles each statement and explains each failure.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, Engine, event

from memory_manager.domain import interrupts

_OPTION = "mm_line"

Receive = Callable[[Sequence[Any]], None]


class _Waiting(NamedTuple):
    send: Callable[..., None]
    arguments: tuple[Any, ...]
    receive: Receive | None


class Line:
    """What one connection has yet to send. It goes in order, and nothing runs after a failure."""

    def __init__(self) -> None:
        self.waiting: list[_Waiting] = []
        self.used = False
        """Whether anything was sent since the connection left the pool."""
        self._holding = False
        self._receive: Receive | None = None

    @staticmethod
    def of(connection: Connection) -> "Line | None":
        if connection.dialect.name != "postgresql":
            return None
        line: Line | None = connection.get_execution_options().get(_OPTION)
        if line is None:
            connection.execution_options(**{_OPTION: (line := Line())})
        return line

    @contextmanager
    def holding(self, receive: Receive | None = None) -> Iterator[None]:
        """What is executed meanwhile only joins the line. Once it is sent, `receive` gets its rows."""
        self._holding, self._receive = True, receive
        try:
            yield
        finally:
            self._holding, self._receive = False, None

    def carry(self, send: Callable[..., None], cursor: Any, arguments: tuple[Any, ...]) -> None:
        if self._holding:
            self.waiting.append(_Waiting(send, arguments, self._receive))
            return
        waiting, self.waiting, self.used = self.waiting, [], True
        if not waiting:
            send(cursor, *arguments)
            return
        cursors = [cursor.connection.cursor() for _ in waiting]
        _send_together([*waiting, _Waiting(send, arguments, None)], [*cursors, cursor])
        for statement, own in zip(waiting, cursors, strict=True):
            if statement.receive:
                statement.receive(own.fetchall())


def _send_together(statements: Sequence[_Waiting], cursors: Sequence[Any]) -> None:
    from psycopg.errors import Error, PipelineAborted

    failures: list[BaseException] = []
    earlier = sys.exception()
    try:
        with cursors[0].connection.pipeline():
            # Caught in here, or psycopg would log the aborted statements that follow it.
            try:
                for statement, cursor in zip(statements, cursors, strict=True):
                    statement.send(cursor, *statement.arguments)
            except Error as error:
                failures.append(error)
    except PipelineAborted as error:
        failures.append(error.__context__ if isinstance(error.__context__, Error) else error)
    except Error as error:
        failures.append(error)
    if failures:
        # Seeing the interrupt, SQLAlchemy drops the connection, which may still be in pipeline mode.
        raise interrupts.beneath(failures[-1], earlier) or failures[0]


def install(engine: Engine) -> None:
    def execute(way: str, cursor: Any, *arguments: Any) -> bool:
        context = arguments[-1]
        line = context and context.execution_options.get(_OPTION)
        if line:
            line.carry(getattr(engine.dialect, way), cursor, arguments)
        return bool(line)

    for way in ("do_execute", "do_executemany", "do_execute_no_params"):
        event.listen(engine, way, partial(execute, way))
