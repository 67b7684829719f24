"""Importing a file into one person's memory, all or nothing."""

from dataclasses import replace

from memory_manager.domain import interrupts, validation
from memory_manager.domain.errors import NotRemembered
from memory_manager.domain.moments import to_datetime
from memory_manager.service.facts import imports
from memory_manager.service.facts.drafts import draft_all
from memory_manager.service.facts.intake import Progress
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.tracing import traced
from memory_manager.transfer.candidates import Answers, File, Reading, read
from memory_manager.transfer.dates import DateOrder
from memory_manager.transfer.report import ImportReport, PastImport


@traced("import_memories")
def import_memories(
    memories: Memories,
    file: File,
    *,
    person: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    column: str | None = None,
    progress: Progress | None = None,
    restore_deleted: bool = False,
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
        restore_deleted: Bring back the private memories in the file that the person deleted here.

    Raises:
        ImportQuestion: One of the four options is needed.
        UnreadableFile: The file is damaged, too large or of no known shape.
        NotRemembered: Memory is paused.
    """
    reading = read_for(memories, file, Answers(person, date_order, encoding, column))
    return save(memories, reading, progress, restore_deleted=restore_deleted)


@traced("preview_import")
def preview_import(
    memories: Memories,
    file: File,
    *,
    person: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    column: str | None = None,
    restore_deleted: bool = False,
) -> ImportReport:
    """What `import_memories` would do now. Nothing is saved."""
    reading = read_for(memories, file, Answers(person, date_order, encoding, column))
    return preview(memories, reading, restore_deleted=restore_deleted)


def recent_imports(memories: Memories, *, limit: int = 10) -> list[PastImport]:
    """The person's latest imports that `Memories.undo_import` could take back, newest first."""
    batches = imports.latest(memories, validation.whole_number(limit, "limit"))
    return [PastImport(batch, to_datetime(at), count) for batch, at, count in batches]


def read_for(memories: Memories, file: File, answers: Answers) -> Reading:
    return read(file, answers, to_datetime(handles.now(memories.store)))


def preview(memories: Memories, reading: Reading, *, restore_deleted: bool = False) -> ImportReport:
    restoring = validation.flag(restore_deleted, "restore_deleted")
    verdicts = imports.foresee(memories, draft_all(memories, reading.items, importing=True))
    return _report(reading, verdicts, restoring, None)


@interrupts.guarded
def save(
    memories: Memories, reading: Reading, progress: Progress | None, *, restore_deleted: bool = False
) -> ImportReport:
    restoring = validation.flag(restore_deleted, "restore_deleted")
    drafts = draft_all(memories, reading.items, importing=True)
    batch_id, verdicts = imports.take(memories, drafts, progress, restoring=restoring)
    changed = "added" in verdicts.outcomes or (restoring and verdicts.deleted)
    return _report(reading, verdicts, restoring, batch_id if changed else None)


def _report(
    reading: Reading, verdicts: imports.Verdicts, restoring: bool, batch_id: str | None
) -> ImportReport:
    if "paused" in verdicts.outcomes:
        raise NotRemembered("paused")
    rows, twins = list(reading.rows), set[str]()
    offered = [at for at, row in enumerate(rows) if row.outcome == "added"]
    for position, (at, outcome) in enumerate(zip(offered, verdicts.outcomes, strict=True)):
        twin = verdicts.deleted.get(position)
        if twin and restoring:
            rows[at] = replace(rows[at], outcome="duplicate" if twin.id in twins else "restored")
        elif outcome in ("duplicate", "forgotten"):
            rows[at] = replace(rows[at], outcome=outcome, restorable=bool(twin and twin.id not in twins))
        elif outcome == "refused":
            rows[at] = replace(rows[at], outcome=outcome, reason=verdicts.reasons[position])
        if twin:
            twins.add(twin.id)
    return ImportReport(
        reading.shape,
        tuple(rows),
        tuple(reading.warnings),
        batch_id,
        reading.encoding,
        tuple(reading.left_out),
    )
