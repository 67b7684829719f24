"""Fitting text to a model's context window, without its tokenizer."""

import math
import re
from collections.abc import Iterable, Mapping

from memory_manager.agent.prompt.text import data_block

Row = Mapping[str, object]

_BREAKS = (re.compile(r"\n|[.!?]\s|[。！？]"), re.compile(r"\s"))


def _cost(character: str) -> float:
    if not character.isascii():
        return len(character.encode(errors="replace")) - 1
    if character.isalpha() or character == " ":
        return 0.3
    return 1 if character.isprintable() else 2


def tokens(text: str) -> int:
    """More than prose takes in most tokenizers, because Ollama drops what does not fit without a word."""
    return math.ceil(sum(map(_cost, text)))


def size(row: Row) -> int:
    return tokens(data_block("", [row])) - tokens(data_block("", []))


def fitting(rows: Iterable[Row], room: int) -> list[Row]:
    """In order, passing over any that is too big for what is left."""
    kept = []
    for row in rows:
        if (needed := size(row)) <= room:
            kept.append(row)
            room -= needed
    return kept


def head(text: str, room: int) -> str:
    """As much of its start as fits in a row, to the end of a sentence or a word if there is one near."""
    end = min(len(text), max(1, 4 * room))
    while end > 1 and (needed := size({"text": text[:end]})) > room:
        end = max(1, min(end - 1, end * room // needed))
    if end < len(text):
        for boundary in _BREAKS:
            if breaks := list(boundary.finditer(text, end // 3, end)):
                return text[: breaks[-1].end()]
    return text[:end]
