"""Addresses, codes and versions, such as 10.7.2.4 and B-7-12, whose parts mean nothing in another order."""

import re
from typing import NamedTuple

from memory_manager.search.words import fold

_JOINT = r"[-._/:]"
_JOINED = re.compile(rf"(?<![a-z\d])[a-z\d]++(?:{_JOINT}[a-z\d]++)+")
_MOST = 8
_LONGEST = 100


class Identifier(NamedTuple):
    parts: list[str]
    exactly: re.Pattern[str]
    """Finds it in a folded text, however its parts are joined, unless it is part of a longer number."""


def identifiers_in(text: str) -> list[Identifier]:
    if not any(map(str.isdigit, text)):
        return []
    joined = dict.fromkeys(_JOINED.findall(fold(text)))
    numbered = [word for word in joined if len(word) <= _LONGEST and any(map(str.isdigit, word))]
    return [_identifier(re.split(_JOINT, word)) for word in numbered[:_MOST]]


def _identifier(parts: list[str]) -> Identifier:
    in_order = rf"(?:{_JOINT}| )".join(parts)
    return Identifier(parts, re.compile(rf"(?<![a-z\d])(?<!\d[-.]){in_order}(?![a-z\d]|[-.]\d)"))


def names_only(query: str, text: str, other: str) -> bool:
    """Whether the query has an identifier that is in `text` and not in `other`."""
    wanted = (identifier.exactly for identifier in identifiers_in(query))
    return any(exactly.search(fold(text)) and not exactly.search(fold(other)) for exactly in wanted)
