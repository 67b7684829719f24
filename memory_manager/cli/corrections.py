"""Commands that add, change, delete and restore a person's memories."""

import sys
from datetime import UTC, date, datetime, time
from types import EllipsisType
from typing import TYPE_CHECKING, Annotated

import typer

from memory_manager.cli import terminal
from memory_manager.cli.options import DEFAULT_WORKSPACE, Database, Embedder, Json, User, Workspace
from memory_manager.cli.queries import every_match, similar_among, similar_sources
from memory_manager.cli.stores import command_line, open_memories, where_else
from memory_manager.domain.errors import NotFound

if TYPE_CHECKING:
    from memory_manager import Memories

_MOST_IDS_PRINTED = 100
_EVERY = 2**31 - 1

Ids = Annotated[list[str] | None, typer.Argument(help="The memories' ids, as list prints them.")]
FromSource = Annotated[
    str | None,
    typer.Option(
        "--source", metavar="LABEL", help="In place of ids: all their own from exactly this source."
    ),
]
Category = Annotated[str | None, typer.Option(metavar="NAME", help="The category to file it under.")]
Expires = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="Its last day (UTC) or moment, such as 2026-12-31, or never."),
]


def add(
    text: Annotated[str, typer.Argument(help="The fact.")],
    db: Database,
    user: User,
    workspace: Workspace = DEFAULT_WORKSPACE,
    category: Category = None,
    source: Annotated[str | None, typer.Option(metavar="LABEL", help="Where it was learned.")] = None,
    expires: Expires = None,
    pin: Annotated[bool, typer.Option("--pin", help="Put it in every prompt.")] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Add a private memory.

    One that is there already is left as it is. The store is made if it does not exist.
    """
    from memory_manager.domain import validation
    from memory_manager.domain.types import DEFAULT_CATEGORY
    from memory_manager.service.facts.admission import live_twin
    from memory_manager.service.runtime.handles import reading

    # Checked first, so that a refused memory leaves no new store behind.
    text, expires_at = validation.text(text), _expiry(expires)
    category = DEFAULT_CATEGORY if category is None else validation.category(category)
    with open_memories(db, user, workspace, embedder, create=True) as memories:
        with reading(memories) as step:
            twin = live_twin(step, text)
        if twin:
            memory = memories.get(twin.id)
            terminal.remark("That is already remembered, so nothing was changed. Use edit to change it.")
        else:
            expiry = None if expires_at is ... else expires_at
            memory = memories.remember(text, category=category, source=source, expires_at=expiry, pinned=pin)
    if as_json:
        terminal.print_json(memory.model_dump(mode="json"))
    else:
        terminal.say(f"{'Found' if twin else 'Added'} {memory.id}")


def edit(
    db: Database,
    user: User,
    id: Annotated[str | None, typer.Argument(help="The memory's id, as list prints it.")] = None,
    text: Annotated[
        str | None, typer.Argument(help="Its new text. The old one stays in its history.")
    ] = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    source: FromSource = None,
    category: Category = None,
    expires: Expires = None,
    pin: Annotated[bool, typer.Option("--pin", help="Put it in every prompt.")] = False,
    unpin: Annotated[bool, typer.Option("--unpin", help="Take its pin away.")] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Change a memory's text, category, expiry or pin.

    With --source, it changes the category, expiry or pin of many, all or nothing. With --json, an array of
    the memories as they are now.
    """
    from memory_manager.domain import validation
    from memory_manager.service.facts import bulk, corrections
    from memory_manager.service.facts.intake import intake

    ids = [] if id is None else [id]
    _require_one_of(ids, source)
    if pin and unpin:
        raise typer.BadParameter("--pin and --unpin disagree.")
    details = corrections.details(category, _expiry(expires), pin if pin or unpin else None)
    texts = [] if text is None else [validation.text(text)]
    if not (texts or details):
        raise typer.BadParameter("give a new text, --category, --expires, --pin or --unpin.")
    with open_memories(db, user, workspace, embedder) as memories:
        ids = _owned_from(memories, source) if source else validation.ids(ids)
        with intake(memories, texts) as write:
            if texts:
                corrections.edit(write, ids[0], texts[0])
            changed = bulk.update(write, dict.fromkeys(ids, details))
    if as_json:
        terminal.print_json([memory.model_dump(mode="json") for memory in changed])
    else:
        terminal.say(f"Saved {terminal.counted(len(changed))}.")


def delete(
    db: Database,
    user: User,
    ids: Ids = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    source: FromSource = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Delete memories, all or nothing, so that restore can bring them back.

    On a terminal, --source asks first. With --json, the count and the ids.
    """
    _require_one_of(ids, source)
    with open_memories(db, user, workspace, embedder) as memories:
        ids = _owned_from(memories, source, ask=not yes) if source else list(dict.fromkeys(ids or ()))
        deleted = memories.delete_many(ids)
    if as_json:
        terminal.print_json({"deleted": deleted, "ids": ids})
        return
    terminal.say(f"Deleted {terminal.counted(deleted)}.")
    if source and deleted > _MOST_IDS_PRINTED:
        restoring = command_line(db, user, workspace, "restore", f"--source={source}")
        terminal.say(f"To restore these, and any deleted earlier from that source: {restoring}")
    elif deleted:
        terminal.say(f"To undo: {command_line(db, user, workspace, 'restore', *ids)}")


def restore(
    db: Database,
    user: User,
    ids: Ids = None,
    workspace: Workspace = DEFAULT_WORKSPACE,
    source: FromSource = None,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Bring back deleted memories, all or nothing."""
    _require_one_of(ids, source)
    with open_memories(db, user, workspace, embedder) as memories:
        if source:
            ids = _deleted_from(memories, source)
        restored = memories.restore_many(ids or ())
    if as_json:
        terminal.print_json({"restored": len(restored), "ids": [memory.id for memory in restored]})
    else:
        terminal.say(f"Restored {terminal.counted(len(restored))}.")


def _require_one_of(ids: list[str] | None, source: str | None) -> None:
    # An unset shell variable must not choose every memory that has no source.
    if source is not None and not source.strip():
        raise typer.BadParameter("--source is empty.")
    if bool(ids) == bool(source):
        raise typer.BadParameter("give either an id, or --source for all from one source.")


def _owned_from(memories: "Memories", source: str, *, ask: bool = False) -> list[str]:
    """`ask` is for a deletion."""
    found = every_match(memories, source=source)
    own = [memory for memory in found if memory.owner == memories.user]
    if not own:
        hint = where_else(memories) or similar_sources(memories, source)
        raise NotFound(f"None of {memories.user!r}'s own memories is from {source!r}.{hint}")
    if others := len(found) - len(own):
        terminal.remark(f"Leaving out {terminal.counted(others)} that someone else owns.")
    if ask and sys.stdin.isatty():
        shared = sum(memory.audience != "me" for memory in own)
        loss = f" Other people will lose {shared:,} of them." if shared else ""
        question = f'Delete {terminal.counted(len(own))} from "{source}"?{loss}'
        typer.confirm(terminal.one_line(question), abort=True, err=True)
    return [memory.id for memory in own]


def _deleted_from(memories: "Memories", source: str) -> list[str]:
    removed = memories.recently_deleted(limit=_EVERY)
    gone = [memory for memory in removed if memory.state == "deleted" and "restore" in memory.actions]
    ids = [memory.id for memory in gone if memory.source.label == source.strip()]
    if not ids:
        hint = similar_among([memory.source.label for memory in gone], source) or where_else(memories)
        raise NotFound(f"No deleted memory is from {source!r}.{hint}")
    return ids


def _expiry(given: str | None) -> datetime | EllipsisType | None:
    """As `Memories.update` takes it."""
    if given is None:
        return ...
    if given == "never":
        return None
    try:
        moment = datetime.fromisoformat(given)
        if len(given) <= len("2026-12-31"):
            moment = datetime.combine(date.fromisoformat(given), time(23, 59, 59))
    except ValueError:
        raise typer.BadParameter("--expires takes a date such as 2026-12-31, or never.") from None
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if moment <= datetime.now(UTC):
        raise typer.BadParameter("--expires is in the past.")
    return moment
