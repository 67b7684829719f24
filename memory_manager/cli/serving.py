"""Commands that run until they are stopped."""

from memory_manager.cli.opening import open_store
from memory_manager.cli.options import DEFAULT_PORT, DEFAULT_WORKSPACE, Database, Port, User, Workspace


def demo(
    db: Database = ".data/demo.db",
    user: User = "leo",
    workspace: Workspace = DEFAULT_WORKSPACE,
    port: Port = DEFAULT_PORT,
) -> None:
    """Run the demo app. Its first run seeds the sample memories."""
    from memory_manager.demo.launch import run_demo

    with open_store(db, create=True) as store:
        store.as_user(user, workspace)
    run_demo(db=db, user=user, workspace=workspace, port=port)


def serve(
    db: Database, user: User, workspace: Workspace = DEFAULT_WORKSPACE, port: Port = DEFAULT_PORT
) -> None:
    """Show one person's panel over an existing store, on loopback."""
    from memory_manager.demo.launch import run_panel

    with open_store(db) as store:
        store.as_user(user, workspace)
    run_panel(db=db, user=user, workspace=workspace, port=port)
