"""Markdown notes, and the memory files that agents keep."""

import json
import random
import textwrap
from pathlib import Path

import pytest

from memory_manager.transfer import ImportQuestion, preview_import
from memory_manager.transfer.readers import blocks
from tests.transfer.files import SAMPLES, noon, reading, skipped, texts
from tests.transfer.test_shapes import SAVED_AS, zipped

NOTES = Path(__file__).parent / "notes"
EXPECTED = {
    "wrapped-prose.md": [
        (
            "The staging database is shared with the support team, so you must never drop its tables during "
            "office hours.",
            "Notes",
        ),
        ("Releases go out on Mondays", "Notes"),
    ],
    "code-fence.md": [("Uses pnpm", "Project"), ("Tests need Docker", "Commands")],
    "lead-in.md": [
        ("Uses Python 3.12", "Setup"),
        ("Settings live in conf/site.toml and are read at start.", "Setup"),
        ("The file holds: the port", "Setup"),
        ("The file holds: the log level", "Setup"),
    ],
    "section-sign.md": [
        ("Teaches geography in Leith.", "General"),
        ("Prefers metric units.", "General"),
        ("Has a greyhound called Pip.", "General"),
    ],
    "repeated-front-matter.md": [
        ("Prefers tea to coffee", "work"),
        ("Works from Lisbon", "work"),
        ("Uses Postgres for billing", "work"),
    ],
    "claude-memory-files.json": [("Lives in Lisbon.", "General"), ("Allergic to peanuts", "Profile")],
    "letta.af": [("Name: Tove", "General"), ("Keeps three hens", "General")],
    "object-observations.jsonl": [
        ("Imke: Rows on Sundays", "person"),
        ("Imke: Speaks Frisian", "person"),
        ("Imke works at Harbour Trust", "General"),
    ],
}


def filed(content, name="", **answers):
    return [(item.text, item.category) for item in reading(content, name, **answers).items]


def set_aside(content, name=""):
    return [row.text for row in reading(content, name).rows if row.outcome == "not_a_memory"]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file_is_read_however_it_was_saved(name):
    assert filed(NOTES / name) == EXPECTED[name]
    for saved in SAVED_AS.keys() - {"blank lines", "an assistant's reply"}:
        assert filed(SAVED_AS[saved]((NOTES / name).read_text("utf-8"))) == EXPECTED[name], saved
    assert filed(zipped({name: (NOTES / name).read_text("utf-8")})) == EXPECTED[name]


@pytest.mark.parametrize(
    "lines",
    [
        ["She is not able to", "take penicillin."],
        ["She is not able to", "take penicillin"],
        ["she is not able to", "take penicillin"],
        ["Her doctor said that she", "reacts badly."],
        ["She has a bad reaction to", "Penicillin."],
        ["The yearly planning meeting is held in the big room at our", "Lisbon office"],
        ["When the release is late, the person whom you should call is Dr", "Okafor, who signs it off."],
        ["pnpm builds the site, the two admin tools, the mobile app and docs", "pages on each push."],
        ["Mum has been told that she must never be given", "Ibuprofen, because of her kidneys."],
        ["Do not under any circumstances let Oscar", "eat grapes"],
        ["The patient is not allergic to", "Penicillin"],
        ["She moved to Porto in", "1998. She left again later."],
        ["Sie darf wegen einer Allergie auf keinen Fall und niemals wieder", "Penicillin nehmen."],
    ],
)
@pytest.mark.parametrize("layout", ["{}\n{}", "# Notes\n\n{}\n{}\n", "> {}\n> {}", "- {}\n  {}"])
def test_a_wrapped_sentence_stays_whole(lines, layout):
    assert texts(layout.format(*lines)) == [" ".join(lines)]


def test_a_paragraph_is_never_cut_inside_a_sentence_at_any_margin():
    paragraph = (
        "Maren Holt runs the Bergen office and reports to Priya Nair. Since the audit in March she has not "
        "been allowed to approve invoices above NOK 50,000 without a second signature from Finance. She "
        "prefers short calls to email, and never travels on Fridays because her son Emil has hockey."
    )
    for width in range(60, 121):
        found = texts(textwrap.fill(paragraph, width))
        assert " ".join(found) == paragraph
        assert all(text.endswith(".") for text in found), width


def test_japanese_is_unwrapped_without_a_space():
    lines = [
        "彼女は子供のころからアレルギーがあるので、どんな場合でもペニシリンを服用することは",
        "できません。",
    ]
    assert texts("\n".join(lines)) == ["".join(lines)]


@pytest.mark.parametrize(
    "lines",
    [
        ["likes tea", "has a cat", "works from lisbon"],
        ["Likes tea.", "Has a cat.", "Works from Lisbon."],
        ["Likes tea", "iPhone user", "Works from Lisbon."],
        ["Knows who to talk to", "Has a cat."],
        ["Likes tea", "npm is her package manager", "Has a cat"],
        ["Prefers green tea to coffee in the morning, and water after lunch", "Works from Lisbon."],
        ["Rows on the river every Sunday morning with her sister and two friends"] * 3,
        ["Occupation: student of computer science at the university in Bergen", "Interests: sailing."],
        ["Does not drink", "Born in Leeds."],
        ["Does not eat meat, fish or eggs on weekdays", "Lives in Leeds."],
        ["猫を飼っている", "紅茶が好き"],
    ],
)
@pytest.mark.parametrize("layout", ["{}", "# Me\n{}\n"])
def test_a_plain_list_keeps_a_memory_on_each_line(lines, layout):
    assert texts(layout.format("\n".join(lines))) == lines


@pytest.mark.parametrize(
    "code",
    [
        "```sh\n# Wipe it\n- make clean\n```",
        "```\n# Wipe it\nmake clean\nmake all\nmake test\n```",
        "~~~ python title='a'\n# Wipe it\n\nmake clean\n~~~",
        "````md\n```\n# Wipe it\n```\nmake clean\n---\nid: 1\n---\n§\n````",
        "```yaml\n- name: a\n  description: make clean\n```",
        '```json\n{"text": "make clean"}\n```',
        "```\ntext,category\nmake clean,a\n```",
        "    # Wipe it\n    make clean",
        "<!--\n# Wipe it\n\nmake clean\n-->",
    ],
)
def test_code_is_reported_and_is_neither_memory_nor_category(code):
    content = f"## Build\n\nUses pnpm.\n\n{code}\n\nTests need Docker.\n"
    assert filed(content) == [("Uses pnpm.", "Build"), ("Tests need Docker.", "Build")]
    [aside] = set_aside(content)
    assert "make clean" in aside


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Never do these:\n- push to main", ["Never do these: push to main"]),
        (
            "Allergic to:\n\n* nuts\n* fish\n\nHas a cat\n- Rows",
            ["Allergic to: nuts", "Allergic to: fish", "Has a cat", "Rows"],
        ),
        ("## Don't\n- push to main\n## Do\n- test", ["Don't: push to main", "test"]),
        ("Here is what she cannot eat:\n1. nuts", ["Here is what she cannot eat: nuts"]),
        ("This is all that I remember about you:\n- Rows", ["Rows"]),
        ("Allergic to\n- nuts", ["Allergic to: nuts"]),
        ("Never eat\n- nuts", ["Never eat: nuts"]),
        ("These are no longer true.\n\n- Smokes", ["These are no longer true: Smokes"]),
        ("- Tom\n  - Has asthma\n- Rows", ["Tom", "Tom: Has asthma", "Rows"]),
        ("- Eats nuts\n  - except cashews", ["Eats nuts", "Eats nuts: except cashews"]),
        ("- Likes tea <!-- check\n  this -->\n- Rows", ["Likes tea", "Rows"]),
        ('+++\ntitle = "Me"\n+++\nLikes tea', ["Likes tea"]),
        ("- **Sam**\n  - Rows\n- Has a cat", ["Sam: Rows", "Has a cat"]),
        ("- Build it\n  ```\n  make\n  ```\n- Test it", ["Build it", "Test it"]),
        ("Likes tea\n---\nHas a cat\n---\nRows daily", ["Likes tea", "Has a cat", "Rows daily"]),
        ("    Likes tea\n\n    Has a cat", ["Likes tea", "Has a cat"]),
        ("<user>\nLikes tea <!-- id: 7 -->\n</user>", ["Likes tea"]),
        (
            "> [!NOTE]\n> Likes tea\n\n[home]: https://a.example\n\n> 5 years in sales",
            ["Likes tea", "> 5 years in sales"],
        ),
        (
            "".join(f"{'  ' * n}- Level {n}\n" for n in range(30)) + "\nEnd",
            [*(f"Level {n}" for n in range(30)), "End"],
        ),
    ],
)
def test_structure_keeps_the_meaning_and_loses_no_words(content, expected):
    assert texts(content) == expected


def test_a_table_in_a_note_gives_its_rows_and_leaves_the_rest():
    content = "# Tools\n\nUses Linux.\n\n| Tool | Notes |\n|---|:-:|\n| pnpm | a \\| b |\n\n- Has a cat"
    assert texts(content) == ["Uses Linux.", "Tool: pnpm; Notes: a | b", "Has a cat"]
    content = "- Rows\n\n| Memory | Status |\n|--|--|\n| Likes tea | |\n| Smokes | deleted |"
    assert (texts(content), skipped(content)) == (["Rows", "Likes tea"], [(6, "deleted")])


def test_a_column_of_a_notes_table_that_is_not_read_is_reported():
    content = "- Rows\n\n| Fact | Why |\n|--|--|\n| Avoids nuts | She has an allergy |"
    assert (texts(content), set_aside(content)) == (["Rows", "Avoids nuts"], ["Why: She has an allergy"])


@pytest.mark.parametrize(
    "content",
    [
        "---\nuser: a\n---\nRows\n---\nuser: b\ndescription: Her secret\n---\nSails\n```\nsecret\n```",
        "- Note\n\n| Fact | User | Why |\n|-|-|-|\n| Rows | a | |\n| Sails | b | Her secret |",
        json.dumps(
            [
                {"account_uuid": who, "conversations_memory": said}
                for who, said in (("a", "Rows"), ("b", "Sails\n\n<!-- secret -->"))
            ]
        ),
    ],
)
def test_a_remark_among_someone_elses_memories_is_not_shown(content):
    assert [row.text for row in reading(content, person="a").rows if row.text] == ["Rows"]


def test_a_heading_with_nothing_below_it_is_reported():
    assert set_aside("# Plan\n## Status: shipped\n## Next\n- Test it") == ["Status: shipped"]


def test_parsing_a_stretch_at_a_time_changes_nothing(monkeypatch):
    pieces = [
        "",
        "",
        "# A",
        "- b",
        "  - c",
        "  d",
        "```",
        "    e",
        "F is",
        "g.",
        "===",
        "<!--",
        "-->",
        "1. h",
    ]
    lines = random.Random(1).choices(pieces, k=3_000)
    whole = list(blocks.parse(lines))
    monkeypatch.setattr(blocks, "_LINES_AT_ONCE", 40)
    assert list(blocks.parse(lines)) == whole


def test_an_entry_between_section_signs_may_have_several_lines():
    content = "§\nHas two dogs.\nBoth are old.\n§\n\n§ 12 applies to her lease\n § \nName, text\n§\n"
    assert texts(content) == ["Has two dogs.\nBoth are old.", "§ 12 applies to her lease", "Name, text"]


def test_front_matter_dates_files_and_retires_the_entry_below_it():
    content = (
        "---\nid: 1\ncreated: '2026-03-01'\ntags: [food, drink]\ndescription: Drinks: hot\n---\nLikes tea\n\n"
        "---\nid: 2\nstatus: superseded\n---\nLives in Porto\n"
        "---\nid: 3\ntags:\n  - home\ncontent: >\n  Has a\n  cat\n---\n"
    )
    assert filed(content) == [("Likes tea", "food"), ("Has a cat", "home")]
    assert reading(content).items[0].source.at == noon(2026, 3, 1)
    assert skipped(content) == [(1, "not_a_memory"), (13, "replaced")]
    assert set_aside(content) == ["description: Drinks: hot"]
    assert texts("Rows\n\n---\nName: Tove\n---\nHas a cat") == ["Rows", "Name: Tove", "Has a cat"]


def test_claudes_file_about_someone_else_says_who():
    files = [
        {
            "path": "/people/sam.md",
            "content": "- [inferred] Rows\n- [stated] Sam is 7",
            "updated_at": "2026-03-01",
        }
    ]
    items = reading(json.dumps({"memory_files": files})).items
    assert [(item.text, item.source.label, item.source.at) for item in items] == [
        ("Sam: Rows", "Claude: inferred", noon(2026, 3, 1)),
        ("Sam is 7", "Claude", noon(2026, 3, 1)),
    ]


BLOCKS = [
    {"label": "human", "value": "First name: Tove\nAge: ?", "limit": 99},
    {"label": "persona", "value": "I am Sam.", "limit": 99},
    {"label": "projects", "value": "- Builds a boat", "limit": 99},
]


@pytest.mark.parametrize(
    "saved",
    [
        {"agents": [{"name": "a", "memory_blocks": []}], "blocks": BLOCKS},
        json.dumps({"agents": [], "blocks": BLOCKS}, indent=2),
        {"name": "a", "core_memory": BLOCKS, "messages": [{"role": "user"}]},
        [{"name": "a", "memory": {"blocks": BLOCKS}}],
        BLOCKS,
    ],
)
def test_lettas_blocks_in_each_layout_without_the_agents_persona(saved):
    assert filed(json.dumps(saved)) == [("First name: Tove", "General"), ("Builds a boat", "projects")]
    assert set_aside(json.dumps(saved)) == ["Age: ?", "I am Sam."]


def test_letta_agents_with_different_humans_ask_whose():
    agents = [{"name": name, "block_ids": [name.upper()]} for name in "ab"]
    blocks = [{"id": name, "label": "human", "value": f"Is {name}"} for name in "AB"]
    content = json.dumps({"agents": agents, "blocks": blocks})
    with pytest.raises(ImportQuestion):
        reading(content)
    assert texts(content, person="b") == ["Is B"]


def test_an_observation_brings_its_own_date_and_state():
    said = ["Rows", {"content": "Sails", "createdAt": "2026-03-01"}, {"text": "Smokes", "deleted": True}]
    content = json.dumps({"entities": [{"name": "Imke", "observations": said}], "relations": []})
    found = [(item.text, item.source.at) for item in reading(content).items]
    assert found == [("Imke: Rows", None), ("Imke: Sails", noon(2026, 3, 1))]
    assert skipped(content) == [(1, "deleted")]


@pytest.mark.parametrize(
    "content",
    [
        '{"results": [{"id": 1, "memory": "A", "session_id": "s"}]}',
        '{"results": [{"id": 1, "memory": "A", "metadata": {"run_id": "r"}}]}',
        '{"memories": [{"key": "k", "value": "A", "agentId": "agent_1"}]}',
        '{"agent_id": "a", "memories": ["A"]}',
        "text,Session ID\nA,s",
    ],
)
def test_losing_another_products_restriction_is_said(content):
    assert [warning.kind for warning in reading(content).warnings] == ["unrestricted"]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ((NOTES / "letta.af").read_bytes(), ("agents.system", "agents.messages")),
        (
            b'{"results": [{"memory": "A", "why": "She said so"}], "bio": "Born in Leith"}',
            ("results.why", "bio"),
        ),
        (b'{"name": "Imke", "observations": [{"saw": "Rows a lot"}, "Sails a lot"]}', ("observations.saw",)),
        (b'[{"conversations_memory": "Rows a lot", "new_kind": ["Sails a lot"]}]', ("new_kind",)),
        (b"All about me\ntext,notes,topic,id\nLikes tea,only green,Hot drinks,7", ("line 1", "notes")),
        (zipped({"MEMORY.md": "Rows", "USER.md": "Sails"}), ("USER.md",)),
    ],
    ids=["letta", "json", "graph", "claude", "table", "zip"],
)
def test_text_that_is_not_read_is_named(leo, content, names):
    report = preview_import(leo, content)
    assert report.left_out == names
    assert [w.message for w in report.warnings] == [
        f"These hold text that is not imported: {', '.join(names)}."
    ]


def test_a_file_that_is_read_whole_names_nothing():
    assert [sample.name for sample in SAMPLES.iterdir() if reading(sample).left_out] == []
