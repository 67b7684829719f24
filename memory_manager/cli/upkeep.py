"""Commands for whoever looks after the store."""

import sys
from typing import Annotated

import typer

from memory_manager.cli import stores, terminal
from memory_manager.cli.options import DEFAULT_WORKSPACE, Database, Embedder, Json, User, Workspace
from memory_manager.cli.stores import open_memories, open_store
from memory_manager.domain.errors import InvalidInput, MemoryManagerError, NotFound

_QUOTED = 200


def erase(
    context: typer.Context,
    db: Database,
    user: User,
    memory_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="Erase this memory, with its history, or this quote."),
    ] = None,
    account: Annotated[
        bool, typer.Option("--account", help="Erase all that they own, in every workspace, shared or not.")
    ] = False,
    workspace: Workspace = DEFAULT_WORKSPACE,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask. A script must give this.")] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Erase one memory, or a person's account, for good.

    Give either --id or --account.
    """
    if account == (memory_id is not None):
        raise typer.BadParameter("give either --id for one memory, or --account for all that a person owns.")
    source = context.get_parameter_source("workspace")
    if account and source and source.name == "COMMANDLINE":
        raise typer.BadParameter("--workspace goes with --id: an account is erased from every workspace.")
    with open_memories(db, user, workspace, embedder) as memories:
        if memory_id is not None:
            try:
                said = [entry.text for entry in memories.history(memory_id) if entry.text]
            except NotFound:
                said = [memories.get_quote(memory_id).text]
            _confirm(f'"{said[-1][:_QUOTED]}"' if said else f"memory {memory_id}", yes)
            memories.erase(memory_id)
            erased = 1
        else:
            known = next((summary for summary in memories.store.users() if summary.user == user), None)
            if known is None:
                raise NotFound(f"The store holds nothing of {user!r}.")
            where = f" ({', '.join(known.workspaces)})" if known.workspaces else ""
            owned = f"{terminal.counted(known.memories)}, shared or not, in every workspace{where}"
            _confirm(f"the account {user!r} and its {owned}", yes)
            erased = memories.store.erase_user(user)
    if as_json:
        terminal.print_json({"erased": erased})
    else:
        terminal.say(f"Erased {terminal.counted(erased)}.")


def maintain(
    db: Database,
    reembed: Annotated[
        bool, typer.Option("--reembed", help="First move the store to --embedder, or finish such a move.")
    ] = False,
    embedder: Embedder = None,
    as_json: Json = False,
) -> None:
    """Prune, merge duplicates, and finish deferred work."""
    from memory_manager.agent.upkeep import stand_in

    with open_store(db, embedder) as store:
        stand_in(store)
        reembedded = stores.reembed(store) if reembed else 0
        report = store.maintain()
    report = report.model_copy(update={"embedded": report.embedded + reembedded})
    if as_json:
        terminal.print_json(report.model_dump())
        return
    conflicts = terminal.counted(report.conflicts_found, "conflict", "conflicts")
    done = f"Pruned {report.pruned:,}, merged {report.merged:,}, embedded {report.embedded:,}"
    terminal.say(f"{done}, found {conflicts}.")


def check(db: Database, embedder: Embedder = None, as_json: Json = False) -> None:
    """Compare every memory with its ledger.

    Prints each difference, and exits with 1 if there is any.
    """
    with open_store(db, embedder) as store:
        differences = store.check()
    if as_json:
        terminal.print_json({"ok": not differences, "differences": differences})
    else:
        for line in differences or ["The store agrees with its ledger."]:
            terminal.say(line)
    if differences:
        found = terminal.counted(len(differences), "difference", "differences")
        raise MemoryManagerError(f"The store disagrees with its ledger: {found}.")


def _confirm(what: str, already: bool) -> None:
    if already:
        return
    if not sys.stdin.isatty():
        raise InvalidInput("Erasing cannot be undone. Give --yes to go ahead.")
    typer.confirm(terminal.one_line(f"Erase {what}, for good?"), abort=True, err=True)
