"""What every table shares."""

from typing import Any

from sqlalchemy import BigInteger, Integer, Table, false
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

# SQLite makes only INTEGER PRIMARY KEY the row id.
_ROW_NUMBER: Any = BigInteger().with_variant(Integer, "sqlite")
NEVER_REUSED = {"sqlite_autoincrement": True}


class Row(SQLModel, registry=registry()):
    """A private registry keeps these tables out of the host's `SQLModel.metadata`."""


def big(**options: Any) -> Any:
    """A 64-bit column: a moment, a revision or a reference to a row number."""
    return Field(sa_type=_ROW_NUMBER, **options)


def added_flag() -> Any:
    """A boolean that a migration added, so that it is false in the rows that were there."""
    return Field(sa_column_kwargs={"server_default": false()})


def table(model: type[Row]) -> Table:
    """Queries use Core tables: building ORM objects would cost more than the queries do."""
    return Row.metadata.tables[str(model.__tablename__)]
