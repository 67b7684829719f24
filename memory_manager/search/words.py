"""Text to words: folding, splitting and stemming, shared by every kind of search."""

import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence

import Stemmer

from memory_manager.domain import memo

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han: scripts that put no spaces between words.
UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_UNSPACED_RUN = re.compile(f"([{UNSPACED}]+)")
END_OF_TEXT = "END"
"""No folded text holds a capital."""

# Accents, Hebrew points, Arabic vowel marks and invisible formatting. Other marks (Indic vowels, kana
# voicing) spell different words, so they stay.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
# What Unicode does not decompose, but people type plainly.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐–—−", "-")
)

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any anything are as at be because been before being both but by can
    could d did didn do does doesn doing don during each for from had has have having he her here hers herself
    him himself his how i if in into is isn it its itself just ll m many me might mine more most much my
    myself no nor not of off on once only or other our ours out over please re s shall she should so some such
    t than that the their theirs them themselves then there these they this those through to too up us ve very
    was we were what when where which while who whom whose why will with would you your yours yourself
    """.split()  # noqa: SIM905
)

# Each verb, then the past forms that stemming cannot lead back to it.
_IRREGULAR_VERBS = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, choose chose chosen, come came, die died, draw drew drawn, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feel felt, fight fought, find found,
    fly flew flown, forget forgot forgotten, get got gotten, give gave given, go went gone, grow grew grown,
    hear heard, hold held, keep kept, know knew known, lead led, learn learnt, leave left, lend lent,
    lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, rise risen, run ran, say said,
    see saw seen, seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat,
    sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood,
    wake woke, wear wore worn, win won, write wrote written
"""
IRREGULAR_PAST = {
    past: verb for verb, *forms in map(str.split, _IRREGULAR_VERBS.split(",")) for past in forms
}
_BASE_FORMS = IRREGULAR_PAST | {"goes": "go", "children": "child", "men": "man", "women": "woman"}


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        cased = unicodedata.normalize("NFKD", chr(code)).casefold()
        self[code] = _IGNORED.sub("", unicodedata.normalize("NFKD", cased)).translate(_PLAIN)
        return self[code]


class _WordCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if unicodedata.category(chr(code))[0] in "LNM" else " "
        return self[code]


_FOLDED = _Folded()
_WORD_CHARACTERS = _WordCharacters()
_ASCII_WORD_CHARACTERS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_per_thread = threading.local()


def fold(text: str) -> str:
    """Drop case and accents. Each character folds alone, so offsets can be mapped back."""
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def folded_lengths(text: str) -> Iterator[int]:
    return map(len, map(_FOLDED.__getitem__, map(ord, text)))


def fold_all(texts: Sequence[str]) -> list[str]:
    return list(map(str.lower if all(map(str.isascii, texts)) else fold, texts))


def blank_punctuation(folded: str) -> str:
    """Put a space for every character that is not part of a word."""
    if folded.isascii():
        # Several times quicker than str.translate, and a cold start does this to every row.
        return folded.encode().translate(_ASCII_WORD_CHARACTERS).decode()
    return folded.translate(_WORD_CHARACTERS)


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.match(word) is not None


def split_words(folded: str, *, every_character: bool = False) -> list[str]:
    """The words of a folded text. An unspaced run gives its overlapping pairs of characters.

    An index asks for `every_character` too, so that a query of one character finds it.
    """
    spaced = blank_punctuation(folded)
    if spaced.isascii():
        return spaced.split()
    words: list[str] = []
    for position, part in enumerate(_UNSPACED_RUN.split(spaced)):
        if position % 2 == 0:
            words += part.split()
            continue
        words += (part[start : start + 2] for start in range(len(part) - 1))
        if every_character or len(part) == 1:
            words += part
    return words


def split_texts(folded: Sequence[str]) -> list[str]:
    """Every text's words for an index, each text followed by `END_OF_TEXT`. Quicker than one at a time."""
    between = f" {END_OF_TEXT} "
    joined = between.join([*folded, ""])
    if not joined.isascii():
        plain = [
            text if text.isascii() else " ".join(split_words(text, every_character=True)) for text in folded
        ]
        joined = between.join([*plain, ""])
    return joined.encode().translate(_ASCII_WORD_CHARACTERS).decode().split()


def find_at_word_start(folded: str, typed: str) -> int:
    """Where `typed` first occurs other than in the middle of a word, or -1."""
    start = folded.find(typed)
    while start > 0 and _continues_word(folded[start - 1]) and _continues_word(typed[0]):
        start = folded.find(typed, start + 1)
    return start


def _continues_word(character: str) -> bool:
    return _WORD_CHARACTERS[ord(character)] != " " and not is_unspaced(character)


def stems(words: Sequence[str]) -> list[str]:
    """English stems. A Snowball stemmer keeps state, so each thread has its own, with no cache of words."""
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    stemmed: list[str] = _per_thread.stemmer.stemWords([_BASE_FORMS.get(word, word) for word in words])
    return stemmed


def beginnings(word: str, stem: str) -> list[str]:
    """Every form of a word starts with one of these: "happ" for "happy", "go" and "went" for "going"."""
    # Stemming may change a last letter: "study" becomes "studi", and "making" becomes "make".
    root = stem[:-1] if len(stem) > 3 else stem[:2]
    return [root, *(form for form in (word, *_OTHER_FORMS.get(stem, ())) if not form.startswith(root))]


def keywords(text: str) -> list[str]:
    """The distinct stems that carry a text's meaning, in order."""
    return list(_keywords(text))


@memo.kept
def _keywords(text: str) -> dict[str, None]:
    return dict.fromkeys(stems([word for word in split_words(fold(text)) if word not in STOP_WORDS]))


_OTHER_FORMS: dict[str, list[str]] = {}
for _form, _stem in zip(_BASE_FORMS, stems(list(_BASE_FORMS)), strict=True):
    _OTHER_FORMS.setdefault(_stem, []).append(_form)
