"""A text file of memories: a list, Markdown notes, or entries parted by `§` or by front matter."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from memory_manager.transfer import limits
from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.readers import blocks, lists, marks
from memory_manager.transfer.readers.fields import SIDE_NOTES, entry_of, keyword, meaning_of, tidy
from memory_manager.transfer.report import Shape

# "> 5 years" is a comparison.
_QUOTED = re.compile(r"^ {0,3}>(?: ?>)*+(?: (?!\d++[^.)])|$|(?=[-*•#\[]))")
_FIELD = re.compile(r"([A-Za-z_][\w-]*):(?:\s+(.*))?")
_TOML_FIELD = re.compile(r"([A-Za-z_][\w-]*) ?=\s*(.*)")
_MORE_OF_A_FIELD = re.compile(r"\s|- |#|$")
_FENCE = re.compile(r"\s*(`{3,}+|~{3,}+)[^`]*")
_SIGN_OFF = re.compile(r"\b(?:complete|full) (?:set|list|export)\b", re.IGNORECASE)
_INHERITED = ("category", "source", "url", "learned", "expires", "person", "pinned", "limited", "skip")
_MOST_FRONT_MATTER = 200


@dataclass
class _Part:
    row: int
    lines: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """Its front matter, which starts at `fields_row`."""
    fields_row: int = 0


def read(text: str) -> Contents:
    lines = _lines(text)
    parts = list(islice(_parts(lines), limits.MAX_ROWS + 2))
    if len(parts) > limits.MAX_ROWS + 1:
        raise limits.too_many_rows()
    # A file's own front matter parts nothing.
    parted = len(parts) > 1 + (len(parts) > 1 and bool(parts[1].fields))
    entries = collect(entry for part in parts for entry in _entries(part, parted))
    shape: Shape = "list"
    if any("model set context" in tidy(line).casefold() for line in islice(filter(str.strip, lines), 5)):
        shape = "chatgpt"
        for entry in entries:
            entry.source = "ChatGPT"
    elif any(entry.learned for entry in entries) and any(map(marks.is_dated, lines)):
        shape = "claude"
    if shape != "list" and entries and not entries[-1].learned and _SIGN_OFF.search(entries[-1].text):
        entries[-1].skip = "not_a_memory"
    return Contents(shape, entries)


def is_parted(head: str) -> bool:
    """Whether a text has front matter or `§`, and so is no table or YAML, whatever else it holds."""
    return len(list(islice(_parts(_lines(head)), 2))) > 1


def _lines(text: str) -> list[str]:
    lines = marks.lines_of(marks.without_colour(text).replace("\xa0", " "))
    return [_QUOTED.sub("", line) for line in textwrap.dedent("\n".join(lines)).split("\n")]


def _parts(lines: Sequence[str]) -> Iterator[_Part]:
    part, at, fence, started = _Part(1), 0, "", False
    while at < len(lines):
        line = lines[at].rstrip()
        at += 1
        if found := _FENCE.fullmatch(line):
            fence = "" if fence and line.lstrip().startswith(fence) else fence or found[1]
        elif not fence and line.lstrip() == "§":
            yield part
            part = _Part(at + 1)
            continue
        elif not fence and (line == "---" or (line == "+++" and not started)):
            fields, end = _front_matter(lines, at)
            # Further down, "Name: Tove" between two rules is more likely a memory.
            if fields and (not started or fields.keys() & part.fields.keys() or _is_metadata(fields)):
                yield part
                part, at, started = _Part(end + 1, fields=fields, fields_row=at), end, True
                continue
        started = started or bool(line)
        part.lines.append(line)
    yield part


def _front_matter(lines: Sequence[str], start: int) -> tuple[dict[str, str], int]:
    """Its outermost fields and the line after it. Models write it, so it is often not valid YAML."""
    fields: dict[str, list[str]] = {}
    values: list[str] | None = None
    toml = lines[start - 1].startswith("+")
    for at in range(start, min(start + _MOST_FRONT_MATTER, len(lines))):
        line = lines[at].rstrip()
        if line in ("---", "...", "+++"):
            return {name: _value(said) for name, said in fields.items()}, at + 1
        if found := (_TOML_FIELD if toml else _FIELD).fullmatch(line):
            values = fields[found[1]] = [found[2] or ""]
        elif not _MORE_OF_A_FIELD.match(line) or (values is None and line.strip()):
            break
        elif values is not None and not line.startswith("#"):
            values.append(line.strip())
    return {}, start


def _value(lines: list[str]) -> str:
    """Of a list, the first item."""
    said = [line for line in lines if line.strip("|>+-")] or [""]
    if said[0].startswith("- "):
        said = [said[0][2:]]
    elif said[0].startswith("[") and said[-1].endswith("]"):
        said = [" ".join(said)[1:-1].partition(",")[0]]
    value = " ".join(said).strip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if quoted else "" if value in ("null", "~") else value


def _is_metadata(fields: dict[str, str]) -> bool:
    known = (name == "id" or meaning_of(name) for name in fields)
    return all(name[0].islower() for name in fields) and any(known)


def _entries(part: _Part, parted: bool) -> Iterator[Entry]:
    found = list(islice(blocks.parse(part.lines, part.row), 2 * limits.MAX_ROWS + 1))
    if len(found) > 2 * limits.MAX_ROWS:
        raise limits.too_many_rows()
    entries = lists.entries(found)
    if parted and not any(b.kind in ("heading", "row") or marks.is_item(b.text) for b in found):
        entries = _as_one(entries)
    if part.fields:
        said = entry_of(part.fields_row, part.fields)
        unread = {name: value for name, value in part.fields.items() if _is_prose(name, value)}
        if said.text and not entries:
            entries, unread = [said], {name: value for name, value in unread.items() if value != said.text}
        if unread or not entries:
            text = "\n".join(f"{name}: {value}" for name, value in (unread or part.fields).items())
            yield Entry(part.fields_row, tidy(text), person=said.person, skip="not_a_memory")
        for entry in entries:
            for name in _INHERITED:
                setattr(entry, name, getattr(entry, name) or getattr(said, name))
    yield from entries


def _is_prose(name: str, value: str) -> bool:
    return keyword(name) in SIDE_NOTES or (" " in value and meaning_of(name) in (None, "text"))


def _as_one(entries: list[Entry]) -> list[Entry]:
    """An entry may run over several lines."""
    if not (live := [entry for entry in entries if not entry.skip]):
        return entries
    live[0].text = "\n".join(entry.text for entry in live)
    return [entry for entry in entries if entry.skip or entry is live[0]]
