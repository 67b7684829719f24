"""CSV, TSV and Markdown tables, with any separator and with or without a title above the header."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memory_manager.domain.errors import InvalidInput
from memory_manager.transfer import dates, limits
from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.errors import ImportQuestion, UnreadableFile
from memory_manager.transfer.formats import csv_file
from memory_manager.transfer.readers import leftovers
from memory_manager.transfer.readers.fields import SIDE_NOTES, entry_of, keyword, meaning_of, tidy
from memory_manager.transfer.readers.marks import is_item, lines_of

Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_SNIFFED_CHARACTERS = 100_000
_SNIFFED_ROWS = 30
_TOTALS = {"total", "totals", "sum", "summe", "gesamt", "合計"}
_TITLES = {"title", "name", "subject", "summary"}
_FOOTER = re.compile(r"(?:exported|generated|printed|downloaded)(?::| on| at| by| from) .*\d", re.IGNORECASE)
_NULLS = {"NULL", "\\N"}
_RULE = re.compile(r"[-:+ ]*")
_DECLARED_SEPARATOR = re.compile(r'\s*"?sep=(.)"?[,;]*\s*?(?=[\r\n])')


class Layout(NamedTuple):
    separator: str
    header_line: int
    """0 when the first row is already a memory."""
    names: list[str]


def find_layout(text: str, *, named_as_table: bool, separators: str = _SEPARATORS) -> Layout | None:
    """None for text that is not a table."""
    declared = _DECLARED_SEPARATOR.match(text[:100])
    samples = {
        separator: [row for row in _sample(text, separator) if not (declared and row[0] == 1)]
        for separator in (declared[1] if declared and declared[1] not in '"\r' else separators)
    }
    lines = lines_of(text[:_SNIFFED_CHARACTERS])
    scored = [
        (score, -line, Layout(separator, line, cells))
        for separator, rows in samples.items()
        for position, (line, cells) in enumerate(rows)
        if (score := _header_score(rows, position, named_as_table))
        and (named_as_table or not _is_sentence(lines[line - 1], cells))
    ]
    best = max(scored, key=lambda candidate: candidate[:2])[2] if scored else None
    if best and len(best.names) > 1:
        return best
    for separator, rows in sorted(samples.items(), key=lambda sample: sample[0] != "\t"):
        if _is_grid(rows := _below_title(rows), separator, named_as_table):
            line, first = rows[0]
            is_header = any(map(meaning_of, first)) or not any(map(_is_value, first))
            return Layout(separator, line if is_header else 0, first)
    one_column = named_as_table and _is_one_column(samples.get(",", []))
    return best or (Layout(",", 0, [""]) if one_column else None)


def read(text: str, layout: Layout, column: str | None) -> Contents:
    names = _with_text_column(text, layout, column)
    rows = _rows(text, layout)
    if not layout.header_line and _DECLARED_SEPARATOR.match(text[:100]):
        del rows[0]
    ours = tuple(layout.names) == csv_file.COLUMNS
    entries = collect(_entries(rows, layout, names, verbatim=ours))
    return Contents("table", entries, left_out=[] if ours else _left_out(text, layout, names, rows, entries))


def _left_out(
    text: str, layout: Layout, names: list[str], rows: list[Row], entries: list[Entry]
) -> list[str]:
    """The lines above the header, and the columns with words that no entry has."""
    above = [
        f"line {line}"
        for line, cells in _sample(text, layout.separator)
        if line < layout.header_line and leftovers.holds_words("", " ".join(cells))
    ]
    cells_at = dict(rows)
    unread = {
        place
        for entry in (entries if len(names) > 1 else ())
        for place, (name, cell) in enumerate(zip(names, cells_at[entry.row], strict=False))
        if cell != entry.text
        and leftovers.holds_words(name, cell)
        and csv_file.unguard(tidy(cell)) not in (entry.text, entry.name)
    }
    header = layout.names if layout.header_line else [""] * len(names)
    return above + [header[place] or f"column {place + 1}" for place in sorted(unread)]


def _sample(text: str, separator: str) -> list[Row]:
    reader = _numbered(text[:_SNIFFED_CHARACTERS], separator, strict=False)
    return [(line, [cell.strip() for cell in cells]) for line, cells in islice(reader, _SNIFFED_ROWS)]


def _header_score(rows: list[Row], position: int, named_as_table: bool) -> int:
    """How many columns a row names, if it can be the header."""
    cells = rows[position][1]
    meanings = {meaning for cell in cells if (meaning := meaning_of(cell))}
    if "text" not in meanings or is_item(cells[0]) or cells[0].startswith(("# ", "##", "**", ">", "<")):
        return 0
    below = [row for _, row in rows[position + 1 :]]
    if sum(map(bool, cells)) == 1 and below and _heads_a_table(below[0]):
        return 0
    if len(cells) == 1:
        listed = any(is_item(row[0]) for row in below[:1])
        return int(named_as_table or (position == 0 and not listed and not cells[0].endswith(":")))
    if len(meanings) == 1 and not named_as_table:
        wordy = any(len(cell.split()) > 3 for cell in cells)
        if wordy or not below or any(len(row) != len(cells) for row in below[:-1] or below):
            return 0
    return len(meanings) + 1


def _heads_a_table(cells: list[str]) -> bool:
    """If so, a lone "Memories" above it is a title."""
    meanings = [meaning_of(cell) for cell in cells if cell]
    return meanings == ["text"] or (len(meanings) > 1 and sum(map(bool, meanings)) * 2 >= len(meanings))


def _is_sentence(line: str, cells: list[str]) -> bool:
    """Such as "Tracks tasks, notes, and status", which names two columns by chance."""
    spaced = ", " in line or "; " in line
    return spaced and any(" " in cell and not meaning_of(cell) for cell in cells)


def _below_title(rows: list[Row]) -> list[Row]:
    for position, (_, cells) in enumerate(rows):
        if sum(map(bool, cells)) > 1:
            return rows[position:] if any(map(meaning_of, cells)) else rows
    return rows


def _is_grid(rows: list[Row], separator: str, named_as_table: bool) -> bool:
    """Whether rows with no column called "text" are still a table, and not sentences with commas."""
    widths = {len(cells) for _, cells in rows[: _SNIFFED_ROWS - 1]}
    if len(widths) != 1 or widths == {1} or any(is_item(cells[0]) for _, cells in rows):
        return False
    first = rows[0][1]
    if sum(map(any, zip(*(cells for _, cells in rows), strict=False))) < 2:
        return False
    dated = all(any(map(dates.looks_like_date, cells)) for _, cells in rows[1:]) and len(rows) > 2
    headed = sum(bool(meaning_of(cell)) for cell in first) * 2 >= len(first) and len(rows) > 1
    return named_as_table or separator == "\t" or headed or (dated and len(first) > 2)


def _is_one_column(rows: list[Row]) -> bool:
    return bool(rows) and not any(is_item(cells[0]) for _, cells in rows)


def _is_value(cell: str) -> bool:
    return len(cell.split()) > 2 or len(cell) > 30 or dates.looks_like_date(cell)


def _with_text_column(text: str, layout: Layout, column: str | None) -> list[str]:
    """The header, with the column that holds the memories called "text"."""
    names = layout.names if layout.header_line else [""] * len(layout.names)
    if len(names) == 1:
        return ["text"]
    if column is None and "text" in map(meaning_of, names) and not _titles_stand_alone(text, layout):
        return names
    choices = [name if name and names.count(name) == 1 else str(place) for place, name in enumerate(names, 1)]
    if column is None:
        below = [cells for line, cells in _sample(text, layout.separator) if line > layout.header_line]
        examples = dict(zip(choices, [*(below[0] if below else []), *[""] * len(choices)], strict=False))
        raise ImportQuestion("column", 'No column is called "text", "memory" or "content".', examples)
    for place, choice in enumerate(choices):
        if column in (choice, str(place + 1)) or (keyword(column) and keyword(column) == keyword(choice)):
            others = ["" if meaning_of(name) == "text" else name for name in names]
            return [*others[:place], "text", *others[place + 1 :]]
    raise InvalidInput(f"The table has no column {column!r}.")


def _titles_stand_alone(text: str, layout: Layout) -> bool:
    """In "Title, Notes" with notes left empty, the memories may well be the titles."""
    words = [keyword(name) for name in layout.names]
    texts = [place for place, name in enumerate(layout.names) if meaning_of(name) == "text"]
    if any(words[place] not in SIDE_NOTES for place in texts):
        return False
    return any(
        not cells[texts[0]] and any(cell for word, cell in zip(words, cells, strict=True) if word in _TITLES)
        for line, cells in _sample(text, layout.separator)
        if line > layout.header_line and len(cells) == len(words)
    )


def _numbered(text: str, separator: str, *, strict: bool, quoted: bool = True) -> Iterator[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=separator != " ",
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted and separator != "|" else csv.QUOTE_NONE,
        escapechar="\\" if separator == "|" and strict else None,
    )
    line = 1
    try:
        for cells in reader:
            if not _RULE.fullmatch("".join(cells).strip()) or (separator != "|" and "".join(cells).strip()):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        message = f"Line {line}: a quotation mark is not closed, or a cell is far too long."
        raise UnreadableFile("damaged", message, line) from None


def _rows(text: str, layout: Layout) -> list[Row]:
    def below_header(text: str, quoted: bool = True) -> list[Row]:
        rows = _numbered(text, layout.separator, strict=True, quoted=quoted)
        return list(islice((row for row in rows if row[0] > layout.header_line), limits.MAX_ROWS + 1))

    try:
        return below_header(text)
    except UnreadableFile:
        # Pasted cells and single columns are often not quoted at all, so a quotation mark is just text.
        if layout.separator == "\t" or len(layout.names) == 1:
            return below_header(text, quoted=False)
        if _quotes_are_words(unquoted := below_header(text, quoted=False)):
            return unquoted
        return below_header(re.sub(rf'" ++(?=[{re.escape(layout.separator)}\r\n]|\Z)', '"', text))


def _quotes_are_words(rows: list[Row]) -> bool:
    """As in a typed `"Best" coffee is black`: each opening mark closes inside its cell, before the end."""
    opened = [cell.strip() for _, cells in rows for cell in cells if cell.startswith('"')]
    return bool(opened) and all(cell.count('"') % 2 == 0 and not cell.endswith('"') for cell in opened)


def _entries(rows: list[Row], layout: Layout, names: list[str], *, verbatim: bool) -> Iterator[Entry]:
    def clean(cell: object) -> str:
        text = str(cell).strip() if verbatim else tidy(cell)
        return "" if text in _NULLS and not verbatim else csv_file.unguard(text)

    for line, cells in rows:
        if layout.header_line and [cell.strip() for cell in cells] == layout.names:
            continue
        if len(names) == 1:
            cells = [f"{layout.separator} ".join(filter(None, cells))]
        if any(cell.strip() for cell in cells[len(names) :]):
            raise UnreadableFile(
                "damaged",
                f"Line {line} has more cells than the header. Put quotation marks round text that holds "
                f"{layout.separator!r}.",
                line,
            )
        entry = entry_of(line, dict(reversed(list(zip(names, cells, strict=False)))), clean)
        if line == rows[-1][0] and not (entry.category or entry.learned):
            footer = len(names) > 1 and sum(map(bool, cells)) == 1 and _FOOTER.match(entry.text)
            if footer or keyword(entry.text) in _TOTALS:
                entry.skip = "not_a_memory"
        yield entry
