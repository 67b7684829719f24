"""Text with a memory on each line: plain lists, Markdown, and what Claude and ChatGPT write out."""

import re
from collections.abc import Iterator

from memory_manager.transfer import dates, limits
from memory_manager.transfer.entries import Contents, Entry, collect
from memory_manager.transfer.readers.fields import tidy
from memory_manager.transfer.report import Shape

_BULLET = re.compile(r"(?:[-*+–—](?:\s+|$)|[•‣◦▪●·・○■\uf0a7\uf0b7]\s*|o\t\s*)(?:\[[ xX]\]\s+)?")
_NUMBER = re.compile(r"[(（]?(\d{1,6})(?:[.)](?:\s+|$)|[．）](?!\d)\s*)")
_BRACKETED = re.compile(r"(?:\*\*)?\[([^\[\]]{1,40})\](?!\()(?:\*\*)?(?:\s*[-–—.:](?=\s|$))?\s*")
_HEADING = re.compile(r"#{1,6}\s+(.+)|\*\*([^*]{1,60})\*\*:?")
_RULE = re.compile(r"[-*_=\s]{3,}|(?:```|~~~)[\w-]*")
_TITLE = re.compile(r"model set context|(?:\w+ ){0,2}memor(?:y|ies)(?: export| list)?", re.IGNORECASE)
# With no mark of a heading, only these are safe to take for one: "Has a poor memory" is a fact.
_BARE_TITLE = re.compile(
    r"model set context|(?:(?:my|your|all|saved|stored|exported|user|ai|assistant|chatgpt|claude) ){0,2}"
    r"memor(?:y|ies)(?: export| list)?",
    re.IGNORECASE,
)
_CLAUDE_SECTIONS = {"instructions", "identity", "career", "projects", "preferences"}
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay)[!,.]|here(?:['’]s| is| are)\b|below (?:is|are)\b",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:just )?let me know if\b|(?:would you like|do you want|want) me to\b|if you(?:['’]d| would)? "
    r"(?:like|want)\b|is there anything\b",
    re.IGNORECASE,
)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?![\w*])")
_STRUCK_OUT = re.compile(r"~~([^~]+)~~")
_COMMENT = re.compile(r"<!--.*-->")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?:[\w-]+:.*\n(?:[ \t]+\S.*\n|- .*\n)*+)++---[ \t]*(?=\r?\n)")
_LONGEST_LABEL = 60
_SIGN_OFF = re.compile(r"\b(?:complete|full) (?:set|list|export)\b", re.IGNORECASE)
# Left by a program whose output was redirected, and they would hide a bullet or a date.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_QUOTED_ITEM = re.compile(r"^> ?(?=[ \t]*(?:[-*•] |\d+\. |\[|#+ )|[ \t\r]*$)", re.MULTILINE)
_MOST_LINES_PER_ROW = 4


def lines_of(text: str) -> list[str]:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS * _MOST_LINES_PER_ROW:
        raise limits.too_many_rows()
    return re.split(r"\r\n?|\n", text)


def is_item(line: str) -> bool:
    """Whether a line begins with a bullet, a number or a date."""
    line = line.strip()
    return bool(_BULLET.match(line) or _NUMBER.match(line) or _split_date(line))


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def read(text: str) -> Contents:
    text = _QUOTED_ITEM.sub("", without_colour(text))
    lines = [(row, line) for row, line in enumerate(lines_of(text), 1) if tidy(line)]
    entries = collect(_entries(lines))
    _leave_out_remarks(entries, text, [row for row, line in lines if is_item(tidy(line))])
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


def _leave_out_remarks(entries: list[Entry], text: str, item_rows: list[int]) -> None:
    """A note's front matter and comments, and what an assistant says before and after its list."""
    front_matter = _FRONT_MATTER.match(text[:10_000])
    front_rows = front_matter[0].count("\n") if front_matter else 0
    for entry in entries:
        greets = item_rows and entry.row < item_rows[0] and _GREETING.match(entry.text)
        offers = item_rows and entry.row > item_rows[-1] and _OFFER.match(entry.text)
        if greets or offers or entry.row <= front_rows or _COMMENT.fullmatch(entry.text):
            entry.skip = "not_a_memory"


def _entries(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    # On its own, "3. Oktober ist frei" is a sentence.
    numbers = [found[1] for _, line in lines if (found := _NUMBER.match(line.strip()))]
    numbered = len(numbers) > 1 or numbers == ["1"]
    category = ""
    labels: list[tuple[int, str]] = []
    position = 0
    while position < len(lines):
        row, raw = lines[position]
        line = tidy(raw)
        position += 1
        following = tidy(lines[position][1]) if position < len(lines) else ""
        if _RULE.fullmatch(line):
            continue
        while labels and labels[-1][0] >= _indent(raw):
            labels.pop()
        if heading := _heading(line, following, first=position == 1):
            category = "" if _TITLE.fullmatch(heading) else heading
            continue
        marker = _BULLET.match(line) or (_NUMBER.match(line) if numbered else None)
        body = line[marker.end() :] if marker else line
        learned, body = _split_date(body) or ("", body)
        if not marker and not learned:
            introduces = line.endswith(":") and is_item(following)
            yield Entry(row, _BOLD.sub(r"\1", body), category, skip="not_a_memory" if introduces else None)
            continue
        wrapped = [body]
        while position < len(lines) and _continues(raw, lines[position][1]):
            wrapped.append(tidy(lines[position][1]))
            position += 1
        body = _BOLD.sub(r"\1", " ".join(wrapped).strip())
        below = lines[position][1] if position < len(lines) else ""
        has_children = _indent(below) > _indent(raw) and is_item(below)
        if struck := _STRUCK_OUT.fullmatch(body):
            yield Entry(row, struck[1], category, skip="deleted")
        elif has_children and body.endswith(":") and len(body) <= _LONGEST_LABEL and not learned:
            # Under "Allergic to:", "Peanuts" means nothing on its own.
            labels.append((_indent(raw), body))
        else:
            whole = body and " ".join([*(label for _, label in labels), body])
            yield Entry(row, whole, category, learned=learned)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _heading(line: str, following: str, *, first: bool) -> str | None:
    if found := _HEADING.fullmatch(line):
        words = (found[1] or found[2]).removesuffix(" #").strip("*: ")
        return _NUMBER.sub("", words, count=1) if _NUMBER.match(words) else words
    section = line[number.end() :] if (number := _NUMBER.match(line)) else line
    if section.casefold() in _CLAUDE_SECTIONS and _split_date(following.lstrip("-*• ")):
        return section
    if len(line) > _LONGEST_LABEL or is_item(line):
        return None
    underlined = re.fullmatch(r"={3,}", following)
    labels = line.endswith(":") and len(line.split()) <= 3
    titles = _BARE_TITLE.fullmatch(line) and (is_item(following) or (first and following))
    if underlined or titles or (labels and is_item(following)):
        return line.rstrip(": ")
    return None


def _continues(item: str, line: str) -> bool:
    """An indented line with no mark of its own is the rest of the item above."""
    deeper = _indent(line) > _indent(item) + 1 or line.startswith("\t")
    return deeper and not is_item(line)


def _split_date(line: str) -> tuple[str, str] | None:
    """Other words in brackets, such as "[urgent]", belong to the memory."""
    found = _BRACKETED.match(line)
    if found and (dates.means_no_date(found[1].strip()) or dates.looks_like_date(found[1].strip())):
        return found[1].strip() or "unknown", line[found.end() :]
    return None
