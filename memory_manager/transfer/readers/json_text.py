"""JSON as it is really saved: one value, a value a line, edited by hand, or printed by Python."""

import ast
import io
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pyjson5

from memory_manager.transfer import limits
from memory_manager.transfer.errors import UnreadableFile

_START = re.compile(
    r"""(?:\s|//[^\r\n]*+|/\*.*?\*/)*+(?:\[\s*+(?:[\[{"']|\]\s*+$|$)|\{\s*+(?:["'}]|//|$))""", re.DOTALL
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\x1e]++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_WIKI_LINK = re.compile(r"\s*\[\[\w[^\[\]]*\]\]")
_LINE_OF_JSON = re.compile(r'^(?:\[\s*[{"]|\{\s*")', re.MULTILINE)
_JSON_IN_A_STRING = re.compile(r'\s*"(?:[\[{ ]|\\n)+\\"')
_LONGEST_PYTHON_LITERAL = 2**20
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(text: str) -> bool:
    return bool(_START.match(text[:10_000])) and not _WIKI_LINK.match(text)


def embedded(text: str) -> tuple[int, int] | None:
    """The start and end of a JSON value that begins on one of the first lines."""
    if not (start := _LINE_OF_JSON.search(text[:10_000])):
        return None
    _check_size(text)
    try:
        return start.start(), _DECODER.raw_decode(text, start.start())[1]
    except (ValueError, RecursionError):
        return None


def unquoted(text: str) -> str:
    """JSON that was encoded twice, as a tool's result often is, once only. Other text as it is."""
    if _JSON_IN_A_STRING.match(text[:10_000]):
        with suppress(ValueError):
            return str(_DECODER.decode(text))
    return text


def load(text: str) -> list[Any]:
    """Every top-level value, in order."""
    _check_size(text)
    try:
        values = _values(text)
    except RecursionError:
        raise limits.too_deep() from None
    level = [value for value in values if isinstance(value, dict | list)]
    for _ in range(limits.MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    if level:
        raise limits.too_deep()
    return values


def _check_size(text: str) -> None:
    if (
        text.count("{") + text.count("[") > limits.MAX_JSON_CONTAINERS
        or text.count(",") + text.count("\n") > limits.MAX_JSON_VALUES
    ):
        raise UnreadableFile("too_large", "The JSON holds more values than an import may. Split it.")


def _values(text: str) -> list[Any]:
    """As JSON if it is that, which is the faster read, and otherwise as JSON5."""
    try:
        return _each(text, partial(_DECODER.raw_decode, text))
    except UnreadableFile:
        raise
    except ValueError as error:
        # JSON5 would drop the backslash of "C:\data" without a word.
        if isinstance(error, json.JSONDecodeError) and error.msg == r"Invalid \escape":
            return _printed_by_python(text, error.pos)
    stream = io.StringIO(text)

    def json5(start: int) -> tuple[Any, int]:
        stream.seek(start)
        return pyjson5.decode_io(stream, limits.MAX_DEPTH, some=True), stream.tell()

    try:
        return _each(text, json5)
    except pyjson5.Json5NestingTooDeep:
        raise limits.too_deep() from None
    except pyjson5.Json5Exception:
        return _printed_by_python(text, stream.tell() - 1)


def _each(text: str, value_at: Callable[[int], tuple[Any, int]]) -> list[Any]:
    values: list[Any] = []
    end = 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        if len(values) == limits.MAX_ROWS:
            raise limits.too_many_rows()
        value, end = value_at(gap.end())
        values.append(value)
    return values


def _printed_by_python(text: str, fault: int) -> list[Any]:
    """`print(memory.get_all())` is how many people get their memories out of mem0."""
    if len(text) <= _LONGEST_PYTHON_LITERAL:
        with (
            suppress(ValueError, SyntaxError, TypeError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return [json.loads(json.dumps(ast.literal_eval(text.strip())))]
    line = text.count("\n", 0, fault) + 1
    raise UnreadableFile("damaged", f"The JSON is broken or cut short at line {line}.", line) from None
