"""When two texts are one fact in other words."""

from memory_manager.domain import memo
from memory_manager.domain.normal_forms import normal_form
from memory_manager.domain.spelling import spell_out
from memory_manager.domain.word_order import in_usual_order

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def normalise(text: str) -> str:
    """The form in which two texts are exact twins: case, spacing, curly quotes and Unicode spelling aside."""
    if text.isascii():
        return " ".join(text.lower().split())
    words = normal_form("NFD", text).casefold().split()
    return normal_form("NFC", " ".join(words)).translate(_STRAIGHT_QUOTES)


@memo.kept
def canonical(text: str) -> str:
    """The form in which two texts count as the same fact.

    Stored fingerprints are made from it, so changing it takes a migration.
    """
    plain = normalise(text)
    if not any(map(str.isalnum, plain)):
        return plain
    return " ".join(in_usual_order(*spell_out(plain)))
