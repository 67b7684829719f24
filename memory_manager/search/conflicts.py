"""Whether two facts can both be true."""

from memory_manager.search.words import fold, split_words


def contradiction(first: str, second: str) -> str | None:
    """Why `second` contradicts the older `first`, or None."""
    older, newer = split_words(fold(first)), split_words(fold(second))
    if len(older) != len(newer) or len(older) < 3:
        return None
    changed = [place for place, word in enumerate(older) if word != newer[place]]
    if len(changed) == 1 and changed[0] > 1 and older[changed[0]].isdigit() and newer[changed[0]].isdigit():
        return "number"
    return None
