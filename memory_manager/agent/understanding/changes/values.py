"""The numbers, dates and names in a clause, and putting a new one in an old one's place."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.search.conflicts import meanings, measures
from memory_manager.search.conflicts.clauses import is_past
from memory_manager.search.words import fold

_ORDINAL = r"\d{1,2}(?:st|nd|rd|th)"
_DAY = rf"(?:{_ORDINAL}|\d{{1,2}})"
_MONTH = "|".join(f"(?-i:{month})" if month in ("May", "March") else month for month in MONTHS)
_CODES = "|".join(code.upper() for code in measures.CURRENCIES if len(code) == 3)
_SPELLED = "|".join(word for word in measures.NUMBERS if word not in ("one", "once"))
# The first that matches decides.
_KINDS = {
    "address": r"[\w.+-]+@[\w.-]+\w",
    "phone": r"\+?\d[\d ()-]{7,}\d",
    "time": r"\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|noon"
    r"|(?<=at )\d{1,2}(?:(?! ?[\w%]|[,.]\d)|(?= (?:now|on|from|every)\b))",
    "date": rf"(?:{_DAY} (?:of )?)?(?:{_MONTH})(?: {_DAY}\b)?(?: \d{{4}})?",
    "weekday": rf"(?:{'|'.join(WEEKDAYS)})s?",
    "ordinal": rf"{_ORDINAL}|second|third|fourth|fifth|sixth",
    "currency": rf"(?-i:{_CODES})|(?<=in )(?:euros|pounds|dollars|sterling)",
    "number": rf"[$£€-]?\d(?:[\d,.]*\d)?(?:[a-z]{{1,3}}|%)?|{_SPELLED}",
    "code": r"[a-z]{1,4}-?\d[\w-]*|\d\w*\d\w*",
    "name": r"(?-i:(?!I\b)(?:[A-Z]|i(?=[A-Z]))[\w'’&-]*(?: (?:& )?(?!I\b)[A-Z][\w'’-]*)*)",
}
_VALUE = pattern(r"(?<![\w'’.-])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _KINDS.items()) + r")(?![\w-])")
# "From 25", "not 25" and "up by 25" do not say what it is now.
_NOT_THE_NEW_ONE = frozenset(("from", "not", "by", "another", "since", "was", "off"))
_STAGES = frozenset(("year", "grade", "class", "week", "day"))
_NEARBY = 20


class Value(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    before: str
    after: str
    """The words on either side, folded."""

    @property
    def key(self) -> str:
        word = fold(self.text).replace(",", "").lstrip("$£€")
        return str(measures.NUMBERS.get(word, word.removesuffix("s")))

    @property
    def label(self) -> frozenset[str]:
        """What it counts or numbers: "seats", "level"."""
        return words_of(f"{self.before} {self.after}") - meanings.LIGHT - meanings.CHANGING

    @property
    def numbers_a_thing(self) -> bool:
        return self.kind == "number" and bool(self.label & words_of(self.before)) and not is_past(self.before)

    @property
    def stage(self) -> str:
        """What "Year 2" is the second of."""
        return self.before if self.kind == "number" and self.before in _STAGES else ""

    @property
    def unit(self) -> str:
        """One that is written on to it: "mg"."""
        glued = re.search(r"\d([a-z%]+)$", self.text.lower()) if self.kind == "number" else None
        return glued[1] if glued and glued[1] != "k" else ""


def values_in(text: str, names_from: int) -> Iterator[Value]:
    """A name before `names_from` is the subject, and no value."""
    for found in _VALUE.finditer(text):
        kind = found.lastgroup or ""
        if kind != "name" or (found.start() >= names_from and words_of(found[0])):
            before = re.findall(r"[^\W_]+", fold(text[max(0, found.start() - _NEARBY) : found.start()]))
            following = re.findall(r"^[ -]?([^\W_]+)", fold(text[found.end() : found.end() + _NEARBY]))
            yield Value(kind, found[0], *found.span(), "".join(before[-1:]), "".join(following))


def swapped(text: str, old: Sequence[Value], new: Sequence[Value]) -> str | None:
    """`text` with each new value in place of the one old value that it rivals. None if there is no such."""
    known = {value.key for value in old}
    fresh = [v for v in new if v.key not in known and v.before not in _NOT_THE_NEW_ONE and v.after != "more"]
    pairs = {rival: value for value in fresh if (rival := _rival(value, old, new, words_of(text)))}
    for was, now in sorted(pairs.items(), key=lambda pair: -pair[0].start):
        before = text[: was.start]
        if now.kind == "name" and now.before in ("a", "an"):
            before = re.sub(r"\ban? $", f"{now.before} ", before)
        text = before + _dressed(now, was) + text[was.end :]
    return text if pairs else None


def _rival(value: Value, old: Sequence[Value], new: Sequence[Value], words: frozenset[str]) -> Value | None:
    if value.kind == "number" and not words_of(value.after) - meanings.LIGHT <= words:
        return None
    rivals = [other for other in old if other.kind == value.kind and value.stage in ("", other.stage)]
    if not rivals and value.kind == "number" and not (value.label or value.stage):
        rivals = [other for other in old if other.kind == "time"]
    denied = [r for r in rivals if any(_is_part(n, r) and n.before in _NOT_THE_NEW_ONE for n in new)]
    rivals = denied or [rival for rival in rivals if all(rival.key != other.key for other in new)]
    alike = [rival for rival in rivals if rival.label & value.label]
    # A Pixel 8 is no new number for an iPhone 12.
    rivals = alike or [rival for rival in rivals if not (rival.numbers_a_thing and value.numbers_a_thing)]
    return rivals[0] if len(rivals) == 1 and value.unit in ("", rivals[0].unit) else None


def _is_part(one: Value, other: Value) -> bool:
    return set(one.key.split()) <= set(other.key.split())


def _dressed(new: Value, old: Value) -> str:
    """A bare 40 in place of "$25" or "25mg" keeps the sign or the unit."""
    if new.kind == "weekday":
        return new.text.title().removesuffix("s") + "s" * old.text.endswith("s")
    sign = old.text[0] if old.text[0] in "$£€" and new.text[0].isdigit() else ""
    return sign + new.text + (old.unit if new.text.isdigit() else "")
