import csv
import io
from datetime import UTC, date, datetime

import openpyxl
import pytest
from openpyxl.styles import Font

from memory_manager.transfer import ImportQuestion, UnreadableFile, limits
from tests.transfer.files import SAMPLES, noon, reading, skipped, texts


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def saved(made) -> bytes:
    file = io.BytesIO()
    made.save(file)
    return file.getvalue()


def test_a_workbook_reads_as_its_csv_does():
    rows = csv.reader((SAMPLES / "sheet.csv").read_text(encoding="utf-8").splitlines())
    assert reading(saved(book(Sheet1=rows))).items == reading(SAMPLES / "sheet.csv").items


def test_typed_cells_keep_their_values_and_rows_their_numbers():
    rows = [
        ["My memories"],
        [],
        [None, "Memory", "Date", "Expires", "Deleted"],
        [None, "Signs off;\nBest, Dana", date(2026, 3, 4), date(2099, 1, 2), False],
        [None, "Works from Berlin", None, None, True],
        [None, "Has a cat", date(2026, 1, 1)],
        [None, 42, datetime(2026, 3, 4, 15, 30), "#REF!"],  # noqa: DTZ001
    ]
    made = book(Sheet1=rows)
    made["Sheet1"]["B6"].font = Font(strike=True)
    content = saved(made)
    assert [(item.text, item.source.at, item.expires_at) for item in reading(content).items] == [
        ("Signs off;\nBest, Dana", noon(2026, 3, 4), datetime(2099, 1, 2, 23, 59, 59, 999999, UTC)),
        ("42", datetime(2026, 3, 4, 15, 30, tzinfo=UTC), None),
    ]
    assert skipped(content) == [(5, "deleted"), (6, "deleted")]


@pytest.mark.parametrize("mark", ["", "- "])
def test_one_column_needs_no_header(mark):
    content = saved(book(Sheet1=[[f"{mark}Likes tea, not coffee"], [], [f"{mark}Has a cat; no dog"]]))
    assert texts(content) == ["Likes tea, not coffee", "Has a cat; no dog"]


def test_sheets_may_be_people_and_a_cover_or_hidden_sheet_is_left_out():
    sheets = {name: [["Memory"], [f"Fact of {name}"]] for name in ("Dana", "Sam", "Deleted", "Hidden")}
    made = book(Cover=[["Made in March"]], **sheets)
    made["Hidden"].sheet_state = "hidden"
    content = saved(made)
    with pytest.raises(ImportQuestion, match="Dana, Sam"):
        reading(content)
    assert texts(content, person="Sam") == ["Fact of Sam"]
    assert texts(content, person="*") == ["Fact of Dana", "Fact of Sam"]


@pytest.mark.parametrize(
    ("rows", "limit", "most", "reason"),
    [
        ([["A"]] * 4, "MAX_ROWS", 3, "too_many_rows"),
        ([["A"]], "MAX_BYTES", 10_000, "too_large"),
        ([], "MAX_ROWS", 3, "empty"),
    ],
)
def test_the_limits_hold(monkeypatch, rows, limit, most, reason):
    content = saved(book(Sheet1=rows))
    monkeypatch.setattr(limits, limit, most)
    assert len(content) < limits.MAX_BYTES
    with pytest.raises(UnreadableFile) as refused:
        reading(content)
    assert refused.value.reason == reason
