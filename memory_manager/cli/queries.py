"""Commands that read a person's memory and change nothing."""

import shutil
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memory_manager.cli import terminal
from memory_manager.cli.options import DEFAULT_WORKSPACE, Database, Json, User, Workspace
from memory_manager.cli.stores import open_memories, where_else

if TYPE_CHECKING:
    from memory_manager import Memory

_PAGE = 5_000
_ROOM_FOR_IDS = 120


def list_memories(
    db: Database,
    user: User,
    query: Annotated[str, typer.Argument(help="Words that each memory must hold, as in the panel.")] = "",
    workspace: Workspace = DEFAULT_WORKSPACE,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only this category.")] = None,
    as_json: Json = False,
) -> None:
    """List every memory that a person can read.

    With --json, an array of every memory's fields. A narrow terminal leaves out the ids.
    """
    found: list[Memory] = []
    with open_memories(db, user, workspace) as memories:
        cursor = None
        while True:
            page = memories.browse(
                query, category=category, limit=_PAGE, cursor=cursor, include_archived=True, related=False
            )
            found += page.items
            if (cursor := page.next_cursor) is None:
                break
        if not found:
            terminal.remark(f"No memories{' match' if query or category else ''}.{where_else(memories)}")
    if as_json:
        terminal.print_json([memory.model_dump(mode="json") for memory in found])
    elif found:
        headers = ["Memory", "Category", "Source", "Learned", "Id"]
        narrow = sys.stdout.isatty() and shutil.get_terminal_size().columns < _ROOM_FOR_IDS
        shown = slice(-1 if narrow else None)
        terminal.print_table(headers[shown], [_cells(m)[shown] for m in found], wrapped=headers[:3])
        terminal.remark(terminal.counted(len(found)))


def recall(
    query: Annotated[str, typer.Argument(help="A question, as an assistant would ask it.")],
    db: Database,
    user: User,
    workspace: Workspace = DEFAULT_WORKSPACE,
    k: Annotated[int, typer.Option("--k", "-k", min=1, metavar="N", help="The most to return.")] = 5,
    min_score: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="SCORE", help="From 0 to 1. The default keeps unrelated facts out."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show what an assistant would recall for a question.

    It is not recorded as a use. With --json, an array of hits, each with its memory and score.
    """
    with open_memories(db, user, workspace) as memories:
        hits = memories.recall(query, k=k, min_score=min_score)
        if not hits:
            why = " Memory is paused." if memories.paused else where_else(memories)
            terminal.remark(f"Nothing was recalled.{why}")
    if as_json:
        fields = {"memory", "score", "disputed"}
        terminal.print_json([hit.model_dump(mode="json", include=fields) for hit in hits])
    elif hits:
        headers = ["Score", "Memory", "Category", "Source"]
        rows = [[f"{h.score:.2f}{' disputed' * h.disputed}", *_cells(h.memory)[:3]] for h in hits]
        terminal.print_table(headers, rows, wrapped=headers[1:])


def _cells(memory: "Memory") -> list[str]:
    learned = memory.source.at or memory.created_at
    return [memory.text, memory.category, memory.source.label, learned.date().isoformat(), memory.id]
