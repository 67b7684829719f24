"""Chat replies, notes and sheets, as they are copied and saved."""

import json
from datetime import UTC, datetime

import pytest

from memory_manager.transfer import ImportQuestion
from tests.transfer.files import noon, reading, skipped, texts

FACTS = ["Likes tea", "Has a cat"]


@pytest.mark.parametrize(
    "content",
    [
        "Sure! I have these.\n\n1. Likes tea\n2. Has a cat\n\nLet me know if you'd like to change any!",
        "Here’s what I remember.\n- Likes **tea**\n- Has a cat\nWould you like me to forget one?",
        "Saved memories\nLikes tea\nHas a cat",
        "---\ntitle: Me\ntags:\n  - ai\n---\n- Likes tea\n<!-- check -->\n- Has a cat\n- ~~Lives in Porto~~",
        "\uf0b7\tLikes tea\no\tHas a cat",
        "１．Likes tea\n２．Has a cat",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_surrounds_a_list_is_not_remembered(content, line_end):
    assert texts(content.replace("\n", line_end)) == FACTS


def test_facts_that_resemble_a_title_or_a_remark_are_kept():
    facts = ["Has poor memory", "Here is home", "Knows 2**8 and 2**9", "Let me know if a flight is late"]
    assert texts("\n- ".join(facts)) == facts
    assert texts("\n".join(facts)) == facts


def test_a_nested_item_keeps_the_label_above_it():
    content = "- **Allergic to:**\n  - Peanuts\n  - Drugs:\n    - Penicillin\n- **Role:** Designer"
    assert texts(content) == ["Allergic to: Peanuts", "Allergic to: Drugs: Penicillin", "Role: Designer"]


def test_claudes_sections_are_categories_even_when_copying_lost_their_marks():
    content = "Instructions\n[unknown] - Be brief\n2. Identity\n[2025-01-03] - Lives in Lisbon"
    found = [(item.text, item.category) for item in reading(content).items]
    assert found == [("Be brief", "Instructions"), ("Lives in Lisbon", "Identity")]


def test_a_title_called_memories_is_not_the_header():
    assert texts("Memories\n\nText\nLikes tea\nHas a cat", "a.csv") == FACTS
    content = "Memories,,\nDate,Category,What I said\n2026-01-01,A,Likes tea\n2026-01-02,B,Has a cat"
    with pytest.raises(ImportQuestion, match="What I said"):
        reading(content, "a.csv")
    assert texts(content, "a.csv", column="What I said") == FACTS


def test_titles_with_occasional_notes_ask_which_column():
    content = "Title,Notes\nLikes tea,\nHas a cat,black"
    with pytest.raises(ImportQuestion, match="Title, Notes"):
        reading(content, "a.csv")
    assert texts(content, "a.csv", column="Title") == FACTS


@pytest.mark.parametrize(
    "content",
    [
        "E-mail,Memory\nal,Likes tea\nbo,Has a cat",
        "customer_id,memory\nal,Likes tea\nbo,Has a cat",
        json.dumps(
            [
                {"memory": "Likes tea", "metadata": {"user_id": "al"}},
                {"memory": "Has a cat", "metadata": {"user_id": "bo"}},
            ]
        ),
    ],
)
def test_several_people_are_noticed_under_other_names(content):
    with pytest.raises(ImportQuestion, match="2 people"):
        reading(content)
    assert texts(content, person="bo") == ["Has a cat"]


def test_rows_deleted_in_another_language_stay_deleted():
    content = "Text;Status;Gelöscht\nA;gelöscht;\nB;aktiv;ja\nC;archivé;\nD;削除済み;\nE;aktiv;nein"
    assert skipped(content) == [(2, "deleted"), (3, "deleted"), (4, "inactive"), (5, "deleted")]


def test_a_list_of_categories_saved_by_pandas_gives_its_first():
    content = ",text,categories\n0,Likes tea,\"['food', 'drink']\"\n1,Has a cat,[]"
    assert [item.category for item in reading(content).items] == ["food", "General"]


def test_a_typed_cell_may_start_with_a_quoted_word():
    assert texts('text,category\n"Best" coffee is black,Food') == ['"Best" coffee is black']


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [
        ("Mittwoch, 4. März 2026", noon(2026, 3, 4)),
        ("mercredi 4 mars 2026", noon(2026, 3, 4)),
        ("2026年3月4日(水)", noon(2026, 3, 4)),
        ("4 أبريل 2026", noon(2026, 4, 4)),
        ("13/03/98", noon(1998, 3, 13)),
        ("13-Mar-98", noon(1998, 3, 13)),
        ("2026年3月4日 9時15分", datetime(2026, 3, 4, 9, 15, tzinfo=UTC)),
        ("2026-03-04T10:15:00+01:00[Europe/Berlin]", datetime(2026, 3, 4, 9, 15, tzinfo=UTC)),
    ],
)
def test_long_and_short_spellings_of_a_date(spelled, meant):
    assert reading(f"text\tdate\nLikes tea\t{spelled}").items[0].source.at == meant


def test_ways_to_say_that_a_fact_does_not_expire():
    items = reading("text,expires\nA,permanent\nB,No\nC,FALSE\nD,31/12/99").items
    assert [item.expires_at and item.expires_at.year for item in items] == [None, None, None, 2099]


def test_mem0_memories_of_one_agent_come_with_a_warning():
    content = json.dumps({"results": [{"id": "1", "memory": "Likes tea", "agent_id": "doctor"}]})
    assert [warning.kind for warning in reading(content).warnings] == ["unrestricted"]


@pytest.mark.parametrize(
    "content",
    [
        'Here are your memories:\n[\n {\n  "text": "Likes tea"\n }\n]\nAnything else?',
        'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n[{"text": "Likes tea"}]',
        '\x1b[1;39m[\x1b[0;32m"Likes tea"\x1b[0m]\x1b[0m',
        r'"[{\"text\": \"Likes tea\"}]"',
        "> - Likes tea\n>\n",
    ],
)
def test_what_surrounds_a_copied_export_is_left_out(content):
    assert texts(content) == ["Likes tea"]


def test_json_among_a_lists_lines_is_one_of_them():
    lines = ["Likes tea", '{"tabs": 4}', "Has a cat"]
    assert texts("\n".join(lines)) == lines
