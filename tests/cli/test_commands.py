import io
import json
import shlex
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from memory_manager import HashedEmbedder, Memory
from memory_manager.cli import queries
from memory_manager.demo import launch
from tests.transfer.files import SAMPLES


def test_list_prints_every_memory_with_every_field(as_dana, dana, monkeypatch):
    monkeypatch.setattr(queries, "_PAGE", 2)
    dana.remember_many(["Likes tea", "Works from Lisbon", "Has a cat"])
    dana.remember("Kite & Co pays late", category="Customers", source="Invoices")
    dana.store.as_user("sam").remember("Sam's own")
    listed = as_dana("list", "--json").json
    assert [Memory.model_validate(fields) for fields in listed] == dana.browse().items
    assert listed[0].keys() == Memory.model_fields.keys()
    header, row = as_dana("list", "--category", "Customers").out.splitlines()
    assert header.split() == ["Memory", "Category", "Source", "Learned", "Id"]
    assert row.startswith("Kite & Co pays late  Customers  Invoices")
    assert [memory["text"] for memory in as_dana("list", "lisb", "--json").json] == ["Works from Lisbon"]


def test_an_empty_list_hints_at_a_mistyped_user_or_workspace(cli, as_dana, db, dana):
    dana.store.as_user("dana", "acme").remember("Likes tea")
    assert as_dana("list", "--json") == (0, "[]\n", "No memories. Try --workspace with: acme.\n")
    assert "nothing of 'dnaa'" in cli("list", "--db", db, "--user", "dnaa").err


def test_recall_finds_by_meaning_and_is_not_a_use(as_dana, dana):
    seats, _ = dana.remember_many(["Northfield Dental has 25 seats", "Likes tea"])
    [hit] = as_dana("recall", "How many licences does Northfield have?", "--json").json
    assert (hit["memory"]["id"], 0 < hit["score"] <= 1) == (seats.id, True)
    assert len(as_dana("recall", "seats", "--min-score", 0, "-k", 2).out.splitlines()) == 3
    assert dana.get(seats.id).uses == 0


def test_import_reports_what_it_skipped_and_prints_a_command_that_undoes_it(cli, as_dana):
    added, left_out, undo = as_dana("import", SAMPLES / "openmemory.zip").out.splitlines()
    assert added == "Added 2 memories (read as openmemory)."
    assert left_out == "Skipped 1 deleted in the file (row 2)."
    again = as_dana("import", SAMPLES / "openmemory.zip", "--json").json
    assert (again["added"], again["skipped"], again["batch_id"]) == (0, {"duplicate": 2, "deleted": 1}, None)
    [undoable] = as_dana("undo-import", "--json").json
    assert undoable["batch_id"] in undo
    assert cli(*shlex.split(undo.removeprefix("To undo: memory-manager "))).out == "Removed 2 memories.\n"
    assert as_dana("list", "--json").json == []


def test_a_dry_run_or_a_refused_file_makes_no_store(as_dana, db, tmp_path):
    assert "Zoë's review" in as_dana("import", SAMPLES / "sheet.csv", "--dry-run").out
    assert as_dana("import", tmp_path / "none.csv").status == 1
    assert not Path(db).exists()


@pytest.mark.parametrize(
    ("content", "flag", "answer"),
    [
        (b"text,date\nA,03/04/2026", "--date-order", "dmy"),
        (b"text,user\nA,al\nB,bo", "--person", "al"),
        (b"thing,category\nA,B", "--column", "thing"),
        ("Zoë ".encode() + "Café".encode("cp1252"), "--encoding", "windows-1252"),
    ],
)
def test_what_a_file_leaves_open_names_the_flag_that_settles_it(as_dana, monkeypatch, content, flag, answer):
    def piped(*options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return as_dana("import", "-", "--json", *options)

    asked = piped()
    assert (asked.status, asked.out) == (1, "")
    assert answer in asked.err.partition(f"Give {flag} with one of:")[2]
    assert piped(flag, answer).json["added"] == 1


def test_an_import_names_an_encoding_that_is_not_unicode(as_dana, tmp_path):
    (file := tmp_path / "old.txt").write_bytes("Любит чай".encode("cp1251"))
    assert "read as windows-1251" in as_dana("import", file, "--dry-run").err
    assert as_dana("import", file, "--dry-run", "--json").json["encoding"] == "windows-1251"
    assert as_dana("import", file, "--encoding", "koi8-r", "--json").json["encoding"] == "koi8-r"


def test_a_long_import_shows_progress_apart_from_its_result(as_dana, tmp_path, monkeypatch):
    content = tmp_path / "long.txt"
    content.write_text("\n".join(f"Fact {number}" for number in range(2_000)))
    monkeypatch.setattr("memory_manager.search.named_embedders.MiniLMEmbedder", HashedEmbedder)
    ran = as_dana("import", content, "--json")
    assert ran.json["added"] == 2_000
    assert ran.err.startswith("Preparing: ")
    assert ran.err.endswith("Saving: 2,000 of 2,000\n")


def test_export_follows_the_suffix_or_the_flag(as_dana, dana, tmp_path):
    dana.remember("Zoë likes tea")
    assert as_dana("export").json["memories"][0]["text"] == "Zoë likes tea"
    assert as_dana("export", "--format", "csv").out.splitlines()[1].startswith('"Zoë likes tea",')
    assert as_dana("export", tmp_path / "out.md").out == ""
    assert "- Zoë likes tea" in (tmp_path / "out.md").read_text("utf-8")
    assert as_dana("export", "--json", "--format", "csv").status == 2


def test_erase_needs_a_yes_and_takes_only_what_was_named(cli, as_dana, dana, db):
    tea, _ = dana.remember_many(["Likes tea", "Has a cat"])
    sam = dana.store.as_user("sam")
    sam.remember("Likes coffee")
    assert "--yes" in as_dana("erase", "--account").err
    assert "either --id for one memory, or --account" in as_dana("erase", "--yes").err
    assert as_dana("erase", "--yes", "--account", "--id", tea.id).status == 2
    assert as_dana("erase", "--yes", "--account", "--workspace", "default").status == 2
    assert as_dana("erase", "--yes", "--id", "").status == 1
    assert cli("erase", "--yes", "--account", "--db", db, "--user", "dnaa").status == 1
    assert dana.count() == 2
    assert as_dana("erase", "--yes", "--id", tea.id, "--json").json == {"erased": 1}
    assert (dana.count(), dana.history(tea.id)[0].text) == (1, None)
    assert as_dana("erase", "--yes", "--account").status == 0
    assert (dana.count(), sam.count()) == (0, 1)


@pytest.mark.parametrize(("answer", "left"), [("n", 1), ("y", 0)])
@pytest.mark.parametrize("whole", [True, False])
def test_erase_asks_at_a_terminal_and_says_what_would_go(as_dana, dana, monkeypatch, whole, answer, left):
    tea = dana.edit(dana.remember("Likes coffee").id, "Likes tea")
    keyboard = io.StringIO(f"{answer}\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    account = "the account 'dana' and its 1 memory, shared or not, in every workspace (default)"
    what, options = (account, ["--account"]) if whole else ('"Likes tea"', ["--id", tea.id])
    assert f"Erase {what}, for good?" in as_dana("erase", *options).err
    assert dana.count() == left


def test_maintain_prunes_and_check_finds_tampering(cli, dana, db):
    dana.remember("On call this week", expires_at=datetime.now(UTC) - timedelta(days=1))
    dana.remember("Likes tea")
    assert cli("maintain", "--db", db, "--json").json["pruned"] == 1
    assert cli("check", "--db", db, "--json").json == {"ok": True, "differences": []}
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE mm_memory SET state = 'live'")
    failed = cli("check", "--db", db, "--json")
    assert (failed.status, json.loads(failed.out)["ok"]) == (1, False)


def test_demo_keeps_its_samples_out_of_a_store_named_in_the_environment(cli, dana, db, tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMORY_MANAGER_DB", db)
    monkeypatch.setattr(launch, "run_demo", lambda **options: launched.append(options["db"]))
    monkeypatch.setattr(launch, "run_panel", lambda **options: launched.append(options["db"]))
    cli("demo")
    cli("serve", "--user", "dana")
    assert launched == [".data/demo.db", db]


def test_a_mistyped_user_does_not_empty_a_backup(cli, db, dana, tmp_path):
    backup = tmp_path / "backup.json"
    backup.write_text("yesterday")
    ran = cli("export", backup, "--db", db, "--user", "dna")
    assert (ran.status, backup.read_text()) == (1, "yesterday")
    assert "nothing of 'dna'" in ran.err


def test_an_option_before_the_command_is_told_where_to_go(cli, db):
    ran = cli("--db", db, "list")
    assert ran.status == 2
    assert "Options follow the command" in ran.err
