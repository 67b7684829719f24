"""Writing out the facts that a person owns."""

import os
import tempfile
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Literal

from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import to_datetime
from memory_manager.service.conversations.quotes import past
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.tracing import traced
from memory_manager.transfer.formats import csv_file, json_file, markdown_file

Format = Literal["json", "csv", "markdown"]

_BY_SUFFIX: dict[str, Format] = {".json": "json", ".csv": "csv", ".md": "markdown", ".markdown": "markdown"}
_OTHER_FORMATS = {
    *(".xlsx", ".xls", ".ods", ".tsv", ".jsonl", ".yaml", ".yml"),
    *(".xml", ".html", ".pdf", ".docx", ".zip", ".gz"),
}


@traced("export_memories")
def export_memories(memories: Memories, *, format: Format = "json", ids: Iterable[str] | None = None) -> str:
    """Every live fact that the person owns. Only JSON carries history, usage and past conversations.

    With `ids`, only those facts, and no conversations.
    """
    return "".join(pieces(memories, format, None if ids is None else set(validation.ids(ids))))


@traced("save_export")
def save_export(memories: Memories, path: str | os.PathLike[str], *, format: Format | None = None) -> None:
    """Write an export to a file that only its owner can read. The format defaults to the path's suffix.

    A file that is already there is replaced only once the export is whole.
    """
    target = Path(path).expanduser()
    if format is None and target.suffix.lower() in _OTHER_FORMATS:
        raise InvalidInput(f"An export cannot be a {target.suffix} file. Name it .json, .csv or .md.")
    format = format or _BY_SUFFIX.get(target.suffix.lower(), "json")
    try:
        if target.exists() and not target.is_file():
            raise InvalidInput(f"{target} is not a file.")
        if _is_database(target):
            raise InvalidInput(f"{target} is a database, and an export would overwrite it.")
        target = target.resolve()
        descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=".export-")
        try:
            with open(descriptor, "w", encoding=file_encoding(format), newline="") as file:
                file.writelines(pieces(memories, format))
                file.flush()
                os.fsync(descriptor)
            os.replace(partial, target)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"{target} cannot be written: {error.strerror}.") from None


def file_encoding(format: Format) -> str:
    """Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark."""
    return "utf-8-sig" if format == "csv" else "utf-8"


def pieces(memories: Memories, format: Format, ids: Container[str] | None = None) -> Iterator[str]:
    validation.choice(format, "format", Format)
    dossiers = (dossier for dossier in memories.dossiers() if ids is None or dossier.memory.id in ids)
    if format == "json":
        now, turns = (
            to_datetime(handles.now(memories.store)),
            past.everything(memories) if ids is None else (),
        )
        return json_file.write(dossiers, memories.user, memories.workspace, now, turns)
    return (csv_file if format == "csv" else markdown_file).write(dossiers)  # type: ignore[no-any-return]


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
