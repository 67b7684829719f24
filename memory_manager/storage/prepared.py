"""Statements that run again and again, compiled once and sent straight to SQLite's driver.

A query by key takes SQLite a few microseconds, and SQLAlchemy ten times as long to dispatch. Anything out of
the ordinary is left to SQLAlchemy, as is PostgreSQL, where the round trip costs more than either.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Boolean, Connection, Executable, Float, Integer, LargeBinary, String
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import NullType, TypeEngine
from sqlmodel import AutoString

_DIALECT = sqlite.dialect()
# The driver reads and writes these as they are, except that it gives booleans as numbers.
_NATIVE = (Integer, String, AutoString, Float, LargeBinary, Boolean, NullType)
_LONGEST_LIST = 64

Values = Mapping[str, Any]


class _Form(NamedTuple):
    """The SQL for lists of given lengths."""

    sql: str
    order: Sequence[str]
    members: Mapping[str, Sequence[str]]


class Prepared:
    def __init__(self, statement: Any, names: Sequence[str]) -> None:
        # A copy, because the cache must not keep its own key alive.
        compiled = self._compiled = statement.execution_options().compile(dialect=_DIALECT, column_keys=names)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._lists = [name for name, bind in binds.items() if bind.expanding]
        self._forms: dict[tuple[int, ...], _Form] = {}
        columns = statement.exported_columns
        self._make_row = _row_maker(columns.keys(), [column.type for column in columns])
        self.ordinary = (
            all(isinstance(item.type, _NATIVE) for item in (*binds.values(), *columns))
            and not (compiled.insert_prefetch or compiled.update_prefetch or compiled.literal_execute_params)
            and set(names).issuperset(self._lists)
        )

    def takes(self, values: Values) -> bool:
        return all(len(values[name]) <= _LONGEST_LIST for name in self._lists)

    def rows(self, connection: Connection, values: Values) -> list[Any]:
        return list(map(self._make_row, self.tuples(connection, values)))

    def tuples(self, connection: Connection, values: Values) -> Sequence[Any]:
        sql, bound = self._bind(values)
        return send(connection, sql, [bound])

    def run(self, connection: Connection, rows: Sequence[Values]) -> None:
        statements = [self._bind(values) for values in rows]
        send(connection, statements[0][0], [bound for _, bound in statements])

    @property
    def has_lists(self) -> bool:
        return bool(self._lists)

    def _bind(self, values: Values) -> tuple[str, tuple[Any, ...]]:
        lengths = tuple([len(values[name]) for name in self._lists])
        form = self._forms.get(lengths) or self._expand(lengths, values)
        if self._constants or lengths:
            values = {**self._constants, **values}
            for name, members in form.members.items():
                values.update(zip(members, values[name], strict=True))
        return form.sql, tuple(map(values.__getitem__, form.order))

    def _expand(self, lengths: tuple[int, ...], values: Values) -> _Form:
        state = self._compiled.construct_expanded_state(dict(values))
        members = {name: state.parameter_expansion[name] for name in self._lists}
        self._forms[lengths] = _Form(state.statement, state.positiontup or (), members)
        return self._forms[lengths]


_known: WeakKeyDictionary[Executable, dict[tuple[str, ...], Prepared]] = WeakKeyDictionary()


def prepared(statement: Executable, values: Values) -> Prepared | None:
    """None at first sight, since a statement built for a single use is not worth compiling."""
    by_names = _known.get(statement)
    if by_names is None:
        _known[statement] = {}
        return None
    names = tuple(values)
    if (ready := by_names.get(names)) is None:
        ready = by_names[names] = Prepared(statement, names)
    return ready if ready.ordinary and ready.takes(values) else None


def send(connection: Connection, sql: str, rows: Sequence[tuple[Any, ...]] = ((),)) -> Sequence[Any]:
    """Run SQL once for each row of values. Whoever listens to the engine still hears of it."""
    if (
        connection.dialect.name != "sqlite"
        or connection.dispatch.before_cursor_execute
        or connection.dialect.dispatch.do_execute
    ):
        result = connection.exec_driver_sql(sql, list(rows) if any(rows) else None)
        return result.all() if result.returns_rows else []
    driver: Any = connection.connection.dbapi_connection
    try:
        cursor = driver.execute(sql, rows[0]) if len(rows) == 1 else driver.executemany(sql, rows)
        try:
            found: list[Any] = cursor.fetchall()
        finally:
            # A traceback keeps a half-read cursor alive, which would hold the pooled connection in the past.
            cursor.close()
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error, hide_parameters=True) from None
    return found


def _row_maker(names: Sequence[str], types: Sequence[TypeEngine[Any]]) -> Callable[[Sequence[Any]], Any]:
    """Rows that read like SQLAlchemy's: by position, by attribute and through `_mapping`."""
    fields: Any = namedtuple("Row", names, rename=True)  # type: ignore[misc]
    make = partial(
        tuple.__new__, type("Row", (fields,), {"__slots__": (), "_mapping": property(fields._asdict)})
    )
    flags = [place for place, kind in enumerate(types) if isinstance(kind, Boolean)]

    def with_booleans(row: Sequence[Any]) -> Any:
        cells = list(row)
        for place in flags:
            if cells[place] is not None:
                cells[place] = bool(cells[place])
        return make(cells)

    return with_booleans if flags else make
