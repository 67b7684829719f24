"""Commands that bring memories in and take them out."""

import sys
import tempfile
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from memory_manager.cli import terminal
from memory_manager.cli.options import DEFAULT_WORKSPACE, Database, Embedder, Json, User, Workspace
from memory_manager.cli.stores import command_line, open_memories, where_else
from memory_manager.domain.errors import InvalidInput, NotFound

if TYPE_CHECKING:
    from memory_manager import Memories
    from memory_manager.transfer import ImportReport
    from memory_manager.transfer.candidates import Reading

_WHY = {
    "duplicate": "already remembered",
    "forgotten": "deleted or corrected here before",
    "refused": "refused by the app",
    "deleted": "deleted in the file",
    "replaced": "replaced by a later memory",
    "inactive": "archived or paused in the file",
    "expired": "expired",
    "other_person": "someone else's",
    "blank": "with no text",
    "too_long": "too long for a memory",
    "not_a_memory": "not part of the list",
}
_ROWS_NAMED = 8
_ROWS_PREVIEWED = 20


def import_file(
    file: Annotated[str, typer.Argument(help="The file, or - for standard input. Its shape is detected.")],
    db: Database,
    user: User,
    workspace: Workspace = DEFAULT_WORKSPACE,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would happen, and save nothing.")
    ] = False,
    person: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose rows to take, or * if the names are not owners.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(metavar="dmy|mdy|ymd", help="How to read a date such as 03/04/2026."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The text's encoding, in place of the detected one.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name or number of a table's column of memories.")
    ] = None,
    restore_deleted: Annotated[
        bool, typer.Option("--restore-deleted", help="Bring back the file's memories that were deleted here.")
    ] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Import a file as a person's private memories, all or nothing.

    The store is made if it does not exist.
    """
    from memory_manager.transfer import ImportQuestion, imports
    from memory_manager.transfer.candidates import Answers, read

    # The file is read first, so that a refused one leaves no new store behind.
    try:
        answers = Answers(person, date_order, encoding, column)
        with nullcontext() if file == "-" else terminal.spinner("Reading"):
            reading = read(sys.stdin.buffer if file == "-" else file, answers, datetime.now(UTC))
    except ImportQuestion as question:
        flag = "--" + question.option.replace("_", "-")
        raise InvalidInput(f"{question.cause} Give {flag} with one of: {question.listed()}.") from None
    if dry_run:
        report = _preview(reading, db, user, workspace, embedder, restore_deleted)
    else:
        with (
            open_memories(db, user, workspace, embedder, create=True) as memories,
            terminal.progress_bar("Preparing", "Saving") as progress,
        ):
            report = imports.save(memories, reading, progress, restore_deleted=restore_deleted)
    if as_json:
        _print_report_json(report, dry_run)
        return
    _print_report(report, dry_run)
    if report.batch_id:
        terminal.say(f"To undo: {command_line(db, user, workspace, 'undo-import', report.batch_id)}")


def undo_import(
    db: Database,
    user: User,
    batch: Annotated[str | None, typer.Argument(help="The id that import printed.")] = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Take back what one import added or brought back.

    What has been shared since stays. Without an id, it lists the latest imports and changes nothing.
    """
    with open_memories(db, user, workspace, embedder) as memories:
        if batch is None:
            _list_imports(memories, as_json)
            return
        removed = memories.undo_import(batch)
    if as_json:
        terminal.print_json({"removed": removed})
    else:
        terminal.say(f"Removed {terminal.counted(removed)}.")


def export(
    db: Database,
    user: User,
    file: Annotated[str, typer.Argument(help="The file to write, or - for standard output.")] = "-",
    workspace: Workspace = DEFAULT_WORKSPACE,
    format: Annotated[
        Literal["json", "csv", "markdown"] | None,
        typer.Option(
            metavar="json|csv|markdown", help="By default, as the file's suffix says, or else json."
        ),
    ] = None,
    embedder: Embedder = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    """Export the facts that a person owns.

    Only JSON carries history, usage and past conversations.
    """
    from memory_manager.transfer.exports import pieces, save_export

    if as_json and format not in (None, "json"):
        raise typer.BadParameter(f"--json and --format {format} disagree.")
    format = "json" if as_json else format
    with open_memories(db, user, workspace, embedder) as memories:
        if not memories.count(owned=True) and not memories.has_past_turns:
            mistyped = where_else(memories)
            # Or a slip in --user would replace yesterday's backup with an empty one.
            if mistyped and file != "-" and Path(file).expanduser().is_file():
                raise NotFound(f"There are no memories to export, so {file} was left as it is.{mistyped}")
            terminal.remark(f"There are no memories to export.{mistyped}")
        if file != "-":
            save_export(memories, file, format=format)
            terminal.remark(f"Wrote {file}.")
            return
        for piece in pieces(memories, format or "json"):
            if sys.stdout.isatty():
                sys.stdout.write(terminal.harmless(piece))
            else:
                sys.stdout.buffer.write(piece.encode())


def _list_imports(memories: "Memories", as_json: bool) -> None:
    from memory_manager.transfer import recent_imports

    imports = recent_imports(memories)
    if as_json:
        terminal.print_json([asdict(one) for one in imports])
    elif imports:
        rows = [[one.batch_id, f"{one.at:%Y-%m-%d %H:%M} UTC", f"{one.count:,}"] for one in imports]
        terminal.print_table(["Id", "Imported", "Memories"], rows, wrapped=[])
        terminal.remark("Nothing was undone. Give one of these ids.")
    else:
        terminal.remark(f"There is no import to undo.{where_else(memories)}")


def _preview(
    reading: "Reading", db: str, user: str, workspace: str, embedder: str | None, restore_deleted: bool
) -> "ImportReport":
    from memory_manager.transfer.imports import preview

    try:
        with open_memories(db, user, workspace, embedder) as memories:
            return preview(memories, reading, restore_deleted=restore_deleted)
    except NotFound as missing:
        terminal.remark(f"{missing} The import would make one.")
    with (
        tempfile.TemporaryDirectory() as folder,
        open_memories(f"{folder}/empty.db", user, workspace, None, create=True) as memories,
    ):
        return preview(memories, reading)


def _print_report_json(report: "ImportReport", dry_run: bool) -> None:
    terminal.print_json(
        {
            "shape": report.shape,
            "encoding": report.encoding,
            "dry_run": dry_run,
            "batch_id": report.batch_id,
            "added": report.added,
            "restored": report.restored,
            "restorable": report.restorable,
            "skipped": report.skipped,
            "warnings": [{"kind": warning.kind, "message": warning.message} for warning in report.warnings],
            "left_out": report.left_out,
            "rows": [{name: getattr(row, name) for name in row.__slots__} for row in report.rows],
        }
    )


def _print_report(report: "ImportReport", dry_run: bool) -> None:
    verb = "Would add" if dry_run else "Added"
    terminal.say(f"{verb} {terminal.counted(report.added)} (read as {report.shape}).")
    rows = defaultdict(list)
    for row in report.rows:
        rows[row.outcome].append(row)
    if dry_run and rows["added"]:
        headers = ["Memory", "Category", "Source", "Learned", "Expires"]
        cells = [
            [row.text, row.category, row.source, _day(row.learned_at), _day(row.expires_at)]
            for row in rows["added"][:_ROWS_PREVIEWED]
        ]
        terminal.print_table(headers, cells, wrapped=headers[:3])
        if report.added > _ROWS_PREVIEWED:
            terminal.say(f"and {report.added - _ROWS_PREVIEWED:,} more")
    if report.restored:
        verb = "Would bring back" if dry_run else "Brought back"
        terminal.say(f"{verb} {terminal.counted(report.restored)} that had been deleted here.")
    for reason, count in report.skipped.items():
        named = ", ".join(str(row.row) for row in rows[reason][:_ROWS_NAMED])
        where = f"row{'s' * (count > 1)} {named}{', ...' * (count > _ROWS_NAMED)}"
        terminal.say(f"{'Would skip' if dry_run else 'Skipped'} {count:,} {_WHY[reason]} ({where}).")
    if report.restorable:
        deleted = terminal.counted(report.restorable, "deleted memory", "deleted memories")
        terminal.say(f"To bring back {deleted}, import with --restore-deleted.")
    for warning in report.warnings:
        terminal.remark(f"Warning: {warning.message}")


def _day(when: datetime | None) -> str:
    return when.date().isoformat() if when else ""
