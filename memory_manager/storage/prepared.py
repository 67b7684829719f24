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
from sqlalchemy.types import NullType
from sqlmodel import AutoString

_DIALECT = sqlite.dialect()
# The driver reads and writes these as they are, except that it gives booleans as numbers.
_NATIVE = (Integer, String, AutoString, Float, LargeBinary, Boolean, NullType)
_LONGEST_LIST = 64

Values = Mapping[str, Any]
Send = Callable[[str, Sequence[Sequence[Any]]], Sequence[Any]]
"""Runs SQL once for each row of values, and returns what it found."""


class _Form(NamedTuple):
    """The SQL for lists of given lengths, and where each value goes."""

    sql: str
    constants: list[Any]
    places: list[tuple[int | slice, str]]

    def bind(self, values: Values) -> list[Any]:
        bound = self.constants.copy()
        for place, name in self.places:
            bound[place] = values[name]
        return bound


class Prepared:
    def __init__(self, statement: Any, names: Sequence[str]) -> None:
        # A copy, because the cache must not keep its own key alive.
        compiled = self._compiled = statement.execution_options().compile(dialect=_DIALECT, column_keys=names)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._constants = {
            name: bind.value for name, bind in binds.items() if name not in names and not bind.required
        }
        self.lists = [name for name, bind in binds.items() if bind.expanding]
        self._forms: dict[tuple[int, ...], _Form] = {}
        columns = statement.exported_columns
        self.make_row = row_maker(statement)
        self.ordinary = (
            all(isinstance(item.type, _NATIVE) for item in (*binds.values(), *columns))
            and not (compiled.insert_prefetch or compiled.update_prefetch or compiled.literal_execute_params)
            and set(names).issuperset(self.lists)
        )

    def takes(self, values: Values) -> bool:
        return max([len(values[name]) for name in self.lists]) <= _LONGEST_LIST

    def run(self, send: Send, rows: Sequence[Values]) -> Sequence[Any]:
        """Every row's lists must be as long as the first's."""
        lengths = tuple([len(rows[0][name]) for name in self.lists]) if self.lists else ()
        form = self._forms.get(lengths) or self._expand(lengths, rows[0])
        return send(form.sql, list(map(form.bind, rows)))

    def _expand(self, lengths: tuple[int, ...], values: Values) -> _Form:
        state = self._compiled.construct_expanded_state(dict(values))
        order = state.positiontup or ()
        lists = {member: name for name in self.lists for member in state.parameter_expansion[name]}
        places: list[tuple[int | slice, str]] = []
        for place, name in enumerate(order):
            if name not in lists:
                places += [] if name in self._constants else [(place, name)]
            elif name == (members := state.parameter_expansion[lists[name]])[0]:
                places.append((slice(place, place + len(members)), lists[name]))
        self._forms[lengths] = _Form(state.statement, list(map(self._constants.get, order)), places)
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
    return ready if ready.ordinary and (not ready.lists or ready.takes(values)) else None


def sender(connection: Connection) -> Send:
    """Whoever listens to the engine still hears of every statement."""
    dialect = connection.dialect
    if (
        dialect.name != "sqlite"
        or connection.engine.dispatch.before_cursor_execute
        or dialect.dispatch.do_execute
    ):
        return partial(_through_sqlalchemy, connection)
    return partial(_directly, connection.connection.dbapi_connection)


def _through_sqlalchemy(connection: Connection, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Any]:
    result = connection.exec_driver_sql(sql, list(map(tuple, rows)) if any(rows) else None)
    return result.all() if result.returns_rows else []


def _directly(driver: Any, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Any]:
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


def row_maker(statement: Any) -> Callable[[Sequence[Any]], Any]:
    """Rows that read like SQLAlchemy's: by position, by attribute and through `_mapping`."""
    columns = statement.exported_columns
    fields: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]
    make = partial(
        tuple.__new__, type("Row", (fields,), {"__slots__": (), "_mapping": property(fields._asdict)})
    )
    flags = [place for place, column in enumerate(columns) if isinstance(column.type, Boolean)]

    def with_booleans(row: Sequence[Any]) -> Any:
        cells = list(row)
        for place in flags:
            if cells[place] is not None:
                cells[place] = bool(cells[place])
        return make(cells)

    return with_booleans if flags else make
