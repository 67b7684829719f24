"""Markdown or plain text as blocks: headings, code, table rows, and statements with their wrapping undone.

A CommonMark parser finds the structure. The words come from the lines themselves, so that what only looks
like markup, as in `2**8` or `<name>`, stays as it was typed.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from memory_manager.transfer.readers import marks, wrapping
from memory_manager.transfer.readers.fields import tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Kind = Literal["text", "heading", "aside", "row"]

_LEAVES = {"paragraph_open", "heading_open", "fence", "code_block", "html_block"}
_RULE = re.compile(r"[-*_=\s]{3,}")
_UNDER_A_HEADER = re.compile(r"(?=.*\|)[|: ]*+-[-|: ]*")
_BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->")
_HIDDEN = re.compile(r"<(?:!--|script|style|pre)", re.IGNORECASE)
_WRAPPER = re.compile(r"</?[A-Za-z][\w-]*(?: [^<>]*=[^<>=]*)? ?/?>|\[![A-Za-z]+\]")
_NO_WORDS = re.compile(
    r"\[[^\[\]^]+\]: +<?(?:https?:|[./#])\S*|(?:\[?!\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))? *)++"
    r"|<img [^<>]*>"
)
_LONGEST_TITLE = 60
_LINES_AT_ONCE = 5_000


class Block(NamedTuple):
    row: int
    kind: Kind
    """An "aside" is code, a comment or the like, which is no memory."""
    text: str
    """With its bullet, number or date."""
    indent: int = 0
    """For a heading, its level."""
    cells: tuple[tuple[str, str], ...] = ()
    """A table row's, each with its column's name."""


def parse(lines: Sequence[str], first_row: int = 1) -> Iterator[Block]:
    done = 0
    for token, start, end in _leaves(lines):
        # Between them are rules, empty items, and what is nested deeper than the parser goes.
        yield from _paragraph(lines[done:start], first_row + done)
        yield from _leaf(token, lines[start:end], first_row + start, apart=not lines[start - 1].strip())
        done = end
    yield from _paragraph(lines[done:], first_row + done)


def line_by_line(lines: Iterable[str]) -> Iterator[Block]:
    """For a sheet's cells, none of which wraps into the next."""
    for row, line in enumerate(lines, 1):
        yield from _paragraph([line], row)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Block quotes and references can take quadratic time. The marks of a quote are gone by now.
    return MarkdownIt("commonmark").disable(["inline", "blockquote", "reference"])


def _leaves(lines: Sequence[str]) -> Iterator[tuple["Token", int, int]]:
    """A stretch at a time, since tokens take a hundred times the memory of their text."""
    offset, size = 0, _LINES_AT_ONCE
    while offset < len(lines):
        source = "\n".join(lines[offset : offset + size]) + "\n"
        spans = [(token, token.map[0], token.map[1]) for token in _parser().parse(source) if token.map]
        whole = size
        if offset + size < len(lines):
            # The last block may be cut short, so the next stretch starts with it.
            outermost = (s for t, s, _ in spans if t.level == (t.type == "list_item_open"))
            if not (whole := max(outermost, default=size) or max(start for _, start, _ in spans)):
                size *= 2
                continue
        for token, start, end in spans:
            if start < whole and token.type in _LEAVES:
                yield token, offset + start, offset + end
        offset, size = offset + whole, _LINES_AT_ONCE


def _leaf(token: "Token", lines: Sequence[str], row: int, *, apart: bool) -> Iterator[Block]:
    first = tidy(lines[0])
    if token.type == "heading_open" and token.markup in "=-" and len(lines) == 2:
        if _is_underlined_title(first, lines[1].strip()):
            yield Block(row, "heading", first, int(token.tag[1]))
            return
    elif token.type == "fence" and (token.content.strip() or " " not in first):
        if code := tidy(token.content):
            yield Block(row + 1, "aside", code)
        return
    elif token.type in ("code_block", "html_block"):
        is_code = token.type == "code_block" and apart and not marks.is_item(first)
        if is_code or (_HIDDEN.match(first) and not _COMMENT.match(first)):
            yield Block(row, "aside", tidy(token.content))
            return
    yield from _paragraph(lines, row)


def _is_underlined_title(text: str, underline: str) -> bool:
    """Three dashes as often part one memory from the next."""
    if len(text) > _LONGEST_TITLE or marks.is_item(text) or len(underline) < 3:
        return False
    fitted = len(underline) > 3 and abs(len(underline) - len(text)) <= 2
    return underline[0] == "=" or (not wrapping.is_closed(text) and (fitted or " " not in text))


def _paragraph(lines: Sequence[str], first_row: int) -> Iterator[Block]:
    run: list[Block] = []
    header: list[str] = []
    lines = _with_comments_joined(lines)
    for at, raw in enumerate(lines):
        row, line = first_row + at, tidy(raw)
        if "<!--" in line and "`" not in line:
            yield from (Block(row, "aside", comment) for comment in _COMMENT.findall(line))
            line = _COMMENT.sub("", line).strip()
        other = None
        if "|" in line and at + 1 < len(lines) and _UNDER_A_HEADER.fullmatch(lines[at + 1].strip()):
            header = [name[:_LONGEST_TITLE] for name in _cells(line)]
        elif header and "|" in line:
            if not _UNDER_A_HEADER.fullmatch(line):
                cells = enumerate(_cells(line))
                named = tuple((header[n] if n < len(header) else "", cell) for n, cell in cells)
                other = Block(row, "row", line, cells=named)
        elif heading := marks.HEADING.fullmatch(line):
            other = Block(row, "heading", heading[1].removesuffix(" #"), len(line) - len(line.lstrip("#")))
        elif _NO_WORDS.fullmatch(line):
            other = Block(row, "aside", line)
        elif line and not (_RULE.fullmatch(line) or _WRAPPER.fullmatch(line)):
            if run and _begins_an_item(line, run[-1].text):
                yield from _statements(run)
                run = []
            run.append(Block(row, "text", line, len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))))
            continue
        yield from _statements(run)
        run = []
        if other:
            yield other
    yield from _statements(run)


def _with_comments_joined(lines: Sequence[str]) -> Sequence[str]:
    """A comment that starts after other text is no block to the parser. Its later lines become blank."""
    joined, start = list(lines), None
    for at, line in enumerate(lines):
        if start is not None and "-->" in line:
            joined[start : at + 1] = [" ".join(joined[start : at + 1]), *[""] * (at - start)]
            start = None
        elif start is None and line.rfind("<!--") > line.rfind("-->") and "`" not in line:
            start = at
    return joined


def _cells(line: str) -> list[str]:
    inner = line.removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _BETWEEN_CELLS.split(inner)]


def _begins_an_item(line: str, above: str) -> bool:
    """A wrapped line can begin with the year that ends its sentence."""
    if marks.NUMBER.match(line) and not marks.NUMBER.match(above):
        return line.startswith(("1.", "1)")) or not wrapping.is_unfinished(above)
    return marks.is_item(line)


def _statements(run: Sequence[Block]) -> Iterator[Block]:
    """`run` has no mark after its first line. What is indented below a mark is the rest of that item."""
    if len(run) < 2:
        yield from run
        return
    first, parts = run[0], [run[0].text]
    for line, wrapped in zip(run[1:], wrapping.wraps([line.text for line in run]), strict=True):
        if wrapped or (
            first is run[0] and line.indent > first.indent + 1 and marks.is_item(first.text[:200])
        ):
            parts.append(line.text)
        else:
            yield first._replace(text=wrapping.joined(parts))
            first, parts = line, [line.text]
    yield first._replace(text=wrapping.joined(parts))
