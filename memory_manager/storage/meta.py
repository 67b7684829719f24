"""Settings that belong to the whole store."""

import secrets
from typing import Literal

from sqlalchemy import bindparam, delete, select

from memory_manager.storage.tables import META
from memory_manager.storage.transaction import Transaction

Setting = Literal["embedder", "scrub_pending", "last_format_1_memory"]


_VALUE = select(META.c.value).where(META.c.key == bindparam("key"))


def value_of(tx: Transaction, key: str) -> str | None:
    return next((value for (value,) in tx.tuples(_VALUE, key=key)), None)


def get(tx: Transaction, key: Setting) -> str | None:
    return value_of(tx, key)


def put(tx: Transaction, key: Setting, value: str) -> None:
    tx.replace(META, [{"key": key, "value": value}])


def await_scrub(tx: Transaction) -> None:
    """PostgreSQL has no files for us to clean, and there every tenant's erasure would wait for this row."""
    if tx.dialect == "sqlite":
        put(tx, "scrub_pending", secrets.token_hex(8))


def put_if_missing(tx: Transaction, key: Setting, value: str) -> None:
    tx.insert_missing(META, [{"key": key, "value": value}])


def clear(tx: Transaction, key: Setting, value: str) -> None:
    """Only if it still has this value."""
    tx.execute(delete(META).where(META.c.key == key, META.c.value == value))
