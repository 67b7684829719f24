import pytest

from memory_manager import InvalidInput
from memory_manager.transfer import ImportQuestion, UnreadableFile
from tests.transfer.files import noon, reading, skipped, texts

KITE = "Kite & Co is billed in GBP, net 30"
TABLES = {
    "semicolons": f"text;category;date\nLikes tea;Food;13.09.2026\n{KITE};Work;03.09.2026\n",
    "tabs": f"text\tcategory\tdate\nLikes tea\tFood\t2026-09-13\n{KITE}\tWork\t2026-09-03\n",
    "another case and order": f'Created ,CATEGORY,Memory\n9/13/2026,Food,Likes tea\n9/3/2026,Work,"{KITE}"',
    "german": f"Erinnerung;Kategorie;Datum\nLikes tea;Food;13. September 2026\n{KITE};Work;3. Sept. 2026",
    "japanese": f"内容\tカテゴリ\t日付\nLikes tea\tFood\t2026年9月13日\n{KITE}\tWork\t2026年9月3日",
    "a title and empty rows": f"Notes;;\nExported;2026-10-01;\n;;\ntext;category;date\n;;\n"
    f"Likes tea;Food;46278\n\n{KITE};Work;46268\n;;\n",
    "excel's separator line": f"sep=;\ntext;category;date\nLikes tea;Food;13/9/26\n{KITE};Work;3/9/26",
    "spaces round cells": f'text, category, date,\n"Likes tea" , Food, 20260913,\n"{KITE}" , Work, 20260903,',
    "two exports joined": f"text;topic;date\nLikes tea;Food;2026/9/13\ntext;topic;date\n{KITE};Work;2026/9/3",
    "a total": f"text;topic;date;n\nLikes tea;Food;2026/9/13;1\n{KITE};Work;2026/9/3;2\nTotal;;;3",
    "markdown": f"| Memory | Category | Date |\n|:--|---|--:|\n| Likes tea | Food | Sep 13, 2026 |\n"
    f"| {KITE} | Work | 3 Sep 2026 |",
}


@pytest.mark.parametrize("name", ["", "saved.CSV"])
@pytest.mark.parametrize("kind", TABLES)
def test_a_table_reads_the_same_however_it_is_laid_out(kind, name):
    found = [(item.text, item.category, item.source.at) for item in reading(TABLES[kind], name).items]
    assert found == [("Likes tea", "Food", noon(2026, 9, 13)), (KITE, "Work", noon(2026, 9, 3))]


@pytest.mark.parametrize(
    "content",
    [
        f'text\nLikes tea\n"{KITE}"',
        f"Memory\nLikes tea\n{KITE}",
        f'Likes tea\n"{KITE}"',
        f"Likes tea\n{KITE}",
    ],
)
def test_one_column_is_enough_with_or_without_a_header(content):
    assert texts(content, "one.csv") == ["Likes tea", KITE]


def test_cells_keep_their_line_breaks_quotation_marks_and_code():
    content = 'text,category\r\n"Signs off:\r\n```\r\n""Best""\r\n```",Style\r\nHas a 27" screen,Desk\r\n'
    assert texts(content) == ['Signs off:\n```\n"Best"\n```', 'Has a 27" screen']
    assert texts('text\tcategory\n"Carpe diem" is her motto\tStyle') == ['"Carpe diem" is her motto']


def test_a_blank_memory_does_not_become_its_notes():
    assert skipped("notes,text\nAsk Sam,\n") == [(2, "blank")]


@pytest.mark.parametrize("title", ["", "Memories\n\n", "All I know,\n,\n"])
def test_a_table_with_no_known_column_asks_which(title):
    content = f"{title}Thing,Category\nLikes tea,Food\n"
    with pytest.raises(ImportQuestion) as asked:
        reading(content)
    assert (asked.value.option, asked.value.choices) == ("column", {"Thing": "Likes tea", "Category": "Food"})
    assert [(item.text, item.category) for item in reading(content, column="thing").items] == [
        ("Likes tea", "Food")
    ]
    with pytest.raises(InvalidInput, match="no column 'Other'"):
        reading(content, column="Other")


def test_cells_pasted_without_their_header_keep_the_first_row():
    content = "Food\tLikes green tea\nWork\tWorks from Lisbon\n"
    with pytest.raises(ImportQuestion, match="one of: 1, 2"):
        reading(content)
    assert texts(content, column="2") == ["Likes green tea", "Works from Lisbon"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"text,category\nLikes tea,Food\n{KITE},Work\n", "more cells than the header"),
        ('text,category\nLikes tea,Food\n"Works from,Work\nLisbon,Work\n', "not closed"),
    ],
)
def test_a_row_that_would_be_misread_is_refused_by_its_line(content, cause):
    with pytest.raises(UnreadableFile, match=f"Line 3.*{cause}") as refused:
        reading(content)
    assert refused.value.row == 3


@pytest.mark.parametrize("nothing", ["\\N", "NULL", "0000-00-00 00:00:00", "#N/A"])
def test_a_databases_word_for_nothing_neither_deletes_nor_expires(nothing):
    found = reading(f"text,deleted_at,expires\nLikes tea,{nothing},{nothing}")
    assert [(item.text, item.expires_at) for item in found.items] == [("Likes tea", None)]


@pytest.mark.parametrize(
    "content",
    [
        "text,deleted\nLikes tea,0.0\nGone,1.0",
        "text,deleted\nLikes tea,☐\nGone,☑",
        "text,category\nLikes tea,Food\nExported on 2026-10-01",
        "+----+-----------+\n| id | memory    |\n+----+-----------+\n|  1 | Likes tea |\n+----+-----------+",
    ],
)
def test_what_a_program_adds_to_a_table_is_not_a_memory(content):
    assert texts(content) == ["Likes tea"]


def test_the_separator_line_is_not_a_row_of_a_table_with_no_header():
    assert texts("sep=;\nLikes green tea;Food\nWorks from Lisbon;Work", "a.csv", column="1") == [
        "Likes green tea",
        "Works from Lisbon",
    ]
