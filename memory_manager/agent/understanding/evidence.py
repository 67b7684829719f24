"""Whether a person's words bear out a text. It goes by words alone, so that it holds in any language."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS, dated
from memory_manager.agent.understanding.repeats import denies
from memory_manager.agent.understanding.sentences import pattern, sentences
from memory_manager.search.conflicts.measures import NUMBERS
from memory_manager.search.words import STOP_WORDS, UNSPACED, blank_punctuation, fold, split_words, stems

SUPPOSING = pattern(
    r"\b(?:if|might|maybe|perhaps|wish|hope|hoping|thinking|considering|almost|nearly)\b[^,;]*"
)

_ROOT = 4
_UNSPACED_CHARACTER = re.compile(f"([{UNSPACED}])")
_HAN = re.compile("([\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff])")
_KATAKANA = re.compile("[\u30a1-\u30fa]")
_HIRAGANA = re.compile("[\u3041-\u3096][\u3099\u309a]?")
_EVERYDAY = STOP_WORDS | frozenset("我私僕的是了在")
_NUMBER = re.compile(r"\d+(?:[,. ]\d{3}(?!\d))*")
_WORD = re.compile(r"[^\W\d_]+")
_SUBJECT = re.compile(r"['’]s\b| (?:is|was|has|and|lives|works|likes|loves)\b")
_DENIED = pattern(
    r"(?:\bnot|\bnever|\bno longer|\bdont|n['’]t) (?:(?!\b(?:and|but|so|because|i)\b)[^,;.!?])+"
)
_FULL_DATE = (
    r"(?:\d\d?(?:\.|er|º)? (?:de )?)?[^\W\d]+ (?:de )?{year}\b|\b\d\d?[./]\d\d?[./]{year}"
    r"|{year} ?[-/年년] ?\d\d?(?: ?[-/月월] ?\d\d?)?"
)


def _spelled_out(text: str) -> str:
    """Its words between single spaces. In an unspaced script each character is one."""
    words = _UNSPACED_CHARACTER.sub(r" \1 ", blank_punctuation(fold(text))).split()
    return f" {' '.join(words)} " if words else ""


def quotes(text: str, source: str) -> bool:
    """Case, accents and punctuation aside."""
    quoted = _spelled_out(text)
    return bool(quoted) and quoted in _spelled_out(source)


def sentence_of(evidence: str, messages: Iterable[str]) -> str | None:
    """The whole sentence that it quotes, or itself if it spans several. None if it is no quotation."""
    for message in messages:
        if quotes(evidence, message):
            return next((line for line in sentences(message) if quotes(evidence, line)), evidence)
    return None


def terms(text: str) -> set[str]:
    """What carries its meaning: stems, Han characters, and pairs of other unspaced characters."""
    folded = fold(text)
    if _HAN.search(folded) or _KATAKANA.search(folded):
        folded = _HAN.sub(r" \1 ", _HIRAGANA.sub(" ", folded))
    words = [word for word in split_words(folded) if word not in _EVERYDAY]
    full = [word for word in words if len(word) > 2 or not (word.isascii() and word.isalpha())]
    return set(stems([str(NUMBERS.get(word, word)) for word in full or words]))


def shared(ours: Iterable[str], theirs: Iterable[str]) -> set[str]:
    """Those of ours that they have too, perhaps with another ending."""
    by_root = defaultdict(list)
    for word in theirs:
        by_root[word[:_ROOT]].append(word)
    return {word for word in ours if any(_alike(word, other) for other in by_root[word[:_ROOT]])}


def _alike(word: str, other: str) -> bool:
    if word == other or word[0].isdigit():
        return word == other
    # A Korean syllable folds to two or three letters.
    ending = 2 if word.isascii() else 3 if word[0] < "\u1100" else 6
    return len(os.path.commonprefix([word, other])) >= max(len(word), len(other)) - ending  # noqa: RUF071


def _numbers(text: str, *, every_part: bool = False) -> set[str]:
    written = _NUMBER.findall(text) + (re.findall(r"\d+", text) if every_part else [])
    digits = ("".join(str(unicodedata.decimal(c)) for c in number if c.isdecimal()) for number in written)
    counted = (word for word in split_words(fold(text)) if every_part or word not in ("one", "once"))
    return {number.lstrip("0") for number in digits} | {str(NUMBERS[w]) for w in counted if w in NUMBERS}


def _names(text: str) -> set[str]:
    """Its capitalised words. The first counts only as a subject."""
    words = _WORD.finditer(text)
    named = (w[0] for w in words if not w[0].islower() and (w.start() or _SUBJECT.match(text, w.end())))
    capitalised = (fold(name) for name in named if name != name.lower())
    return set(stems([name for name in capitalised if name not in STOP_WORDS]))


def invents(text: str, sources: Sequence[str]) -> bool:
    """Whether it holds a name or a number that none of them does."""
    source = "\n".join(sources)
    names = _names(text)
    return bool(
        names - shared(names, stems(split_words(fold(source))))
        or _numbers(text) - _numbers(source, every_part=True)
    )


def without_due_dates(text: str, sentence: str, now: datetime, *, english: bool) -> str:
    """Without the dates that "tomorrow" and the like account for. Only English ones can be worked out."""
    years = [str(now.year + ahead) for ahead in (-1, 0, 1)]
    if not english:
        return re.sub(_FULL_DATE.format(year=f"(?:{'|'.join(years)})"), " ", text)
    worked_out = dated(sentence, now, upcoming=True)
    due = set(re.findall(r"\w+", worked_out)) - set(re.findall(r"\w+", sentence))
    for number, month in enumerate(MONTHS, 1):
        if month in worked_out:
            due |= {f"{number:02}", *(() if re.search(r"\d{4}", worked_out) else years)}
    due |= {word.zfill(2) for word in due}
    due = {word for word in due if word.isdigit() or word in MONTHS or word in WEEKDAYS}
    return re.sub(r"(\d+)(?:st|nd|rd|th)?|\w+", lambda w: "" if (w[1] or w[0]) in due else w[0], text)


def is_supposed(text: str, sentence: str) -> bool:
    """Whether it states as so what an English sentence only wishes or imagines."""
    words = terms(text)
    supposed, stated = terms(" ".join(SUPPOSING.findall(sentence))), terms(SUPPOSING.sub(" ", sentence))
    return not SUPPOSING.search(text) and len(shared(words, supposed)) > len(shared(words, stated))


def reverses(text: str, sentence: str) -> bool:
    """Whether one affirms in English what the other denies: "live in Paris", from "don't live in Paris"."""
    for one, other in ((text, sentence), (sentence, text)):
        if not denies(other):
            affirmed, theirs = terms(_DENIED.sub(" ", one)), terms(other)
            denied = (terms(clause) - terms("any more anymore longer") for clause in _DENIED.findall(one))
            if any(words - affirmed and words <= theirs for words in denied):
                return one is sentence or not re.search(
                    r"(?i)\b(?:stop|quit|g[ai]ve|used to|left|sold)", other
                )
    return False
