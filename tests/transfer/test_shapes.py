import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import pytest

from memory_manager.transfer import ImportQuestion
from tests.transfer.files import SAMPLES, noon, reading, skipped, texts

TEA, REVIEW, LISBON = "Prefers tea to coffee", "Zoë's review is on Fridays", "Works from Lisbon"
END_OF_5_OCTOBER = datetime(2099, 10, 5, 23, 59, 59, 999_999, tzinfo=UTC)
OPENMEMORY = ("personal", "OpenMemory: editor", datetime(2026, 1, 2, 3, 4, 5, 123_456, tzinfo=UTC), None)
EXPECTED = {
    "mem0.json": (
        "mem0",
        (TEA, "General", "mem0", datetime(2025, 10, 23, 6, 40, 0, 630_547, tzinfo=UTC), None),
        (REVIEW, "work", "mem0", None, END_OF_5_OCTOBER),
    ),
    "mem0-platform.json": (
        "mem0-platform",
        (TEA, "food", "mem0", noon(2026, 7, 1), None),
        (LISBON, "work", "mem0", datetime(2026, 6, 1, 9, tzinfo=UTC), None),
    ),
    "openmemory.zip": ("openmemory", (TEA, *OPENMEMORY), (REVIEW, *OPENMEMORY)),
    "open-webui.json": (
        "open-webui",
        (TEA, "General", "Open WebUI", datetime(2025, 8, 1, 10, tzinfo=UTC), None),
        (REVIEW, "General", "Open WebUI", datetime(2025, 8, 2, 10, tzinfo=UTC), None),
    ),
    "librechat.json": (
        "librechat",
        (TEA, "General", "LibreChat: drink_preference", datetime(2026, 8, 1, 10, tzinfo=UTC), None),
    ),
    "mcp-memory.jsonl": (
        "mcp-memory",
        ("Dana Ortiz: Prefers email", "person", "MCP memory server", None, None),
        ("Dana Ortiz works at Northfield", "General", "MCP memory server", None, None),
    ),
    "claude.txt": (
        "claude",
        (TEA, "Preferences", "", noon(2026, 3, 2), None),
        (LISBON, "Career", "", None, None),
    ),
    "chatgpt.txt": (
        "chatgpt",
        (f"{TEA}.", "General", "ChatGPT", noon(2024, 4, 26), None),
        (f"{REVIEW}.", "General", "ChatGPT", noon(2024, 5, 1), None),
    ),
    "plain.txt": ("list", *((text, "General", "", None, None) for text in (TEA, REVIEW, LISBON))),
    "sheet.csv": (
        "table",
        (TEA, "Preferences", "You said so", noon(2026, 9, 9), None),
        ("Kite & Co is billed in GBP, net 30", "Customers", "Invoice thread", noon(2026, 9, 3), None),
        (REVIEW, "Team", "#eng channel", noon(2026, 9, 28), END_OF_5_OCTOBER),
    ),
}
SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian without a mark": lambda text: text.encode("utf-16-be"),
    "utf-16 little-endian without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n") + "\n\n").encode(),
    "separate accents": lambda text: text.replace("ë", "e\u0308").encode(),
    "no-break spaces": lambda text: text.replace(" tea ", "\xa0tea\xa0").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zipped on a mac": lambda text: zipped({"a/saved.txt": text, "__MACOSX/a/._saved.txt": "\0"}),
    "an assistant's reply": lambda text: (
        f"Here you are:\n```text\n{text.replace('```', '')}\n```\nDone.".encode()
    ),
}


def zipped(members: dict) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def understood(content, name=""):
    found = reading(content, name)
    return (
        found.shape,
        *((i.text, i.category, i.source.label, i.source.at, i.expires_at) for i in found.items),
    )


@pytest.mark.parametrize("name", EXPECTED)
def test_each_product_brings_its_text_category_source_date_and_expiry(name):
    assert understood(SAMPLES / name) == EXPECTED[name]


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved_and_whatever_its_name(saved):
    for name in EXPECTED.keys() - {"openmemory.zip"}:
        assert understood(SAVED_AS[saved]((SAMPLES / name).read_text("utf-8"))) == EXPECTED[name], name


@pytest.mark.parametrize("member", ["memories.json", "memories.jsonl.gz"])
def test_either_half_of_an_openmemory_zip_is_enough(member):
    content = zipfile.ZipFile(SAMPLES / "openmemory.zip").read(member)
    assert understood(content) == understood(zipped({member: content})) == EXPECTED["openmemory.zip"]


def test_rows_that_are_not_live_are_reported_and_left_out():
    assert skipped(SAMPLES / "openmemory.zip") == [(2, "deleted")]
    assert skipped(SAMPLES / "mem0-platform.json") == [(2, "replaced")]
    marks = [
        {"state": "Archived"},
        {"is_deleted": True},
        {"deleted_at": "2026-01-01"},
        {"superseded_by": 7},
        {"is_active": False},
        {"expiration_date": "2026-09-30"},
        {"deleted": False, "replaced_by": None, "state": "Texas", "expiration_date": "2026-10-01"},
        {"state": "active", "archived_at": "2026-01-01"},
    ]
    content = json.dumps([{"text": f"Fact {number}", **mark} for number, mark in enumerate(marks, 1)])
    reasons = ["inactive", "deleted", "deleted", "replaced", "inactive", "expired"]
    assert skipped(content) == list(enumerate(reasons, 1))
    assert texts(content) == ["Fact 7", "Fact 8"]


@pytest.mark.parametrize(
    ("envelope", "rows", "kinds"),
    [
        ({}, 19, []),
        ({}, 20, ["maybe_partial"]),
        ({"next": "?page=2"}, 3, ["partial"]),
        ({"next": None}, 20, []),
    ],
)
def test_a_mem0_export_that_may_be_cut_short_says_so(envelope, rows, kinds):
    content = json.dumps({**envelope, "results": [{"id": n, "memory": f"Fact {n}"} for n in range(rows)]})
    assert [warning.kind for warning in reading(content).warnings] == kinds


@pytest.mark.parametrize(
    "content",
    [
        '[{"memory": "A", "user_id": "al"}, {"memory": "B", "user_id": "bo"}, {"memory": "C"}]',
        "text,User ID\nA,al\nB,bo\nC,\n",
        '[{"user": "al", "memories": ["A"]}, {"user": "bo", "memories": ["B"]}, "C"]',
    ],
)
def test_a_file_of_several_people_asks_which_and_shows_nothing_of_the_others(content):
    with pytest.raises(ImportQuestion, match=r"2 people\. Set person= to one of: al, bo") as asked:
        reading(content)
    assert asked.value.choices == {"al": "A", "bo": "B", "": "C"}
    rows = reading(content, person="bo").rows
    assert [(row.outcome, row.text) for row in rows] == [
        ("other_person", ""),
        ("added", "B"),
        ("other_person", ""),
    ]
    with pytest.raises(ImportQuestion, match="no memories of 'cy'"):
        reading(content, person="cy")


@pytest.mark.parametrize(
    "content",
    [
        '["A", "B"]',
        "[{text: 'A', pinned: true}, /* new */ {text: 'B'},]",
        '{"text": "A",}\n// and\n{"text": "B",}\n// end',
        '// saved by hand\n{"results": [{"memory": "A",}, {"memory": "B"},]}',
        "{'results': [{'id': '1', 'memory': 'A', 'metadata': None}, {'id': '2', 'memory': 'B'}]}",
        '{"next": "2", "results": [{"memory": "A"}]}\n{"next": null, "results": [{"memory": "B"}]}',
        '{"data": {"items": [{"Content": "A"}, {"Content": "B"}]}}',
        '[{"conversations_memory": "**Work**\\n\\nA", "project_memories": {"p": "B"}, "account_uuid": "u"}]',
    ],
)
def test_json_as_people_come_by_it(content):
    assert texts(content) == ["A", "B"]


def test_mending_json_leaves_what_looks_like_a_slip_inside_text():
    assert texts('["See https://a.example/x,] /* y */",]') == ["See https://a.example/x,] /* y */"]


def test_the_mcp_servers_read_graph_result():
    graph = {
        "entities": [{"name": "Dana", "observations": ["Likes tea"]}],
        "relations": [{"from": "Dana", "to": "Kite_Co", "relationType": "worksAt"}],
    }
    assert texts(json.dumps(graph)) == ["Dana: Likes tea", "Dana works at Kite Co"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1. A\n2) B\n• C\n* [x] D\nE", list("ABCDE")),
        ("Saved memories\n\n- A\n---\nHere is some more of it:\n- B", ["A", "B"]),
        ("- A long line\n  that wraps\n  - B", ["A long line that wraps", "B"]),
        ("[unknown] - A\n[Mar 2, 2026] - B\n\nThat is the complete set.", ["A", "B"]),
        ("\x1b[32m[2026-03-02] - A\x1b[0m", ["A"]),
        ("-\xa0A\n-\xa0B", ["A", "B"]),
    ],
)
def test_a_list_loses_its_marks_and_remarks(content, expected):
    assert texts(content) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ["-5 degrees is too cold", "#eng is the channel", "[urgent] Call Sam", "3.5 hours is the limit"],
        ["Likes tea", "Tracks tasks, notes, status, and more", "Works from Lisbon"],
        ["3. Oktober ist frei", "Mag Tee"],
        ["{name} is the placeholder", "[1] is a footnote"],
        ["[[Dana]] likes tea", "[docs](https://a.example) are here"],
        ["Likes notes, text, and tea", "Dislikes coffee, mostly, at night"],
        ["Likes tea, not coffee", "Lives in Lisbon, Portugal", "Born 2 May 1990, in Porto"],
        ["Uses a | b in shells", "Prefers x; not y"],
        ['"Carpe diem" is her motto', 'Has a 27" screen'],
        ["2026-03-02: dentist"],
    ],
)
def test_sentences_that_resemble_a_format_stay_whole(lines):
    assert texts("\n".join(lines)) == lines
