"""Commands that read a person's memory and change nothing."""

import difflib
import shutil
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memory_manager.cli import terminal
from memory_manager.cli.options import DEFAULT_WORKSPACE, Database, Embedder, Json, User, Workspace
from memory_manager.cli.stores import open_memories, where_else

if TYPE_CHECKING:
    from memory_manager import Candidate, Memories, Memory

_PAGE = 5_000
_OTHERS = 5
_ROOM_FOR_IDS = 120
_WHY_NOT = {
    None: "yes",
    "below_floor": "no: too weak a match",
    "outside_top_k": "no: others matched better",
    "deleted": "no: deleted",
    "expired": "no: expired",
    "other_agent": "no: kept to another agent",
    "other_scope": "no: kept to a conversation or channel",
    "paused": "no: memory is paused",
}


def list_memories(
    db: Database,
    user: User,
    query: Annotated[str, typer.Argument(help="Words that each memory must hold, as in the panel.")] = "",
    workspace: Workspace = DEFAULT_WORKSPACE,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only this category.")] = None,
    source: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Only those from exactly this source.")
    ] = None,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """List every memory that a person can read.

    With --json, an array of every memory's fields. A narrow terminal leaves out the ids.
    """
    with open_memories(db, user, workspace, embedder) as memories:
        found = every_match(memories, query, category=category, source=source)
        if not found:
            filtered = query or category or source is not None
            hint = where_else(memories) or (similar_sources(memories, source) if source else "")
            terminal.remark(f"No memories{' match' if filtered else ''}.{hint}")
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
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Recall as this agent. By default, all that any could.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also show the best of the rest, and why each was left out.")
    ] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Show what an assistant would recall for a question.

    It is not recorded as a use. With --json, an array of hits, each with its memory and score.
    With --explain, each also has meaning, keyword, strength, recalled and reason.
    """
    with open_memories(db, user, workspace, embedder) as memories:
        if explain:
            candidates = memories.explain(query, k=k, min_score=min_score, limit=k + _OTHERS, agent=agent)
            if not any(candidate.recalled for candidate in candidates):
                _say_nothing_was_recalled(memories)
            _print_candidates(candidates, as_json)
            return
        hits = memories.store.as_user(user, workspace, agent=agent).recall(query, k=k, min_score=min_score)
        if not hits:
            _say_nothing_was_recalled(memories)
    if as_json:
        fields = {"memory", "score", "disputed"}
        terminal.print_json([hit.model_dump(mode="json", include=fields) for hit in hits])
    elif hits:
        headers = ["Score", "Memory", "Category", "Source"]
        rows = [[f"{h.score:.2f}{' disputed' * h.disputed}", *_cells(h.memory)[:3]] for h in hits]
        terminal.print_table(headers, rows, wrapped=headers[1:])


def every_match(
    memories: "Memories", query: str = "", *, category: str | None = None, source: str | None = None
) -> list["Memory"]:
    found: list[Memory] = []
    cursor = None
    while True:
        page = memories.browse(
            query,
            category=category,
            source=source,
            limit=_PAGE,
            cursor=cursor,
            include_archived=True,
            related=False,
        )
        found += page.items
        if (cursor := page.next_cursor) is None:
            return found


def similar_sources(memories: "Memories", source: str) -> str:
    """For an empty result: whether `--source` looks mistyped."""
    return similar_among(memories.browse(limit=1, include_archived=True).sources, source)


def similar_among(labels: list[str], source: str) -> str:
    """Labels that differ only in case are different sources, so each is named."""
    alike = difflib.get_close_matches(source.casefold(), {label.casefold() for label in labels})
    close = [label for folded in alike for label in sorted(set(labels)) if label.casefold() == folded]
    return f" Try --source with: {', '.join(close)}." if close and source not in close else ""


def _say_nothing_was_recalled(memories: "Memories") -> None:
    why = " Memory is paused." if memories.paused else where_else(memories)
    terminal.remark(f"Nothing was recalled.{why}")


def _print_candidates(candidates: list["Candidate"], as_json: bool) -> None:
    if as_json:
        terminal.print_json([candidate.model_dump(mode="json") for candidate in candidates])
    elif candidates:
        headers = ["Score", "Meaning", "Keyword", "Strength", "Recalled", "Memory"]
        rows = [
            [
                *(f"{part:.2f}" for part in (one.score, one.meaning, one.keyword, one.strength)),
                _why_not(one),
                one.memory.text,
            ]
            for one in candidates
        ]
        terminal.print_table(headers, rows, wrapped=headers[-2:])


def _why_not(candidate: "Candidate") -> str:
    also_weak = candidate.below_floor and candidate.reason != "below_floor"
    return _WHY_NOT[candidate.reason] + (", and too weak a match" if also_weak else "")


def _cells(memory: "Memory") -> list[str]:
    learned = memory.source.at or memory.created_at
    return [memory.text, memory.category, memory.source.label, learned.date().isoformat(), memory.id]
