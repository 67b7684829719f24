"""The commands, and how a failure reaches the terminal."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from memory_manager.cli import corrections, queries, servers, terminal, transfers, upkeep
from memory_manager.domain.errors import MemoryManagerError

PROGRAM = "memory-manager"
_DEBUG = "MEMORY_MANAGER_DEBUG"

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)
app.command()(servers.demo)
app.command()(servers.serve)
app.command("list")(queries.list_memories)
app.command()(queries.recall)
app.command()(corrections.add)
app.command()(corrections.edit)
app.command()(corrections.delete)
app.command()(corrections.restore)
app.command("import")(transfers.import_file)
app.command()(transfers.undo_import)
app.command()(transfers.export)
app.command()(upkeep.erase)
app.command()(upkeep.maintain)
app.command()(upkeep.check)
app.command()(servers.mcp)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        terminal.say(version("reflex-memory-manager"))
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """See, move and look after what an assistant remembers."""


def run(arguments: Sequence[str]) -> int:
    """Returns the exit status: 1 for a failure, 2 for a mistake in the arguments, 130 for Ctrl-C."""
    try:
        status = app(list(arguments) or ["--help"], prog_name=PROGRAM, standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        early = arguments and arguments[0].startswith("--")
        hint = f". Options follow the command, as in: {PROGRAM} list --db PATH --user ID" if early else ""
        message = " ".join(error.format_message().split())
        return _fail(message.rstrip(".") + hint if hint else message, error.exit_code)
    except typer.Abort:
        return _fail("Stopped. Nothing was changed.")
    except MemoryManagerError as error:
        return _fail(str(error))
    except OSError as error:
        # Python would try the same output again as it exits, and print a traceback.
        if sys.stdout is sys.__stdout__:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(error, BrokenPipeError):
            return 1
        return _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    except Exception as error:
        if os.environ.get(_DEBUG):
            raise
        return _fail(f"An unexpected {type(error).__name__} occurred. Set {_DEBUG}=1 to see where.")
    return status or 0


def main() -> None:
    """The entry point of `memory-manager`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))


def _fail(message: str, status: int = 1) -> int:
    terminal.remark(f"Error: {message}")
    return status
