"""`memory-manager demo` and `serve`. Importing this imports neither Reflex nor the components."""

import contextlib
import os
import signal
import sys

from memory_manager.demo.hosting.build import Site, build
from memory_manager.demo.hosting.server import Server, claim_port
from memory_manager.demo.settings import Settings

DEFAULT_PORT = 3000
DEMO = Site(name="demo", module="memory_manager.demo.app")
PANEL = Site(name="panel", module="memory_manager.demo.panel_app")


def run_demo(
    *,
    db: str | os.PathLike[str] = Settings.db,
    user: str = Settings.user,
    workspace: str = Settings.workspace,
    port: int = DEFAULT_PORT,
    embedder: str | None = None,
) -> None:
    """Serve the demo until Ctrl-C or SIGTERM, seeding the sample memories on the first run."""
    _run(DEMO, Settings(db=os.fspath(db), user=user, workspace=workspace, embedder=embedder), port)


def run_panel(
    *,
    db: str | os.PathLike[str],
    user: str,
    workspace: str = Settings.workspace,
    port: int = DEFAULT_PORT,
    embedder: str | None = None,
) -> None:
    """Serve one person's panel over an existing store until Ctrl-C or SIGTERM."""
    _run(PANEL, Settings(db=os.fspath(db), user=user, workspace=workspace, embedder=embedder), port)


def _run(site: Site, settings: Settings, port: int) -> None:
    port = claim_port(port)
    # A shell starts background jobs with SIGINT ignored, so that one is set too.
    stops = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(stop, signal.default_int_handler) for stop in stops]
    try:
        with contextlib.suppress(KeyboardInterrupt):
            folder = build(site, on_start=_say_building)
            with Server(folder, port=port, environment=settings.to_environment()) as server:
                print(f"Running at {server.url}/ (Ctrl-C stops it)", flush=True)
                server.wait()
    finally:
        for stop, handler in zip(stops, previous, strict=True):
            signal.signal(stop, handler)


def _say_building() -> None:
    print("Building the interface. Later starts reuse this build.", file=sys.stderr, flush=True)
