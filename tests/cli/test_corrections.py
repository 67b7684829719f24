import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from memory_manager import NewMemory


def texts(memories):
    return sorted(memory.text for memory in memories.browse().items)


def test_a_memory_is_added_edited_deleted_and_restored(cli, as_dana, dana):
    details = ["--category", "Customers", "--source", "Call", "--expires", "2099-01-31", "--pin"]
    added = as_dana("add", "Northfield has 25 seats", *details, "--json").json
    assert (added["category"], added["source"]["label"], added["pinned"]) == ("Customers", "Call", True)
    again = as_dana("add", "Northfield has 25 seats")
    assert (again.out, "already remembered" in again.err) == (f"Found {added['id']}\n", True)
    assert dana.get(added["id"]).expires_at.isoformat() == "2099-01-31T23:59:59+00:00"

    changes = ["Northfield has 40 seats", "--expires", "never", "--unpin"]
    assert as_dana("edit", added["id"], *changes).out == "Saved 1 memory.\n"
    now = dana.get(added["id"])
    assert (now.text, now.category, now.expires_at, now.pinned) == (changes[0], "Customers", None, False)

    assert as_dana("delete", added["id"], "no-such-id").status == 1
    said, undo = as_dana("delete", added["id"]).out.splitlines()
    assert (said, texts(dana)) == ("Deleted 1 memory.", [])
    assert cli(*shlex.split(undo)[3:]).out == "Restored 1 memory.\n"


def test_a_source_chooses_exactly_its_own_memories(as_dana, dana, monkeypatch):
    for user in ("dana", "sam"):
        dana.store.workspace().add_member(user)
    dana.store.as_user("sam").remember("Sam's is shared", source="CRM", audience="org")
    sources = {"Has a cat": "CRM", "Likes tea": "CRM", "Left the CRM team": "CRM notes"}
    dana.remember_many(NewMemory(text=text, source=source) for text, source in sources.items())
    assert len(as_dana("list", "--source", "CRM", "--json").json) == 3
    assert "Try --source with: CRM" in as_dana("delete", "--source", "crm").err
    refiled = as_dana("edit", "--source", "CRM", "--category", "Old", "--json").json
    assert [memory["category"] for memory in refiled] == ["Old", "Old"]

    with monkeypatch.context() as terminal:
        terminal.setattr(sys.stdin, "isatty", lambda: True)
        terminal.setattr("typer.confirm", lambda question, **_: sys.exit(question))
        with pytest.raises(SystemExit, match='Delete 2 memories from "CRM"'):
            as_dana("delete", "--source", "CRM")
        deleted = as_dana("delete", "--source", "CRM", "--yes", "--json")
    assert (deleted.json["deleted"], "1 memory that someone else owns" in deleted.err) == (2, True)
    assert texts(dana) == ["Left the CRM team", "Sam's is shared"]
    assert "Try --source with: CRM." in as_dana("restore", "--source", "crm").err
    assert as_dana("restore", "--source", "CRM", "--json").json["restored"] == 2
    dana.remember("Plays chess", source="crm")
    assert "Try --source with: CRM, crm." in as_dana("delete", "--source", "Crm").err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("add ' '", "text"),
        ("add Tea --expires 03/04/2099", "2026-12-31"),
        ("add Tea --expires 2001-01-01", "in the past"),
        ("edit an-id", "give a new text"),
        ("edit an-id --pin --unpin", "disagree"),
        ("delete", "either an id"),
        ("delete an-id --source CRM", "either an id"),
        ("delete --source ''", "empty"),
    ],
)
def test_a_mistake_is_named_and_makes_no_store(as_dana, db, command, cause):
    ran = as_dana(*shlex.split(command))
    assert (ran.status > 0, cause in ran.err, Path(db).exists()) == (True, True, False), ran.err


def test_explain_says_why_each_was_left_out_and_is_not_a_use(as_dana, dana):
    seats, old, _ = dana.remember_many(["Northfield has 40 seats", "Northfield had 25 seats", "Likes tea"])
    dana.delete(old.id)
    dana.store.as_user("dana", agent="Editor").remember("Northfield wants more seats", agent_only=True)
    asking = ["recall", "How many seats does Northfield have?", "--agent", "Milky"]
    reasons = {one["memory"]["text"]: one["reason"] for one in as_dana(*asking, "--explain", "--json").json}
    assert reasons == {
        seats.text: None,
        old.text: "deleted",
        "Northfield wants more seats": "other_agent",
        "Likes tea": "below_floor",
    }
    header, first, *rest = as_dana(*asking, "--explain").out.splitlines()
    assert header.split() == ["Score", "Meaning", "Keyword", "Strength", "Recalled", "Memory"]
    assert (first.split()[4], "kept to another agent" in "".join(rest)) == ("yes", True)
    assert [hit["memory"]["id"] for hit in as_dana(*asking, "--json").json] == [seats.id]
    assert dana.get(seats.id).uses == 0


def test_import_offers_to_bring_back_what_was_deleted(cli, as_dana, dana, tmp_path):
    dana.remember("Likes tea")
    as_dana("export", file := tmp_path / "mine.json")
    dana.clear_all()
    assert "To bring back 1 deleted memory, import with --restore-deleted." in as_dana("import", file).out
    assert "Would bring back 1 memory" in as_dana("import", file, "--restore-deleted", "--dry-run").out
    _, said, undo = as_dana("import", file, "--restore-deleted").out.splitlines()
    assert (said, texts(dana)) == ("Brought back 1 memory that had been deleted here.", ["Likes tea"])
    assert (cli(*shlex.split(undo)[3:]).out, texts(dana)) == ("Removed 1 memory.\n", [])


_SERVING = """
import asyncio
from memory_manager.demo import panel_app

async def until_compared():
    assert panel_app.maintain in panel_app.app.get_lifespan_tasks()
    running = asyncio.create_task(panel_app.maintain())
    while not running.done() and not panel_app.current(None).conflicts():
        await asyncio.sleep(0.05)

asyncio.run(until_compared())
"""


@pytest.mark.long
def test_serves_app_finds_a_large_imports_conflicts(dana, db, tmp_path, monkeypatch):
    dana.import_memories(["Northfield has 25 seats", "Northfield has 40 seats", *map(str, range(1000, 1500))])
    assert dana.conflicts() == []
    monkeypatch.setenv("MEMORY_MANAGER_APP_DB", db)
    monkeypatch.setenv("MEMORY_MANAGER_APP_USER", "dana")
    subprocess.run([sys.executable, "-c", _SERVING], cwd=tmp_path, check=True, timeout=120)
    assert any("seats" in pair.first.text for pair in dana.conflicts())
