"""Naming the fields and columns whose words are in no entry, so that nothing is dropped unsaid."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from memory_manager.transfer.entries import Entry
from memory_manager.transfer.readers.fields import meaning_of, tidy

# Two words, or a script without spaces: not an id, a date, a number or a state.
_WORDS = re.compile(r"[^\W\d_]{2}[,.:;]? [^\W\d_]|[\u3040-\u30ff\u3400-\u9fff]{4}")
_NAMED_LEVELS = 2


def holds_words(name: str, value: str) -> bool:
    """False for a field that is read for what it means, such as a date or a category."""
    return meaning_of(name) in (None, "text") and bool(_WORDS.search(value))


def in_json(values: list[Any], entries: Sequence[Entry], also_read: Iterable[object] = ()) -> list[str]:
    """Each is a path of keys, such as "agents.system"."""
    used = {said for e in entries for said in (e.text, e.category, e.person, e.name, e.group)}
    used.update(said for e in entries for said in e.source.split(": ", 1))
    used.update(e.text.partition(": ")[2] for e in entries)
    used.update(map(tidy, also_read))
    found: dict[tuple[str, ...], None] = {}

    def is_unread(key: str, value: str) -> bool:
        return value not in used and holds_words(key, value) and tidy(value) not in used

    def visit(value: Any, path: tuple[str, ...], key: str) -> None:
        if isinstance(value, dict):
            for name, inner in value.items():
                visit(inner, path if len(path) == _NAMED_LEVELS else (*path, name), name)
        elif isinstance(value, list):
            for inner in value:
                visit(inner, path, key)
        elif path and path not in found and isinstance(value, str) and is_unread(key, value):
            found[path] = None

    visit(values, (), "")
    return [".".join(path) for path in found]
