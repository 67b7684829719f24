"""Importing a file into one person's memory, all or nothing."""

from collections.abc import Sequence
from dataclasses import replace

from memory_manager.domain import validation
from memory_manager.domain.errors import NotRemembered
from memory_manager.domain.moments import to_datetime
from memory_manager.domain.types import Outcome
from memory_manager.service.facts import imports
from memory_manager.service.facts.intake import Progress
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.transfer.candidates import Answers, File, Reading, read
from memory_manager.transfer.dates import DateOrder
from memory_manager.transfer.report import ImportReport, PastImport


def import_memories(
    memories: Memories,
    file: File,
    *,
    person: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    column: str | None = None,
    progress: Progress | None = None,
) -> ImportReport:
    """Add a file's memories as the person's own private facts, in one transaction.

    Args:
        memories: Who imports.
        file: A path, bytes or an open file. For pasted text, use `io.StringIO(text)`.
        person: Whose rows to take, in a file that holds several people's. Where the names may not be
            people's, "*" takes every row.
        date_order: "dmy" or "mdy" for dates such as 03/04/2026, or "ymd" for 26-03-04.
        encoding: The text's encoding, in place of the detected one.
        column: The name or number of the column that holds the memories, in a table.
        progress: Called with how many memories are ready, and how many there are.

    Raises:
        ImportQuestion: One of the four options is needed.
        UnreadableFile: The file is damaged, too large or of no known shape.
        NotRemembered: Memory is paused.
    """
    return save(memories, read_for(memories, file, Answers(person, date_order, encoding, column)), progress)


def preview_import(
    memories: Memories,
    file: File,
    *,
    person: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    column: str | None = None,
) -> ImportReport:
    """What `import_memories` would do now. Nothing is saved."""
    return preview(memories, read_for(memories, file, Answers(person, date_order, encoding, column)))


def recent_imports(memories: Memories, *, limit: int = 10) -> list[PastImport]:
    """The person's latest imports that `Memories.undo_import` could take back, newest first."""
    batches = imports.latest(memories, validation.whole_number(limit, "limit"))
    return [PastImport(batch, to_datetime(at), count) for batch, at, count in batches]


def read_for(memories: Memories, file: File, answers: Answers) -> Reading:
    return read(file, answers, to_datetime(handles.now(memories.store)))


def preview(memories: Memories, reading: Reading) -> ImportReport:
    return _report(reading, memories.preview_import(reading.items), None)


def save(memories: Memories, reading: Reading, progress: Progress | None) -> ImportReport:
    batch = memories.import_memories(reading.items, progress=progress)
    return _report(reading, batch.outcomes, batch.id if "added" in batch.outcomes else None)


def _report(reading: Reading, outcomes: Sequence[Outcome], batch_id: str | None) -> ImportReport:
    if "paused" in outcomes:
        raise NotRemembered("paused")
    verdicts = iter(outcomes)
    rows = []
    for row in reading.rows:
        verdict = next(verdicts) if row.outcome == "added" else None
        rows.append(replace(row, outcome=verdict) if verdict in ("duplicate", "forgotten") else row)
    return ImportReport(reading.shape, tuple(rows), tuple(reading.warnings), batch_id, reading.encoding)
