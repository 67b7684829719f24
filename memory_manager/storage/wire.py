"""One round trip to PostgreSQL: any number of statements, through libpq's pipeline mode.

psycopg still converts values and waits on the socket. Its cursors cost several times what a statement by key
costs the server, so they are left out.
"""

import secrets
from collections.abc import Generator, Iterable, Sequence
from typing import Any, NamedTuple

from psycopg import Connection, Error, OperationalError, postgres
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult
from psycopg.waiting import Ready, Wait

_BIGINT = postgres.types["int8"].oid
# psycopg types a number by its size, and each mix of types would be prepared apart.
_WIDENED = {postgres.types[name].oid: _BIGINT for name in ("int2", "int4")}
_MOST_KNOWN = 500
_LONGEST_ARRAY = 64
"""A plan that is made for any array assumes a short one."""
_REPLAN_AFTER = 5_000
"""Statements. A plan for a small table does not suit it once it has grown, and ANALYZE may come late."""
_SENT_TOGETHER = 200

_Shape = tuple[str, tuple[int, ...]]
_Waits = Generator[Wait, Ready | int, None]


class Query(NamedTuple):
    sql: str
    """With $1, $2 and so on."""
    values: Sequence[Any]
    """A list is an array."""
    answered: bool = False
    """Whether anyone wants its rows."""


class Wire:
    """Lasts as long as its connection. After any exception but a `Refusal`, that must be closed."""

    def __init__(self, driver: Connection[Any], *, may_prepare: bool) -> None:
        self._driver, self._libpq = driver, driver.pgconn
        self._converter = Transformer(driver)
        self._encoding = driver.info.encoding
        self._prepares = None if may_prepare else False
        """None until it is known whether the server's end of this connection is always the same."""
        self._names: dict[_Shape, bytes | None] = {}
        """None for a statement that was seen only once."""
        self._since_planning = 0

    def exchange(self, queries: Sequence[Query]) -> list[list[Any]]:
        """The rows of each query that is `answered`. They run in order, and none runs after a failure."""
        asks_who = self._prepares is None
        if asks_who:
            queries = [*queries, Query("SELECT pg_backend_pid()", (), answered=True)]
        expected: list[Query | tuple[_Shape, bytes]] = []
        results: list[PGresult] = []
        self._driver.wait(self._talk(queries, expected, results))
        answers = self._read(expected, results)
        if asks_who:
            # A pooler makes up the number that it gives at the start.
            self._prepares = answers.pop() == [(self._libpq.backend_pid,)]
        return answers

    def _talk(self, queries: Sequence[Query], expected: list[Any], results: list[PGresult]) -> _Waits:
        libpq, preparing = self._libpq, dict[_Shape, bytes]()
        libpq.enter_pipeline_mode()
        for count, query in enumerate(queries, 1):
            self._put(query, expected, preparing)
            if count % _SENT_TOGETHER == 0:
                yield from self._flush()
        libpq.pipeline_sync()
        yield from self._flush()
        try:
            yield from self._collect(len(expected), results)
        except OperationalError as error:
            # A server that ends the session says why first.
            raise self._failure(results) or error from None
        libpq.exit_pipeline_mode()

    def _put(self, query: Query, expected: list[Any], preparing: dict[_Shape, bytes]) -> None:
        libpq, values, usual = self._libpq, list(query.values), self._prepares
        for place, value in enumerate(values):
            if type(value) is list:
                values[place], usual = _array(value), usual and len(value) <= _LONGEST_ARRAY
        dumped = self._converter.dump_sequence(values, [PyFormat.TEXT] * len(values))
        exact = self._converter.types or ()
        types = tuple(map(_WIDENED.get, exact, exact))
        shape, name = (query.sql, types), None
        if usual and shape in self._names:
            if (name := self._names[shape] or preparing.get(shape)) is None:
                name = preparing[shape] = f"mm_{secrets.token_hex(8)}".encode()
                libpq.send_prepare(name, query.sql.encode(self._encoding), types)
                expected.append((shape, name))
        elif usual and len(self._names) < _MOST_KNOWN:
            self._names[shape] = None
        self._since_planning += 1
        if name is None:
            sql = query.sql.encode(self._encoding)
            libpq.send_query_params(sql, dumped, types, result_format=Format.BINARY)
        else:
            # Not before BEGIN or ROLLBACK, which have no values and must come first.
            if values and self._since_planning > _REPLAN_AFTER:
                self._since_planning = 0
                libpq.send_query_params(b"DISCARD PLANS", None)
                expected.append(Query("DISCARD PLANS", ()))
            libpq.send_query_prepared(name, dumped, result_format=Format.BINARY)
        expected.append(query)

    def _flush(self) -> _Waits:
        """The server stops reading while its own answers are not read."""
        while self._libpq.flush():
            if (yield Wait.RW) & Ready.R:
                self._libpq.consume_input()

    def _collect(self, count: int, results: list[PGresult]) -> _Waits:
        """libpq gives None after each statement's result, and then one result for the end."""
        libpq = self._libpq
        for _ in range(2 * count + 1):
            while libpq.is_busy():
                if (yield Wait.R):
                    libpq.consume_input()
            if (result := libpq.get_result()) is not None:
                results.append(result)
        # A failure of the implicit commit has a result of its own.
        if not results or results[-1].status != ExecStatus.PIPELINE_SYNC:
            raise OperationalError("the server did not finish its answer")

    def _read(self, expected: Sequence[Any], results: Sequence[PGresult]) -> list[list[Any]]:
        answers, converter = [], self._converter
        for wanted, result in zip(expected, results, strict=False):
            if result.status == ExecStatus.FATAL_ERROR:
                raise Refusal(error_from_result(result, self._encoding))
            if not isinstance(wanted, Query):
                self._names[wanted[0]] = wanted[1]
            elif wanted.answered and result.ntuples:
                converter.set_pgresult(result)
                answers.append(converter.load_rows(0, result.ntuples, tuple))
                converter.set_pgresult(None)
            elif wanted.answered:
                answers.append([])
        return answers

    def _failure(self, results: Iterable[PGresult]) -> Error | None:
        failed = (result for result in results if result.status == ExecStatus.FATAL_ERROR)
        return next((error_from_result(result, self._encoding) for result in failed), None)


class Refusal(Exception):
    """The server failed a statement, and the connection is ready for the next."""

    def __init__(self, error: Error) -> None:
        self.error = error


def _array(items: Iterable[object]) -> str:
    """As a literal with no type, which the server reads as the statement requires."""
    return "{" + ",".join([str(item) if type(item) is int else _element(item) for item in items]) + "}"


def _element(item: object) -> str:
    return "NULL" if item is None else '"' + str(item).replace("\\", "\\\\").replace('"', '\\"') + '"'
