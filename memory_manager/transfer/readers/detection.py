"""Which shape a text has. The contents decide; a file's name only says that it may be a table."""

import re

from memory_manager.transfer.entries import Contents, Entry
from memory_manager.transfer.errors import UnreadableFile
from memory_manager.transfer.formats import json_file, markdown_file
from memory_manager.transfer.readers import json_text, lists, marks, notes, products, tables
from memory_manager.transfer.readers.fields import meaning_of, tidy

_FENCE = re.compile(r"(?:```+|~~~+)([\w-]*)")
_EXPORT_LANGUAGES = re.compile(
    r"|te?xt|plain(?:text)?|markdown|md|(?:nd)?json[l5c]?|[ct]sv|ya?ml|py(?:thon)?", re.I
)
_MARKUP = re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE)
_YAML_RECORD = re.compile(r"^( *)- ([a-z_]+): .*\n((?:\1  [a-z_]+:.*(?:\n|\Z))+)", re.MULTILINE)
_MOST_REMARKS = 10
_MOST_AROUND_A_TABLE = 3
_SNIFFED = 10_000


def read(text: str, name: str, column: str | None) -> Contents:
    text = text.lstrip("\ufeff").replace("\0", "").rstrip("\x1a")
    if not text or text.isspace():
        raise UnreadableFile("empty", "The file is empty.")
    if _MARKUP.match(text):
        raise UnreadableFile("unsupported", "This is a web page or XML, not a list of memories.")
    if markdown_file.is_ours(text):
        return markdown_file.read(marks.lines_of(marks.without_colour(text)))
    if text.startswith("\x1b["):
        text = marks.without_colour(text)
    text, remarks = _inside_fences(text)
    text, preamble = _after_preamble(text)
    contents = _read(json_text.unquoted(text), name.lower(), column)
    contents.entries += remarks + preamble
    return contents


def _read(text: str, name: str, column: str | None) -> Contents:
    if json_text.looks_like_json(text) or (name.endswith((".json", ".jsonl")) and text.lstrip()[:1] in "[{"):
        values = json_text.load(text)
        return json_file.read(values) if any(map(json_file.is_ours, values)) else products.read(values)
    named_as_table = name.endswith((".csv", ".tsv", ".tab"))
    if not named_as_table and notes.is_parted(text[:_SNIFFED]):
        return notes.read(text)
    if _is_yaml(text[:_SNIFFED]):
        raise UnreadableFile("unsupported", "This is YAML. Save it as JSON, CSV or a plain list.")
    layout = tables.find_layout(text, named_as_table=named_as_table)
    if layout and (named_as_table or not _is_part_of_a_note(text, layout)):
        return tables.read(text, layout, column)
    return notes.read(text)


def _is_part_of_a_note(text: str, layout: tables.Layout) -> bool:
    """Whether there is more around a table than a title and a footer."""
    if layout.separator == "|":
        around = [line.strip() for line in marks.lines_of(text) if "|" not in line]
    else:
        around = [line.strip() for line in marks.lines_of(text[:_SNIFFED])[: max(layout.header_line - 1, 0)]]
    around = [line for line in around if line.strip("-+= ")]
    if any(marks.is_item(line) or _FENCE.fullmatch(line) for line in around):
        return True
    headed = any(map(marks.HEADING.fullmatch, around))
    return layout.separator == "|" and len(around) > (1 if headed else _MOST_AROUND_A_TABLE)


def _is_yaml(head: str) -> bool:
    """Read as a list, its keys would become part of the text and its deleted rows would come back."""
    record = _YAML_RECORD.search(head)
    if not record or any(
        marks.is_item(line) or _FENCE.fullmatch(line.strip())
        for line in marks.lines_of(head[: record.start()])
    ):
        return False
    keys = [record[2], *(line.partition(":")[0] for line in record[3].splitlines())]
    return "text" in map(meaning_of, keys) and '"' not in head[: record.start()]


def _after_preamble(text: str) -> tuple[str, list[Entry]]:
    """JSON with no fence round it, below a line that introduces it or the headers that `curl -i` prints."""
    if json_text.looks_like_json(text) or not (bounds := json_text.embedded(text)):
        return text, []
    start, end = bounds
    before, after = marks.lines_of(text[:start]), marks.lines_of(text[end:])
    lines = [*enumerate(before, 1), *enumerate(after, len(before) + text.count("\n", start, end))]
    remarks = [Entry(row, tidy(line), skip="not_a_memory") for row, line in lines if line.strip()]
    above = [line.strip() for line in before if line.strip()]
    introduced = len(above) == 1 and above[0].endswith(":") and len(remarks) <= 2
    if not (introduced or text.startswith("HTTP/")) or any(marks.is_item(r.text) for r in remarks):
        return text, []
    return "\n" * (len(before) - 1) + text[start:end], remarks


def _inside_fences(text: str) -> tuple[str, list[Entry]]:
    """An assistant puts its export in a code block, with remarks around it. Lines keep their numbers."""
    if ("```" not in text and "~~~" not in text) or json_text.looks_like_json(text):
        return text, []
    kept: list[str] = []
    remarks: list[Entry] = []
    inside = False
    for row, line in enumerate(marks.lines_of(text), 1):
        fence = _FENCE.fullmatch(line.strip())
        if fence and not _EXPORT_LANGUAGES.fullmatch(fence[1]):
            return text, []
        inside ^= bool(fence)
        kept.append(line if inside and not fence else "")
        if not inside and not fence and line.strip():
            remarks.append(Entry(row, tidy(line), skip="not_a_memory"))
    fenced = "\n".join(kept)
    # Otherwise the block is code in a note, or part of a table's cell.
    wraps_the_export = (
        len(remarks) <= _MOST_REMARKS
        and not any(marks.is_item(remark.text) for remark in remarks)
        and not (remarks and tables.find_layout(remarks[0].text, named_as_table=False))
        and (not remarks or _is_introduced(kept, [remark.text for remark in remarks]))
    )
    return (fenced, remarks) if wraps_the_export else (text, [])


def _is_introduced(fenced: list[str], remarks: list[str]) -> bool:
    """Whether the words around a code block present it as the memories, and are not notes themselves."""
    if any(map(marks.is_dated, fenced)):
        return True
    headings = [found[1] for remark in remarks if (found := marks.HEADING.fullmatch(remark))]
    prose = [remark for remark in remarks if not marks.HEADING.fullmatch(remark)]
    presented = not prose or any(lists.is_remark(remark) or "memor" in remark.casefold() for remark in prose)
    if headings and not (presented and len(headings) == 1 and lists.is_title(headings[0])):
        return False
    if json_text.looks_like_json(text := "\n".join(fenced)) or any(map(marks.is_item, fenced)):
        return True
    plausible = presented or tables.find_layout(text, named_as_table=False)
    return bool(plausible) and sum(map(bool, fenced)) >= len(remarks)
