"""A text's words, without the punctuation and contractions that leave its meaning alone."""

import re
from typing import NamedTuple

_QUOTES = "\"'„‚«»‹›「」『』"
_STOPS = ".,!?;:…。、，！？；：،؛؟।"
_FACES = "".join(map(chr, range(0x1F600, 0x1F645))) + "☺☹🥰🤗🥲\ufe0f"
_OPENING = _QUOTES + "¿¡…"
_CLOSING = _QUOTES + _STOPS + _FACES
_DASHES = frozenset(("-", "--", "–", "—"))
_EMOTICON = re.compile(rf"(?:[:;=][-']?(?:\)+|\(+)|[:;]-?[dp]|\^_?\^|[{_FACES}]+)[.!]*")
_ATTACHED_EMOTICONS = (":-)", ";-)", ":-(", ":)", ";)", ":(")
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])(?:[-‐‑–—]|--|([,，、]|\.\.\.|…))(?=[^\W\d_])")
_TITLES = frozenset(("dr", "mr", "mrs", "ms", "prof", "st"))
_NAMING = frozenset(("is", "are", "use", "uses", "with"))
"""After these a mark is the thing talked about: "The delimiter is ;"."""
_DENIALS = frozenset(("no", "not", "never"))
_OPENERS = frozenset(("i", "we", "he", "she", "they", "it", "my", "our", "the", "a", "an"))
_AFTER_IS = frozenset(("my", "our", "his", "her", "their", "your", "the", "a", "an", "not", "in", "at", "on"))
_PERFECT = frozenset(("got", "been", "had"))


def _contractions() -> dict[str, tuple[str, ...]]:
    verbs = "do does did is are was were has have had could would should must need might"
    full = {f"{verb}n't": f"{verb} not" for verb in verbs.split()}
    full |= {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
    full |= {"i'm": "i am", "let's": "let us", "name's": "name is"}
    for ending, verb, subjects in (
        ("re", "are", "you we they who"),
        ("ve", "have", "i you we they who could would should must might"),
        ("ll", "will", "i you he she it we they who that there"),
        ("d", "would", "i you he she it we they who that there"),
        ("s", "is", "he she it that there here what who where"),
    ):
        full |= {f"{subject}'{ending}": f"{subject} {verb}" for subject in subjects.split()}
    other_words = {
        "were",
        "well",
        "ill",
        "hell",
        "shell",
        "id",
        "wed",
        "shed",
        "its",
        "lets",
        "names",
        "whore",
    }
    full |= {
        bare: said for short, said in full.items() if (bare := short.replace("'", "")) not in other_words
    }
    return {short: tuple(said.split()) for short, said in (full | {"a.m": "am", "p.m": "pm"}).items()}


_CONTRACTIONS = _contractions()


class Spelled(NamedTuple):
    words: list[str]
    pauses: dict[int, str]
    """By position, the punctuation that was dropped before a word."""


def spell_out(plain: str) -> Spelled:
    """`plain` is as `normalise` returns it."""
    if not plain.replace(" ", "").rstrip(".").isalnum():
        plain = _BETWEEN_LETTERS.sub(r"\1 ", plain)
    pieces = plain.split()
    words, pauses = spelled = Spelled([], {})
    quoting = False
    for position, piece in enumerate(pieces, 1):
        if piece.isalnum() and piece not in _CONTRACTIONS:
            words.append(piece)
            continue
        following = pieces[position].strip(_CLOSING) if position < len(pieces) else ""
        quoting = quoting or piece[0] in _QUOTES
        word, pause = _trimmed(piece, quoting)
        quoting = quoting and not any(map(_QUOTES.__contains__, pause))
        if _is_decoration(piece, word, words[-1] if words else "", following):
            pauses[len(words)] = piece
            continue
        words += _expanded(word or piece, following)
        if (pause := pause.strip(_QUOTES)) and word not in _TITLES:
            # "No, dogs allowed" is not "No dogs allowed".
            if word in _DENIALS and following and _expanded(following, "")[0] not in _OPENERS:
                words.append(",")
            pauses[len(words)] = pause
    return spelled


def _trimmed(piece: str, quoting: bool) -> tuple[str, str]:
    """The word, and the marks that followed it."""
    piece = piece.lstrip(_OPENING)
    if piece.startswith("..") and piece.lstrip(".")[:1].isalpha():
        piece = piece.lstrip(".")
    if piece.startswith("(") and piece[1:2].isalpha():
        piece = piece[1:]
    word = piece.rstrip(_CLOSING)
    if word.endswith(_ATTACHED_EMOTICONS):
        word = word[:-1].rstrip("-").rstrip(_CLOSING)
    elif word.endswith(")") and "(" not in word and word[:1].isalpha():
        word = word[:-1].rstrip(_CLOSING)
    # Feet and inches.
    if word[-1:].isdigit() and not quoting and piece.startswith(("'", '"'), len(word)):
        word = piece[: len(word) + 1]
    return word, piece[len(word) :]


def _is_decoration(piece: str, word: str, before: str, following: str) -> bool:
    if piece in _DASHES:
        return bool(following) and not following[0].isdigit()
    if word and not _EMOTICON.fullmatch(piece):
        return False
    quoted = len(piece) > 2 and piece[0] in _QUOTES
    return not (quoted or before in _NAMING or (piece in (",", ";", ":") and not following))


def _expanded(word: str, following: str) -> tuple[str, ...]:
    full = _CONTRACTIONS.get(word)
    if full is None:
        if not (word.endswith("'s") and (following in _AFTER_IS or following in _PERFECT)):
            return (word,)
        full = (word[:-2], "is")
    if full[-1] == "is" and following in _PERFECT:
        return (full[0], "has")
    if full[-1] == "would" and following in ("been", "better", "had", "got"):
        return (full[0], "had")
    return full
