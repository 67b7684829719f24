"""Text with a memory on each line: plain lists, Markdown, and what Claude and ChatGPT write out."""

import re
from collections.abc import Iterator

from memory_manager.transfer import dates, limits
from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.report import Shape
from memory_manager.transfer.shapes.fields import tidy

_BULLET = re.compile(r"(?:[-*+–—](?:\s+|$)|[•‣◦▪●·・]\s*)(?:\[[ xX]\]\s+)?")
_NUMBER = re.compile(r"\(?(\d{1,6})[.)](?:\s+|$)")
_BRACKETED = re.compile(r"(?:\*\*)?\[([^\[\]]{1,40})\](?!\()(?:\*\*)?(?:\s*[-–—.:](?=\s|$))?\s*")
_HEADING = re.compile(r"#{1,6}\s+(.+)|\*\*([^*]{1,60})\*\*:?")
_RULE = re.compile(r"[-*_=\s]{3,}|(?:```|~~~)[\w-]*")
_TITLE = re.compile(r"model set context|(?:\w+ ){0,2}memor(?:y|ies)(?: export| list)?", re.IGNORECASE)
_SIGN_OFF = re.compile(r"\b(?:complete|full) (?:set|list|export)\b", re.IGNORECASE)
# Left by a program whose output was redirected, and they would hide a bullet or a date.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MOST_LINES_PER_ROW = 4


def lines_of(text: str) -> list[str]:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS * _MOST_LINES_PER_ROW:
        raise limits.too_many_rows()
    return re.split(r"\r\n?|\n", text)


def is_item(line: str) -> bool:
    """Whether a line begins with a bullet, a number or a date."""
    line = line.strip()
    return bool(_BULLET.match(line) or _NUMBER.match(line) or _split_date(line))


def read(text: str) -> Contents:
    lines = [(row, line) for row, line in enumerate(lines_of(_COLOUR.sub("", text)), 1) if tidy(line)]
    entries = collect(_entries(lines))
    shape: Shape = "list"
    if any("model set context" in tidy(line).casefold() for _, line in lines[:5]):
        shape = "chatgpt"
        for entry in entries:
            entry.source = "ChatGPT"
    elif any(entry.learned for entry in entries):
        shape = "claude"
    if shape != "list" and entries and not entries[-1].learned and _SIGN_OFF.search(entries[-1].text):
        entries[-1].skip = "not_a_memory"
    return Contents(shape, entries)


def _entries(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    # On its own, "3. Oktober ist frei" is a sentence.
    numbers = [found[1] for _, line in lines if (found := _NUMBER.match(line.strip()))]
    numbered = len(numbers) > 1 or numbers == ["1"]
    category = ""
    position = 0
    while position < len(lines):
        row, raw = lines[position]
        line = tidy(raw)
        position += 1
        following = tidy(lines[position][1]) if position < len(lines) else ""
        if _RULE.fullmatch(line):
            continue
        if heading := _heading(line, following):
            category = "" if _TITLE.fullmatch(heading) else heading
            continue
        marker = _BULLET.match(line) or (_NUMBER.match(line) if numbered else None)
        body = line[marker.end() :] if marker else line
        learned, body = _split_date(body) or ("", body)
        if not marker and not learned:
            introduces = line.endswith(":") and is_item(following)
            yield Entry(row, body, category, skip="not_a_memory" if introduces else None)
            continue
        wrapped = [body]
        while position < len(lines) and _continues(raw, lines[position][1]):
            wrapped.append(tidy(lines[position][1]))
            position += 1
        yield Entry(row, " ".join(wrapped).strip(), category, learned=learned)


def _heading(line: str, following: str) -> str | None:
    if found := _HEADING.fullmatch(line):
        words = (found[1] or found[2]).removesuffix(" #").strip("*: ")
        return _NUMBER.sub("", words, count=1) if _NUMBER.match(words) else words
    if len(line) > 60 or is_item(line):
        return None
    underlined = re.fullmatch(r"={3,}", following)
    labels = line.endswith(":") and len(line.split()) <= 3
    if underlined or (is_item(following) and (labels or _TITLE.fullmatch(line))):
        return line.rstrip(": ")
    return None


def _continues(item: str, line: str) -> bool:
    """An indented line with no mark of its own is the rest of the item above."""
    deeper = len(line) - len(line.lstrip()) > len(item) - len(item.lstrip()) + 1 or line.startswith("\t")
    return deeper and not is_item(line)


def _split_date(line: str) -> tuple[str, str] | None:
    """Other words in brackets, such as "[urgent]", belong to the memory."""
    found = _BRACKETED.match(line)
    if found and (dates.means_no_date(found[1].strip()) or dates.looks_like_date(found[1].strip())):
        return found[1].strip() or "unknown", line[found.end() :]
    return None
