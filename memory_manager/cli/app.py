"""The commands, and how a failure reaches the terminal."""

import sys

import typer

from memory_manager.cli import serving
from memory_manager.domain.errors import MemoryManagerError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(serving.demo)
app.command()(serving.serve)


def main() -> None:
    try:
        app(prog_name="memory-manager")
    except MemoryManagerError as error:
        sys.exit(f"Error: {error}")
