"""Excel workbooks. Each sheet is read as the table that saving it as CSV would give."""

import csv
import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from memory_manager.transfer import limits
from memory_manager.transfer.entries import Contents, Entry
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.readers import groups, lists, tables
from memory_manager.transfer.readers.blocks import line_by_line
from memory_manager.transfer.readers.fields import keyword, meaning_of, tidy

_LAST_ROW = 2**20
_ROWS_ABOVE_THE_DATA = 30


@dataclass
class _Sheet:
    name: str
    rows: dict[int, list[str]] = field(default_factory=dict)
    struck_out: set[int] = field(default_factory=set)


def read(data: bytes, column: str | None) -> Contents:
    visible, left_out = _load(data)
    sheets = [_Table(sheet) for sheet in visible if sheet.rows]
    if not sheets:
        raise UnreadableFile("empty", "The workbook is empty.")
    # A cover page or a summary is left out. With no header anywhere, nothing tells the sheets apart.
    wanted = {table for table in sheets if table.has_column(column)} or set(sheets)
    entries = []
    for table in sheets:
        if table not in wanted:
            entries.append(Entry(1, table.sheet.name, skip="not_a_memory"))
            continue
        around = groups.under(table.sheet.name if len(wanted) > 1 else "", Entry(0, ""))
        entries += (groups.inherit(entry, around) for entry in table.entries(column))
        left_out += table.left_out
    if len(entries) > limits.MAX_ROWS:
        raise limits.too_many_rows()
    return Contents("table", entries, unit="Row", left_out=left_out)


class _Table:
    def __init__(self, sheet: _Sheet) -> None:
        self.sheet = sheet
        self.left_out: list[str] = []
        self._width = max(map(len, sheet.rows.values()))
        self._row_at: dict[int, int] = {}
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        line = 1
        for row, cells in sheet.rows.items():
            self._row_at[line] = row
            line += 1 + sum(cell.count("\n") for cell in cells)
            writer.writerow(cells + [""] * (self._width - len(cells)))
        self._text = text.getvalue()
        self._layout = tables.find_layout(self._text, named_as_table=True, separators=",")

    def has_column(self, column: str | None) -> bool:
        names = self._layout.names if self._layout and self._layout.header_line else []
        return (column is not None and keyword(column) in map(keyword, names)) or "text" in map(
            meaning_of, names
        )

    def entries(self, column: str | None) -> Iterator[Entry]:
        if self._layout or self._width > 1:
            layout = self._layout or tables.Layout(",", 0, [""] * self._width)
            contents = tables.read(self._text, layout, column)
            entries, self.left_out, row_at = contents.entries, contents.left_out, self._row_at
        else:
            lines = (cells[0].replace("\n", " ") for cells in self.sheet.rows.values())
            entries = lists.entries(list(line_by_line(lines)))
            row_at = dict(enumerate(self.sheet.rows, 1))
        for entry in entries:
            entry.row = row_at[entry.row]
            if entry.row in self.sheet.struck_out:
                entry.skip = entry.skip or "deleted"
            yield entry


def _load(data: bytes) -> tuple[list[_Sheet], list[str]]:
    """The visible sheets, and the names of the others."""
    # Imported here, since it is slow to load and few files need it.
    import openpyxl

    try:
        # It warns of every Excel feature that it leaves out.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return _visible_sheets(book), [s.title for s in book.worksheets if s.sheet_state != "visible"]
    except UnreadableFile:
        raise
    except Exception:
        # openpyxl has no error of its own for a broken workbook, and its messages may quote cells.
        raise UnreadableFile("spreadsheet", "The workbook cannot be read. Save it as CSV.") from None


def _visible_sheets(book: Any) -> list[_Sheet]:
    sheets = []
    rows = size = visited = 0
    for source in book.worksheets:
        if source.sheet_state != "visible":
            continue
        # Some programs write a size that is too small, and rows past it would be lost.
        source.reset_dimensions()
        sheets.append(sheet := _Sheet(tidy(source.title)))
        for number, cells in enumerate(source.iter_rows(max_col=limits.MAX_SHEET_COLUMNS), 1):
            filled = {cell.column: cell for cell in cells if cell.value is not None}
            texts = {place: text for place, cell in filled.items() if (text := _text(cell)).strip()}
            visited += 1
            if texts:
                sheet.rows[number] = [texts.get(place, "") for place in range(1, max(texts) + 1)]
                rows += 1
                # Cells share their strings, so a small file can stand for a great deal of text.
                size += sum(map(len, texts.values()))
                longest = max(texts, key=lambda place: (filled[place].data_type == "s", len(texts[place])))
                if filled[longest].has_style and filled[longest].font.strike:
                    sheet.struck_out.add(number)
            if rows > limits.MAX_ROWS + _ROWS_ABOVE_THE_DATA or visited > 4 * _LAST_ROW:
                raise limits.too_many_rows()
            if size > limits.MAX_BYTES:
                raise limits.too_large("Unzipped, the file")
    return sheets


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    if cell.data_type == "e":
        return ""
    return str(value).replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
