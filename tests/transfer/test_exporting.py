import csv
import io
import json
import stat
from datetime import timedelta

import pytest
from markdown_it import MarkdownIt

from memory_manager import InvalidInput, Source
from memory_manager.transfer import export_memories, exports, import_memories, save_export

FORMULAS = [
    "=1+1",
    "+44 20 7946 0000",
    "-5 is cold",
    "@sam approves",
    "＝SUM(A1)",
    "'=already quoted",
    "\x01=1",
]


def test_json_comes_back_with_its_history_as_the_importers_own_private_fact(store, dana, clock):
    store.workspace("acme").add_member("dana")
    store.workspace("acme").add_member("sam")
    source = Source(label="Call notes", at=clock.now - timedelta(days=9), url="https://a.example/1")
    expiry = clock.now + timedelta(days=30)
    seats = dana.remember("Northfield has 25 seats", category="Sales", source=source, expires_at=expiry)
    dana.recall("Northfield seats", response_id="r1", label="renewal prep")
    clock.advance(days=1)
    edited_at = clock.now
    dana.edit(seats.id, "Northfield has 40 seats")
    dana.set_audience(seats.id, "org")
    exported = export_memories(dana)
    document = json.loads(exported)
    assert (document["format"], document["version"]) == ("reflex-memory-manager", 1)
    assert [(use["label"], use["version"]) for use in document["memories"][0]["usages"]] == [
        ("renewal prep", 1)
    ]

    clock.advance(days=1)
    sam = store.as_user("sam", "elsewhere")
    assert import_memories(sam, io.StringIO(exported)).added == 1
    [copy] = sam.browse().items
    assert (copy.owner, copy.audience, copy.uses) == ("sam", "me", 0)
    assert (copy.category, copy.source, copy.expires_at) == ("Sales", source, expiry)
    assert [(entry.action, entry.text, entry.replaced_at) for entry in sam.history(copy.id)] == [
        ("imported", "Northfield has 25 seats", edited_at),
        ("edited", "Northfield has 40 seats", None),
    ]


@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_an_export_holds_what_the_person_owns_and_adds_nothing_when_imported_back(leo, format):
    store = leo.store
    for user in ("leo", "sam"):
        store.workspace().add_member(user)
    store.as_user("sam").remember("Sam taught everyone this", audience="org")
    leo.delete(leo.remember("Leo deleted this").id)
    leo.remember("Leo shared this", audience="org")
    leo.remember("Leo keeps this everywhere", scope="account")
    store.as_user("leo", agent="Milky").remember("Only Milky knows this", agent_only=True)
    store.as_user("leo", conversation="c1").remember("Only one chat knows this", scope="conversation")
    exported = export_memories(leo, format=format)
    assert "Sam taught" not in exported
    assert "Leo deleted" not in exported
    assert import_memories(leo, io.StringIO(exported)).skipped == {"duplicate": 4}
    elsewhere = import_memories(store.as_user("kim"), io.StringIO(exported))
    assert elsewhere.added == 4
    assert [warning.kind for warning in elsewhere.warnings] == ["restricted"]


@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_a_fact_reaches_the_same_agents_channels_and_conversations_after_a_round_trip(leo, format):
    store = leo.store

    def recalled(user):
        askers = (("Milky", None), ("=Doc", None), ("Other", None), ("Other", "c1"))
        handles = (store.as_user(user, agent=agent, conversation=chat) for agent, chat in askers)
        found = (handle.recall("code", k=10, min_score=0) for handle in handles)
        return [sorted(hit.memory.text for hit in hits) for hits in found]

    for agent in ("Milky", "=Doc"):
        store.as_user("leo", agent=agent).remember("Safe code", agent_only=True)
    store.as_user("leo", conversation="c1").remember("Door code", scope="conversation")
    store.as_user("leo", conversation="c1").remember("Dress code")
    leo.remember("Team code", scope="channel")
    exported = export_memories(leo, format=format).replace("general", "sales").encode()
    kim = store.as_user("kim")
    assert import_memories(kim, exported).added == 5
    assert recalled("kim") == [
        ["Dress code", "Safe code"],
        ["Dress code", "Safe code"],
        ["Dress code"],
        ["Door code", "Dress code"],
    ]
    assert [m.channel for m in kim.browse("Team").items] == ["sales"]
    assert import_memories(kim, exported).skipped == {"duplicate": 5}
    assert import_memories(kim, b"Safe code").skipped == {"duplicate": 1}
    assert store.check() == []


def test_a_formula_stays_text_in_a_spreadsheet_and_comes_back_as_it_was(leo, tmp_path):
    for text in FORMULAS:
        leo.remember(text, category="=CAT()", source=Source(label="@SOURCE", url="=URL()"))
    save_export(leo, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,")
    rows = list(csv.reader(io.StringIO(export_memories(leo, format="csv"))))[1:]
    assert [row[:4] for row in rows] == [[f"'{text}", "'=CAT()", "'@SOURCE", "'=URL()"] for text in FORMULAS]
    sam = leo.store.as_user("sam")
    import_memories(sam, tmp_path / "out.csv")
    found = {(m.text, m.category, m.source.label, m.source.url) for m in sam.browse().items}
    assert found == {(text, "=CAT()", "@SOURCE", "=URL()") for text in FORMULAS}


def test_markdown_shows_a_memory_as_its_text_and_nothing_else(leo):
    tricky = [
        "![x](https://a.example/x)",
        "<script>1</script>",
        "# Title",
        "1. One",
        "a\n\n- b",
        "**b** _i_ &amp;",
    ]
    leo.remember_many(tricky)
    tokens = MarkdownIt().parse(export_memories(leo, format="markdown"))
    lines = [token.children for token in tokens if token.type == "inline"]
    assert {part.content for line in lines for part in line if part.type != "text"} == {"<br>"}
    shown = ["".join(part.content for part in line).replace("<br>", "\n") for line in lines]
    assert [line for line in shown[2:] if not line.startswith("Learned")] == tricky


@pytest.mark.parametrize("format", ["json", "csv", "markdown"])
def test_an_empty_export_imports_as_nothing(leo, format):
    assert import_memories(leo, export_memories(leo, format=format).encode()).rows == ()


def test_a_saved_export_is_private_and_a_failed_one_leaves_the_old_file(leo, tmp_path, monkeypatch):
    leo.remember("Likes tea")
    (tmp_path / "out").mkdir()
    path = tmp_path / "out" / "memories.md"
    save_export(leo, path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    def disk_fills(*_):
        yield "half"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(exports, "pieces", disk_fills)
    with pytest.raises(InvalidInput, match="No space left"):
        save_export(leo, path)
    assert "- Likes tea" in path.read_text()
    assert list(path.parent.iterdir()) == [path]


def test_an_export_does_not_overwrite_the_store(leo, tmp_path):
    leo.remember("Likes tea")
    with pytest.raises(InvalidInput, match="is a database"):
        save_export(leo, tmp_path / "leo.db")
    assert leo.count() == 1


@pytest.mark.parametrize("name", ["out.xlsx", "out.TSV", "out.json.gz"])
def test_a_name_that_promises_another_format_is_refused(leo, tmp_path, name):
    with pytest.raises(InvalidInput, match=r"Name it \.json, \.csv or \.md"):
        save_export(leo, tmp_path / name)
    assert not (tmp_path / name).exists()
