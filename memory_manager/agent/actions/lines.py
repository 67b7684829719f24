"""A line that the Archivist says, in English and in the person's language."""

from collections.abc import Mapping
from typing import NamedTuple

from memory_manager.agent.understanding.languages.grammar import LANGUAGES, replies_in


class Line(NamedTuple):
    """`key` names it in each language's file. One that only English words can lead to has none."""

    key: str | None
    english: str
    values: Mapping[str, object]

    def worded(self, language: str) -> str:
        translated = self.key is not None and language in LANGUAGES
        return replies_in(language)[self.key or ""].format_map(self.values) if translated else self.english


def line(key: str | None, english: str, **values: object) -> Line:
    return Line(key, english, values)
