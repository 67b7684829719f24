"""Statements that run again and again, compiled once so that they can go straight to the driver.

A query by key takes the database a few microseconds, and SQLAlchemy ten times as long to dispatch. Anything
out of the ordinary is left to SQLAlchemy.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import (
    BindParameter,
    Boolean,
    Connection,
    Executable,
    Float,
    Integer,
    LargeBinary,
    String,
    TupleType,
    bindparam,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.postgresql import psycopg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.types import NullType
from sqlmodel import AutoString

# The drivers read and write these as they are, except that SQLite's gives booleans as numbers.
_NATIVE = (Integer, String, AutoString, Float, LargeBinary, Boolean, NullType)
_LONGEST_LIST = 64

Values = Mapping[str, Any]
Send = Callable[[str, Sequence[Sequence[Any]]], Sequence[Any]]
"""Runs SQL once for each row of values, and returns what it found."""


class _Array(NullType):
    pass


class _WithArrays(psycopg.PGCompiler_psycopg):
    """A list is one value, so that the SQL is the same whatever its length."""

    def visit_in_op_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        return self._with_array(binary, "= ANY", options) or self._generate_generic_binary(
            binary, " IN ", **options
        )

    def visit_not_in_op_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        usual: Callable[..., str] = super().visit_not_in_op_binary
        return self._with_array(binary, "<> ALL", options) or usual(binary, operator, **options)

    def _with_array(self, binary: Any, test: str, options: Mapping[str, Any]) -> str | None:
        items = binary.right
        if not isinstance(items, BindParameter) or isinstance(items.type, TupleType):
            return None
        array = bindparam(items.key, items.value, type_=_Array(), required=items.required)
        return f"{self.process(binary.left, **options)} {test} ({self.process(array, **options)})"


class _PostgreSQL(psycopg.PGDialect_psycopg):
    statement_compiler = _WithArrays
    supports_statement_cache = False


_DIALECTS = {
    "sqlite": sqlite.dialect(),
    "postgresql": _PostgreSQL(paramstyle="numeric_dollar"),  # type: ignore[no-untyped-call]
}


class _Form(NamedTuple):
    """The SQL for lists of given lengths, and where each value goes."""

    sql: str
    constants: list[Any]
    places: list[tuple[int | slice, str]]
    arrays: list[int]

    def bind(self, values: Values) -> list[Any]:
        bound = self.constants.copy()
        for place, name in self.places:
            bound[place] = values[name]
        for place in self.arrays:
            bound[place] = list(bound[place])
        return bound


class Prepared:
    def __init__(self, statement: Any, names: Sequence[str], dialect: str) -> None:
        # A copy, because the cache must not keep its own key alive.
        copy = statement.execution_options()
        compiled = self._compiled = copy.compile(dialect=_DIALECTS[dialect], column_keys=names)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self._constants = {
            name: bind.value for name, bind in binds.items() if name not in names and not bind.required
        }
        self.lists = [name for name, bind in binds.items() if bind.expanding]
        self._arrays = {name for name, bind in binds.items() if isinstance(bind.type, _Array)}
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

    def bound(self, rows: Sequence[Values]) -> tuple[str, list[list[Any]]]:
        """The SQL, and each row's values in its order. Every row's lists must be as long as the first's."""
        lengths = tuple([len(rows[0][name]) for name in self.lists]) if self.lists else ()
        form = self._forms.get(lengths) or self._expand(lengths, rows[0])
        return form.sql, list(map(form.bind, rows))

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
        arrays = [place for place, name in enumerate(order) if name in self._arrays]
        self._forms[lengths] = _Form(state.statement, list(map(self._constants.get, order)), places, arrays)
        return self._forms[lengths]


_known: WeakKeyDictionary[Executable, dict[tuple[str, ...], Prepared]] = WeakKeyDictionary()


def prepared(
    statement: Executable, values: Values, dialect: str = "sqlite", *, at_once: bool = False
) -> Prepared | None:
    """None at first sight unless `at_once`, since a statement built for one use is not worth compiling."""
    by_names = _known.get(statement)
    if by_names is None:
        if not hasattr(statement, "exported_columns"):
            return None
        by_names = _known[statement] = {}
        if not at_once:
            return None
    key = (dialect, *values)
    if (ready := by_names.get(key)) is None:
        ready = by_names[key] = Prepared(statement, key[1:], dialect)
    return ready if ready.ordinary and (not ready.lists or ready.takes(values)) else None


def is_listened_to(connection: Connection) -> bool:
    return bool(connection.engine.dispatch.before_cursor_execute)


def sqlite_sender(connection: Connection) -> Send:
    """Whoever listens to the engine still hears of every statement."""
    if is_listened_to(connection) or connection.dialect.dispatch.do_execute:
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
