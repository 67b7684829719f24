"""A text as a row of terms: words, names, and values such as numbers, dates and addresses."""

import re
from dataclasses import dataclass
from itertools import pairwise

from memory_manager.search.conflicts import grammar, measures
from memory_manager.search.conflicts.meanings import NEGATIVES, SYNONYMS
from memory_manager.search.words import UNSPACED, fold, stems

_TOKEN = re.compile(
    rf"""
    [A-Za-z]+(?=\ |$)                                   # most tokens, tried first for speed
    | https?://\S*[^\s.,;)] | [\w.+-]+@[\w-]+(?:\.[\w-]+)+ | [#@][^\W\d][\w-]*
    | \+?\d+(?:[-/]\d+)+ | \d+:\d\d | \d+(?:[.,]\d+)*
    | [A-Za-z]+(?:-[A-Za-z]+)*-\d\w* | [A-Za-z]\w+(?:[./][A-Za-z]\w+)+ | [Cc](?:\+\+|\#)
    | [{UNSPACED}] | '[a-z]+\b | [^\W\d{UNSPACED}][^\W{UNSPACED}]*(?:\.\d+)*
    | [$€£¥₹%,;?=] | [.!:](?=\s|$)
    """,
    re.VERBOSE,
)
_CONTRACTION = re.compile(
    r"\b(?:can't|cannot|won't)|n't\b|'(?:m|re|ve|ll|d)\b|\b(?:Dr|Mrs?|Ms|St)\.", re.IGNORECASE
)
_EXPANSIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'m": " am"}
_EXPANSIONS |= {"'re": " are", "'ve": " have", "'ll": " will", "'d": " would"}
_MERIDIEM = re.compile(r"\b([ap])\.m\b\.?")
_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_QUANTITY = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?")
_ADDRESS = re.compile(r"[@#/.\d-]")
_ORDINAL_ENDINGS = frozenset(("st", "nd", "rd", "th"))
_PHRASE_STARTS = frozenset(phrase[:2] for phrase in grammar.PHRASES)
_LONGEST_PHRASE = max(map(len, grammar.PHRASES))
_GRAMMATICAL = (
    grammar.SELF
    | grammar.DETERMINERS
    | grammar.PREPOSITIONS
    | grammar.NEGATIONS
    | grammar.FILLERS
    | grammar.CHANGE_MARKERS
    | grammar.ASIDES
    | grammar.CONJUNCTIONS
    | grammar.AUXILIARIES.keys()
    | {"'s", ":", "=", ".", "!", "?", "formerly"}
)
_SPECIAL = frozenset(
    [*measures.NUMBERS, *measures.ORDINALS, *measures.CURRENCIES, *measures.DATES, *measures.UNSURE_MONTHS]
)


@dataclass(slots=True)
class Term:
    word: str
    """As written, folded."""
    key: str
    """Equal for terms that mean the same."""
    kind: str
    """One of grammar, word, name, address, number, date and currency."""
    unit: str = ""
    """A number's dimension, or a date's part of the calendar."""
    amount: float = 0.0
    scale: float = 1.0
    """The size of the unit that the amount was written in."""
    preposition: str = ""
    determiner: str = ""
    phrase: int = 0
    """Terms with no function word between them share this number."""
    in_subject: bool = False


def read_terms(text: str) -> list[Term]:
    text = _MERIDIEM.sub(r"\1m", (text.lower() if text.isupper() else text).replace("’", "'"))
    if "'" in text or "." in text or "annot" in text:
        text = _CONTRACTION.sub(lambda found: _EXPANSIONS.get(found[0].lower(), found[0][:-1]), text)
    written = _TOKEN.findall(text)
    words = list(map(fold, written))
    for sign in ":=":
        if sign in words:
            # "Timezone: CET" reads as a sentence.
            written[words.index(sign)] = words[words.index(sign)] = "is"
    if not _PHRASE_STARTS.isdisjoint(pairwise(words)):
        _rewrite_phrases(written, words)
    terms: list[Term] = []
    keys = stems(words)
    position = 0
    while position < len(words):
        word, key = words[position], keys[position]
        if (word in _SPECIAL or word[-1:].isdigit()) and (taken := _read_value(words, position, terms)):
            position += taken
            continue
        opens = position == 0 or words[position - 1] in ".!?"
        capital = written[position] != word and written[position][:2].lower() != written[position][:2]
        if word in _GRAMMATICAL and (opens or not capital or word in ("i", "user", "dr", "mr", "mrs", "ms")):
            terms.append(Term(word, word, "grammar"))
        elif not word.isalpha() and len(word) > 2 and _ADDRESS.search(word):
            terms.append(Term(word, word, "address"))
        elif word in NEGATIVES and (opens or not capital):
            [key] = stems([NEGATIVES[word]])
            terms += Term("not", "not", "grammar"), Term(word, SYNONYMS.get(key, key), "word")
        else:
            terms.append(Term(word, SYNONYMS.get(key, key), "name" if capital else "word"))
        position += 1
    return terms


def _rewrite_phrases(written: list[str], words: list[str]) -> None:
    start = 0
    while start < len(words) - 1:
        step = 1
        if (words[start], words[start + 1]) in _PHRASE_STARTS:
            for end in range(min(start + _LONGEST_PHRASE, len(words)), start + 1, -1):
                if (reading := grammar.PHRASES.get(tuple(words[start:end]))) is not None:
                    written[start:end] = words[start:end] = reading
                    step = len(reading)
                    break
        start += step


def _read_value(words: list[str], position: int, terms: list[Term]) -> int:
    """Add the value that starts here, and say how many words it took: 0 if there is none."""
    word = words[position]
    before = words[position - 1] if position else ""
    after = words[position + 1] if position + 1 < len(words) else ""
    if word in measures.CURRENCIES:
        terms.append(Term(word, measures.CURRENCIES[word], "currency"))
    elif word in measures.UNSURE_MONTHS:
        dated = before in grammar.PREPOSITIONS or before in ("every", "each", "next", "the")
        dated |= before == "is" and word in measures.MONTHS and after in ("", ".")
        if not (dated or before[:1].isdigit() or before in _ORDINAL_ENDINGS or after[:1].isdigit()):
            return 0
        terms.append(_date("month", measures.UNSURE_MONTHS[word]))
    elif word in measures.DATES:
        terms.append(_date(*measures.DATES[word]))
    elif found := _ISO_DATE.fullmatch(word):
        month = measures.MONTHS[int(found[2]) - 1]
        terms += _date("year", found[1]), _date("month", month), _date("day", str(int(found[3])))
    elif ":" in word and word.replace(":", "").isdecimal():
        hour, minute = word.split(":")
        return _read_time(hour, minute, after, terms)
    elif word in measures.NUMBERS or word in measures.ORDINALS or _QUANTITY.fullmatch(word):
        return _read_number(words, position, terms)
    else:
        return 0
    return 1


def _read_number(words: list[str], start: int, terms: list[Term]) -> int:
    word, before = words[start], words[start - 1] if start else ""
    rest = [*words[start + 1 : start + 6], "", "", "", ""]
    spelled = measures.NUMBERS.get(word, measures.ORDINALS.get(word))
    amount = float(word.replace(",", "") if spelled is None else spelled)
    taken = 0
    if spelled is not None and spelled >= 20 and 0 < measures.NUMBERS.get(rest[0], 0) < 10:
        amount, taken = amount + measures.NUMBERS[rest[0]], 1
    ordinal = word in measures.ORDINALS or rest[taken] in _ORDINAL_ENDINGS
    taken += rest[taken] in _ORDINAL_ENDINGS
    after = rest[taken]
    ends_phrase = not after or after in _GRAMMATICAL or after in measures.DATES
    money = before in measures.CURRENCIES or after in measures.CURRENCIES

    month = rest[taken + 1] if after == "of" else after
    beside_month = any(near in measures.MONTHS or near in measures.UNSURE_MONTHS for near in (before, month))
    if amount <= 31 and (beside_month or (ordinal and before == "the" and spelled is None and ends_phrase)):
        terms.append(_date("day", f"{amount:g}"))
        return taken + 1
    if amount <= 24 and (after in ("am", "pm", "oclock") or (before == "at" and ends_phrase)):
        return taken + _read_time(str(int(amount)), f"{round(amount % 1 * 100):02}", after, terms)
    if len(word) == 4 and 1900 <= amount <= 2100 and not money and (ends_phrase or before == "the"):
        terms.append(_date("year", word))
        return 1

    if after in measures.MAGNITUDES or (after == "m" and money):
        amount *= measures.MAGNITUDES.get(after, 1e6)
        taken += 1
    dimension, size = measures.UNITS.get(rest[taken], ("ordinal" if ordinal else "", 1))
    taken += rest[taken] in measures.UNITS
    amount *= size
    terms.append(Term(word, f"{amount:.15g}{dimension}", "number", dimension, amount, size))
    return taken + 1


def _read_time(hour: str, minute: str, after: str, terms: list[Term]) -> int:
    """A time on the twelve-hour dial, and its half of the day where that is known."""
    terms.append(_date("time", f"{int(hour) % 12}:{minute}"))
    if after in ("am", "pm") or int(hour) > 12:
        terms.append(_date("half", "am" if after == "am" else "pm"))
    return 1 + (after in ("am", "pm", "oclock"))


def _date(part: str, value: str) -> Term:
    return Term(value, stems([value])[0] if value.isalpha() else f"{part} {value}", "date", part)
