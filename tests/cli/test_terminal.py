import os
import subprocess
import sys
from pathlib import Path

import pytest

from memory_manager.cli import queries
from memory_manager.cli.reference import reference

HOSTILE = "Tea \x1b[2J\x1b]0;title\x07 \x9b31m\r\u202eevil [bold red]markup[/] :smile:"
COMMAND = [sys.executable, "-m", "memory_manager.cli"]


@pytest.mark.parametrize(
    "command",
    ["list", "recall tea", "export", "erase -y --account", "undo-import a", "serve", "maintain", "check"],
)
def test_a_mistyped_db_is_an_error_and_makes_nothing(cli, tmp_path, command):
    user = [] if command in ("maintain", "check") else ["--user", "dana"]
    ran = cli(*command.split(), "--db", tmp_path / "typo" / "memory.db", *user)
    assert (ran.status, ran.out) == (1, "")
    assert ran.err.startswith("Error: There is no memory store at ")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("lits", 2, "lits"),
        ("list --user dana", 2, "--db"),
        ("recall tea --db a --user dana -k 0", 2, "--k"),
        ("export --db a --user dana --format xml", 2, "markdown"),
        (f"list --user dana --db {__file__}", 1, "not a memory store"),
        ("list --user dana --db mysql://localhost/a", 1, "SQLite and PostgreSQL"),
        ("import \x1b[2Jnone.txt --user dana --db a", 1, "\\x1b[2Jnone.txt cannot be read"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(cli, arguments, status, cause):
    ran = cli(*arguments.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1)
    assert cause in ran.err


def test_a_bug_shows_neither_a_traceback_nor_a_memory(as_dana, monkeypatch):
    monkeypatch.setattr(queries, "open_memories", lambda *_: {}["Door code is 4411"])
    assert (
        as_dana("list").err
        == "Error: An unexpected KeyError occurred. Set MEMORY_MANAGER_DEBUG=1 to see where.\n"
    )


@pytest.mark.parametrize("at_a_terminal", [False, True])
def test_control_characters_and_markup_in_a_memory_are_shown_and_not_obeyed(
    as_dana, dana, monkeypatch, at_a_terminal
):
    dana.remember(HOSTILE, category="\x1b[31mRed", source="\x1b[31mRed")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: at_a_terminal)
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setenv("COLUMNS", "250")
    commands = ["list", "list --json", "recall tea --min-score 0", "export", "export --format markdown"]
    for command in commands + ["export --format csv"] * at_a_terminal:
        out = as_dana(*command.split()).out
        assert not set(out) & set("\x1b\x07\x9b\r\u202e"), command
        assert ":smile:" in out, command
    assert "\\x1b[2J" in as_dana("list").out
    assert "[bold red]markup[/]" in as_dana("list").out
    assert as_dana("list", "--json").json[0]["text"] == HOSTILE


def test_help_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "sqlalchemy", "pydantic", "reflex", "faiss", "mcp", "rich"}


def test_an_ascii_locale_and_a_closed_pipe_cause_no_traceback(dana, db):
    dana.remember("Zoë likes 紅茶")
    listing = [*COMMAND, "list", "--db", db, "--user", "dana"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"Zo\\xeb likes" in subprocess.run(listing, env=ascii_only, capture_output=True, check=True).stdout
    with subprocess.Popen([*listing, "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_the_reference_page_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "cli.md"
    assert page.read_text("utf-8") == reference(), "Run: python -m memory_manager.cli.reference > docs/cli.md"
