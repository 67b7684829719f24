"""Opening the store that `--db` names."""

from pathlib import Path
from typing import TYPE_CHECKING

from memory_manager.domain.errors import NotFound

if TYPE_CHECKING:
    from memory_manager import MemoryStore


def open_store(db: str, *, create: bool = False) -> "MemoryStore":
    from memory_manager import MemoryStore

    if not create and "://" not in db and not Path(db).expanduser().is_file():
        raise NotFound(f"There is no memory store at {db}.")
    return MemoryStore(db)
