"""From a driver's error to one of ours, which names the cause and quotes no row."""

from pathlib import Path

from memory_manager.domain.errors import IncompatibleStore, MemoryManagerError, StoreUnavailable

LOCKED = "The database is locked by another writer."
DAMAGED = "The database is damaged. Restore it from a backup."
_FULL = "The database's disk is full."
_READ_ONLY = "The database is read-only."

_SQLITE = {
    "FULL": _FULL,
    "CORRUPT": DAMAGED,
    "READONLY": f"{_READ_ONLY} The file, its -wal and -shm files and their folder must be writable.",
    "IOERR": "The database cannot be read or written: its disk is full, over a quota, or failing.",
}
_POSTGRESQL = {
    "25006": _READ_ONLY,
    "53100": _FULL,
    "XX001": DAMAGED,
    "XX002": DAMAGED,
}


class Locked(StoreUnavailable):
    def __init__(self, message: str = LOCKED) -> None:
        super().__init__(message)


def _code(error: BaseException | None) -> str:
    """SQLite's primary result code by name, or PostgreSQL's SQLSTATE."""
    words = getattr(error, "sqlite_errorname", "").split("_")
    return str(words[1] if len(words) > 1 else getattr(error, "sqlstate", ""))


def is_damage(error: BaseException | None) -> bool:
    return _code(error) == "CORRUPT"


def is_locked(error: BaseException | None) -> bool:
    return _code(error) in ("BUSY", "55P03")


def is_read_only(error: BaseException | None) -> bool:
    return _code(error) in ("READONLY", "25006")


def explain(error: BaseException | None, path: Path | None) -> MemoryManagerError:
    code = _code(error)
    if is_locked(error):
        return Locked()
    if code == "NOTADB":
        return IncompatibleStore(f"{path} is not a memory store: it is not a SQLite file.")
    if code == "CANTOPEN":
        return StoreUnavailable(f"{path} cannot be opened. It must be a file that this user can write.")
    # PostgreSQL's later lines can quote a row.
    cause = str(error).partition("\n")[0]
    # So does Python's sqlite3, when a text's bytes are not UTF-8.
    if cause.startswith("Could not decode"):
        return StoreUnavailable(DAMAGED)
    known = _SQLITE.get(code) or _POSTGRESQL.get(code)
    return StoreUnavailable(known or f"The database cannot be used: {cause.rstrip('.')}.")
