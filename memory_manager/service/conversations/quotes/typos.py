"""Whether an edit only puts a text's spelling right. With no dictionary, this errs towards no."""

from memory_manager.domain.spelling import spell_out
from memory_manager.domain.wording import canonical, normalise
from memory_manager.search.conflicts.measures import MAGNITUDES, NUMBERS
from memory_manager.search.words import fold, keywords

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOWELS = frozenset("aeiouy")
_SHORTEST = 5
"""Among shorter words, one letter usually makes another word: "Iran" and "Iraq", "cat" and "coat"."""


def misspelt(old: str, new: str) -> frozenset[str] | None:
    """The keywords that `new` spells otherwise, or None if it says something else.

    Empty if only case, missing accents, punctuation or the like differ.
    """
    if canonical(old) == canonical(new):
        return frozenset()
    before, after = (spell_out(normalise(text)).words for text in (old, new))
    if len(before) != len(after):
        return None
    kept, typos = frozenset(keywords(new)), set[str]()
    for was, now in zip(before, after, strict=True):
        if was in (now, fold(now)):
            continue
        # Quotes are told apart by the keyword that went. Another tense, or a stop word, leaves none.
        gone = set(keywords(was)) - kept
        if not gone or was in NUMBERS or was in MAGNITUDES or not _is_slip(was, fold(now)):
            return None
        typos |= gone
    return frozenset(typos)


def _is_slip(old: str, new: str) -> bool:
    """Whether two different words are one slip of the fingers apart, after the same first letter."""
    if not (old + new).isalpha() or not (old + new).isascii() or old[0] != new[0]:
        return False
    same = next(at for at in range(len(old) + 1) if old[at : at + 1] != new[at : at + 1])
    was, now = old[same:], new[same:]
    if len(was) > 1 and now == was[1] + was[0] + was[2:]:
        return True
    if max(len(old), len(new)) < _SHORTEST:
        return False
    if len(was) != len(now):
        return was[1:] == now or now[1:] == was
    if was[1:] != now[1:]:
        return False
    pair = was[:1] + now[:1]
    # A last vowel tells Maria from Mario.
    return any(pair in row or pair[::-1] in row for row in _KEYBOARD) or (
        len(was) > 1 and set(pair) <= _VOWELS
    )
