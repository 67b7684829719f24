"""Commands that run until they are stopped."""

from importlib.util import find_spec
from typing import Annotated

import typer

from memory_manager.cli.options import DEFAULT_PORT, DEFAULT_WORKSPACE, Database, Port, User, Workspace
from memory_manager.cli.stores import open_memories
from memory_manager.domain.errors import MemoryManagerError


def demo(
    # Not from the environment, where they may name a real store that the samples must stay out of.
    db: Annotated[str, typer.Option(metavar="PATH|URL", help="The demo's store.")] = ".data/demo.db",
    user: Annotated[str, typer.Option(metavar="ID", help="Whose memory it shows.")] = "leo",
    workspace: Annotated[str, typer.Option(metavar="NAME", help="Their workspace.")] = DEFAULT_WORKSPACE,
    port: Port = DEFAULT_PORT,
) -> None:
    """Run the demo app, with sample memories."""
    from memory_manager.demo.launch import run_demo

    _check_before_building(db, user, workspace, create=True)
    run_demo(db=db, user=user, workspace=workspace, port=port)


def serve(
    db: Database, user: User, workspace: Workspace = DEFAULT_WORKSPACE, port: Port = DEFAULT_PORT
) -> None:
    """Show one person's panel over an existing store, on loopback.

    While it runs, it also maintains the store: every minute, and after an import in the panel.
    """
    from memory_manager.demo.launch import run_panel

    _check_before_building(db, user, workspace, create=False)
    run_panel(db=db, user=user, workspace=workspace, port=port)


def mcp(
    db: Database,
    user: User,
    workspace: Workspace = DEFAULT_WORKSPACE,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Who writes and recalls. By default, the name that the client gives."
        ),
    ] = None,
) -> None:
    """Offer one person's memory to an MCP client, over stdio.

    The store is made if it does not exist.
    """
    if find_spec("mcp") is None:
        raise MemoryManagerError("This command needs an extra: pip install 'reflex-memory-manager[mcp]'")
    from memory_manager.agent.mcp import memory_server

    with open_memories(db, user, workspace, create=True) as memories:
        memory_server(memories.store.as_user(user, workspace, agent=agent)).run()


def _check_before_building(db: str, user: str, workspace: str, *, create: bool) -> None:
    with open_memories(db, user, workspace, create=create):
        pass
