"""Commands that run until they are stopped."""

from importlib.util import find_spec
from typing import Annotated

import typer

from memory_manager.cli.options import (
    DEFAULT_PORT,
    DEFAULT_WORKSPACE,
    EMBEDDER_HELP,
    Database,
    Embedder,
    Port,
    User,
    Workspace,
)
from memory_manager.cli.stores import open_memories, reembed
from memory_manager.domain.errors import MemoryManagerError


def demo(
    # Not from the environment, where they may name a real store that the samples must stay out of.
    db: Annotated[str, typer.Option(metavar="PATH|URL", help="The demo's store.")] = ".data/demo.db",
    user: Annotated[str, typer.Option(metavar="ID", help="Whose memory it shows.")] = "leo",
    workspace: Annotated[str, typer.Option(metavar="NAME", help="Their workspace.")] = DEFAULT_WORKSPACE,
    port: Port = DEFAULT_PORT,
    embedder: Annotated[str | None, typer.Option(metavar="NAME", help=EMBEDDER_HELP)] = None,
) -> None:
    """Run the demo app, with sample memories.

    With --embedder, its store is first moved to that one.
    """
    from memory_manager.agent.understanding.close_reading.reader import CloseReader
    from memory_manager.demo.launch import run_demo
    from memory_manager.service.runtime.handles import model_supply

    with open_memories(db, user, workspace, embedder, create=True) as memories:
        if embedder and memories.store.status().reason == "embedder_mismatch":
            reembed(memories.store)
        CloseReader(model_supply(memories.store)).fetch()
    run_demo(db=db, user=user, workspace=workspace, port=port, embedder=embedder)


def serve(
    db: Database,
    user: User,
    workspace: Workspace = DEFAULT_WORKSPACE,
    port: Port = DEFAULT_PORT,
    embedder: Embedder = None,
) -> None:
    """Show one person's panel over an existing store, on loopback.

    While it runs, it also maintains the store: every minute, and after an import in the panel.
    """
    from memory_manager.demo.launch import run_panel

    # A mistake shows before the interface is built.
    with open_memories(db, user, workspace, embedder):
        pass
    run_panel(db=db, user=user, workspace=workspace, port=port, embedder=embedder)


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
    embedder: Embedder = None,
) -> None:
    """Offer one person's memory to an MCP client, over stdio.

    The store is made if it does not exist.
    """
    if find_spec("mcp") is None:
        raise MemoryManagerError("This command needs an extra: pip install 'reflex-memory-manager[mcp]'")
    from memory_manager.agent.mcp import memory_server

    with open_memories(db, user, workspace, embedder, create=True) as memories:
        memory_server(memories.store.as_user(user, workspace, agent=agent)).run()
