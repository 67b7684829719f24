"""Whether two facts can both be true, decided by rules and without a model.

`terms` reads a text's values and words, `clauses` parts them, and `claims` reads each part. Two claims
conflict when one is among the other's `denials`, or when their `alignment` leaves one of the `slots` with
rival `quantities`, `names` or `choices`. The word lists are in `grammar`, `measures`, `meanings` and
`places`.
"""

from functools import cached_property

from memory_manager.domain import memo
from memory_manager.search.conflicts import grammar
from memory_manager.search.conflicts.claims import Claim, read_claims
from memory_manager.search.conflicts.denials import denial
from memory_manager.search.conflicts.meanings import ROLE_HINTS
from memory_manager.search.conflicts.slots import rival_value
from memory_manager.search.words import STOP_WORDS, fold, split_words

__all__ = ["contradiction"]

LONGEST_TEXT = 600
"""Longer texts are notes or documents, where one differing word says little."""

_MOST_DIFFERENCES = 4
_OPENERS = grammar.words("a always an avoid do don never no not our please t the there they")
_SELF = grammar.words("i m me my user we you your")


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def words(self) -> list[str]:
        return split_words(fold(self.text))

    @cached_property
    def claims(self) -> list[Claim]:
        return read_claims(self.text)


_read = memo.kept(_Text)


def contradiction(first: str, second: str) -> str | None:
    """Why `second` contradicts the older `first`, or None.

    The reason is "number", "date", "currency", "place", "name", "value", "negation" or "change".
    """
    return _compare(_read(first), _read(second))


def _compare(older: _Text, newer: _Text) -> str | None:
    if len(older.text) > LONGEST_TEXT or len(newer.text) > LONGEST_TEXT:
        return None
    # Reading both texts takes ten times as long as these two tests, which most pairs fail.
    if not _may_share_a_subject(older.words, newer.words) or _differ_widely(
        set(older.words), set(newer.words)
    ):
        return None
    return _first_reason(older.claims, newer.claims)


def _differ_widely(first: set[str], second: set[str]) -> bool:
    return min(len(first - second - STOP_WORDS), len(second - first - STOP_WORDS)) > _MOST_DIFFERENCES


def _may_share_a_subject(first: list[str], second: list[str]) -> bool:
    for words, others in ((first, second), (second, first)):
        opening = next((word for word in words if word not in _OPENERS), None)
        if opening is None:
            return False
        if opening in others or opening in _SELF:
            return True
    return not ROLE_HINTS.isdisjoint(first) and len(set(first).intersection(second)) > 1


def _first_reason(older: list[Claim], newer: list[Claim]) -> str | None:
    # A clause that the other text repeats is agreed on, whatever else that text says.
    agreed = {claim.gist for claim in older} & {claim.gist for claim in newer}
    for old in older:
        for new in newer:
            if old.gist in agreed or new.gist in agreed:
                continue
            if reason := rival_value(old, new) or denial(old, new):
                return reason
    return None
