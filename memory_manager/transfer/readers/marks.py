"""A text's lines, and the bullet, number or date with which one may begin."""

import re

from memory_manager.transfer import dates, limits

BULLET = re.compile(r"(?:[-*+–—](?:\s+|$)|[•‣◦▪●·・○■\uf0a7\uf0b7]\s*|o\t\s*)(?:\[[ xX]\]\s+)?")
NUMBER = re.compile(r"[(（]?(\d{1,6})(?:[.)](?:\s+|$)|[．）](?!\d)\s*)")
HEADING = re.compile(r"#{1,6}\s+(.+)")
_BRACKETED = re.compile(r"(?:\*\*)?\[([^\[\]]{1,40})\](?!\()(?:\*\*)?(?:\s*[-–—.:](?=\s|$))?\s*")
# Left by a program whose output was redirected, and they would hide a bullet or a date.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MOST_LINES_PER_ROW = 4


def lines_of(text: str) -> list[str]:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS * _MOST_LINES_PER_ROW:
        raise limits.too_many_rows()
    return re.split(r"\r\n?|\n", text)


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text)


def is_item(line: str) -> bool:
    """Whether a line begins with a bullet, a number or a date."""
    line = line.strip()
    return bool(BULLET.match(line) or NUMBER.match(line) or split_date(line))


def is_dated(line: str) -> bool:
    line = line.strip()
    mark = BULLET.match(line) or NUMBER.match(line)
    return bool(split_date(line[mark.end() if mark else 0 :]))


def split_date(line: str) -> tuple[str, str] | None:
    """Other words in brackets, such as "[urgent]", belong to the memory."""
    found = _BRACKETED.match(line)
    if found and (dates.means_no_date(found[1].strip()) or dates.looks_like_date(found[1].strip())):
        return found[1].strip() or "unknown", line[found.end() :]
    return None
