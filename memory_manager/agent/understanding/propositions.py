"""A clause as a subject, a topic and some values, which is enough to tell what a change is about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.sentences import as_fact, pattern
from memory_manager.search.conflicts import grammar, meanings, measures
from memory_manager.search.conflicts.clauses import VERBS, is_past
from memory_manager.search.words import STOP_WORDS, fold, keywords, stems

_ORDINAL = r"\d{1,2}(?:st|nd|rd|th)"
_MONTH = "|".join(month if month not in ("May", "March") else f"(?-i:{month})" for month in MONTHS)
_SPELLED = "|".join(word for word in measures.NUMBERS if word not in ("one", "once"))
_VALUE = pattern(
    r"(?<![\w'’.-])(?:(?P<address>[\w.+-]+@[\w.-]+\w)|(?P<phone>\+?\d[\d ()-]{7,}\d)"
    r"|(?P<time>\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|noon|(?<=at )\d{1,2}(?! ?[\w%]|[,.]\d)|(?<=at )\d{1,2}(?= (?:now|on|from|every)\b))"
    rf"|(?P<date>(?:(?:{_ORDINAL}|\d{{1,2}}) (?:of )?)?(?:{_MONTH})(?: (?:{_ORDINAL}|\d{{1,2}})\b)?(?: \d{{4}})?)"
    rf"|(?P<weekday>(?:{'|'.join(WEEKDAYS)})s?)|(?P<ordinal>{_ORDINAL}|second|third|fourth|fifth|sixth)"
    rf"|(?P<currency>(?-i:{'|'.join(code.upper() for code in measures.CURRENCIES if len(code) == 3)})|(?<=in )(?:euros|pounds|dollars|sterling))"
    rf"|(?P<number>[$£€-]?\d(?:[\d,.]*\d)?(?:[a-z]{{1,3}}|%)?|{_SPELLED})|(?P<code>[a-z]{{1,4}}-?\d[\w-]*|\d\w*\d\w*)"
    r"|(?P<name>(?-i:(?!I\b)(?:[A-Z]|i(?=[A-Z]))[\w'’&-]*(?: (?:& )?(?!I\b)[A-Z][\w'’-]*)*)))(?![\w-])"
)
_TOKEN = re.compile(r"[^\W_]+(?:[-&:.,][^\W_]+)*|['’](?:s|m|re|ve|ll|d|t)?|[:,]")
_LETTER = re.compile(r"(?<=\w )[A-HJ-Z]\b(?!['’.&-])")
_FRONTED = pattern(
    r"(?:since|as of|after|from|now|these|last|this|on|in|at|yesterday)\b(?:[^,]{0,25}?,? (?=(?:i|we|my|our)\b)|[^,]{0,25}, )"
)
_SELF = grammar.words("i im ive we you user visitor me")
_NOBODY = grammar.words("it its they that thats this there he she")
_BEFORE_A_VERB = grammar.words(
    "just now not no longer never also still finally recently actually officially don doesn didn isn aren dont"
    " doesnt isnt t m re ve ll d s got all"
) | frozenset(grammar.AUXILIARIES)
_ALWAYS_BEFORE_A_VERB = grammar.words("'t dont doesnt longer just finally never")
_MORE_VERBS = grammar.stemmed("live work drive call rent smoke go start ride build")
# Words of time and manner, which say nothing of what has changed.
_INCIDENTAL = grammar.stemmed(
    """
    now nowadays anymore longer instead new actually finally recently officially already still today yesterday
    tonight ago last next day week weekend month year old aged spring summer autumn winter since going forward
    dont doesnt isnt im ive thats really definitely every currently back away sorry mean meant right wrong called
    named
    """
)
_GENERIC = grammar.stemmed(
    "name surname job role title position major car phone laptop address home house flat place company employer age diet"
    " manager boss work membership subscription account class lesson"
)
_PARTICLES = grammar.words(
    "up down off out rid away over back to from at of with in on for as the my our a an his her their"
)
_SEPARATOR = pattern(r"\. |,? (?:and|but) |[,;] | (?=with )")
_NEW_SUBJECT = pattern(r"(?:i|we|my|our|he|she|they)\b")
_EMPLOYER = re.compile(r"(?<=\w) (?:at|for) (?=(?:the )?[A-Z])")


class Value(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    before: str
    after: str
    """The words on either side, folded: "level" and "seats"."""

    @property
    def key(self) -> str:
        word = fold(self.text).replace(",", "").lstrip("$£€")
        return str(measures.NUMBERS.get(word, word.removesuffix("s")))


@dataclass(frozen=True, repr=False)
class Proposition:
    text: str
    subject: frozenset[str] | None
    """Empty for the speaker, and None for "it" or no subject at all."""
    owner: frozenset[str]
    """Of the subject: "Ella" in "Ella's teacher"."""
    subject_end: int
    verb: str
    verb_end: int
    values: tuple[Value, ...]
    words: frozenset[str]

    @property
    def who(self) -> frozenset[str] | None:
        """ "My name" and "my car" are about the speaker."""
        if self.subject is None:
            return None
        return self.owner if self.subject <= _GENERIC else self.subject | self.owner

    @property
    def topic(self) -> frozenset[str]:
        """What it is about, apart from its numbers and dates and any verb that could go with anything."""
        counted = {word for value in self.values if value.kind != "name" for word in words_of(value.text)}
        return self.words - counted - meanings.LIGHT - meanings.CHANGING

    @property
    def head(self) -> frozenset[str]:
        """The first thing named after the verb: what was sold, left or given up."""
        found: set[str] = set()
        for token in _TOKEN.findall(fold(self.text[self.verb_end :])):
            words = frozenset() if token in measures.DATES or token in measures.MONTHS else words_of(token)
            if found and not words:
                break
            if words and (found or not token.endswith("ing") or self.text.lower().endswith(token)):
                found |= words
            elif not words and token not in _PARTICLES and token not in _BEFORE_A_VERB:
                break
        return frozenset(found)

    def has_subject_of(self, other: "Proposition") -> bool:
        """ "Ella" is "my daughter Ella", but not "Ella's teacher"."""
        if self.subject is None or other.subject is None:
            return False
        return _nested(self.subject, other.subject) and _nested(self.owner, other.owner)

    def is_about(self, other: "Proposition") -> bool:
        return self.has_subject_of(other) or (self.who is not None and self.who == other.who)


def _nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one == other or bool(one and other and (one <= other or other <= one))


def words_of(text: str) -> frozenset[str]:
    """Its stems, with "19th" as "19", and the letter in "Block A"."""
    found = (meanings.SYNONYMS.get(word, word) for word in keywords(text) if word not in _INCIDENTAL)
    return frozenset(
        [*(re.sub(r"(?<=\d)(?:st|nd|rd|th)$", "", word) for word in found), *_LETTER.findall(text)]
    )


def specific(words: frozenset[str]) -> frozenset[str]:
    return words - _GENERIC


def _is_verb(word: str) -> bool:
    [stem] = stems([word])
    known = meanings.SYNONYMS.get(stem, stem) in VERBS or stem in _MORE_VERBS
    return word.lstrip("'") in _BEFORE_A_VERB or is_past(word) or known


def _opens_with_a_verb(words: list[str]) -> bool:
    """As "Lives in Leeds" does, and "Support costs $20" does not."""
    has_its_own = any(
        word in grammar.AUXILIARIES or word == "'s" or (word.endswith("s") and _is_verb(word))
        for word in words[1:3]
    )
    return words[0] in _BEFORE_A_VERB or (
        (_is_verb(words[0]) or words[0].endswith("ing")) and not has_its_own
    )


def _subject_length(words: list[str], written: list[str]) -> int | None:
    """In words. Without a tagger, a verb is told by a list, by its ending, or by what follows it."""
    if words[0] in _SELF or words[0] in _NOBODY:
        return 1
    if ("and", "i") in pairwise(words[1:5]):
        return words.index("i") + 1
    if _opens_with_a_verb(words):
        return 0
    first = 2 if words[0] in ("my", "our", "the", "your", "new") else 1
    places = [
        at for at in range(first, min(len(words), 7)) if not written[at].istitle() and words[at - 1] != "'"
    ]
    plain = [
        at for at in places if words[at] != "'s" and (words[at - 1] != "'s" or words[at] in _BEFORE_A_VERB)
    ]
    signs: tuple[Callable[[str], bool], ...] = (
        lambda word: word in grammar.AUXILIARIES or word == ":" or (_is_verb(word) and word.endswith("s")),
        lambda word: is_past(word) or word in ("laid", "let", "quit", "put"),
        lambda word: _is_verb(word) and word not in _BEFORE_A_VERB,
        lambda word: word.endswith("s") and word not in STOP_WORDS,
    )
    contracted = [at for at in places if words[at] == "'s"]
    for sign in signs:
        for at in plain:
            between = words[first:at]
            if sign(words[at]) and _PARTICLES.isdisjoint(
                word for word in between if word not in ("of", "for", "off")
            ):
                while at > first and words[at - 1].lstrip("'") in _BEFORE_A_VERB:
                    at -= 1
                return at
        # "Mum's moved", "Rent's 600".
        if (
            contracted
            and sign is signs[0]
            and _follows_a_verb(words[contracted[-1] + 1 :], written[contracted[-1] + 1 :])
        ):
            return contracted[-1]
    return contracted[-1] if contracted else None


def _follows_a_verb(words: list[str], written: list[str]) -> bool:
    return bool(words) and (words[0] in _PARTICLES or is_past(words[0]) or not written[0].islower())


def _verb_place(words: list[str], at: int) -> int:
    """Past "have just" and "do not", to the verb that they lead up to."""
    while at + 1 < len(words) and words[at].lstrip("'") in _BEFORE_A_VERB:
        following = words[at + 1]
        if not (_is_verb(following) or following.endswith("ing") or words[at] in _ALWAYS_BEFORE_A_VERB):
            break
        at += 1
    return at


def read(text: str) -> Proposition:
    fronted = _FRONTED.match(text)
    tokens = list(_TOKEN.finditer(text, fronted.end() if fronted else 0))
    words = [fold(token[0]) for token in tokens]
    length = _subject_length(words, [token[0] for token in tokens]) if words else None
    subject_end = tokens[length - 1].end() if length else 0
    verb_at = _verb_place(words, length or 0)
    has_verb = length is not None and verb_at < len(words)
    named = text[tokens[0].start() : subject_end].replace("’", "'") if length else ""
    owner, _, subject = named.replace("s' ", "s's ").rpartition("'s ")
    speaker = length == 0 or (length is not None and words[length - 1] in _SELF)
    return Proposition(
        text=text,
        subject=frozenset() if speaker else words_of(subject) or frozenset(keywords(subject)) or None,
        owner=frozenset() if speaker else words_of(owner),
        subject_end=subject_end,
        verb=next(iter(words_of(words[verb_at])), "") if has_verb else "",
        verb_end=tokens[verb_at].end() if has_verb else 0,
        values=tuple(_values(text, 0 if length is None else max(subject_end, 1))),
        words=words_of(text),
    )


def _values(text: str, names_from: int) -> list[Value]:
    values = []
    for found in _VALUE.finditer(text):
        kind = found.lastgroup or ""
        if kind == "name" and (found.start() < names_from or not words_of(found[0])):
            continue
        before = _TOKEN.findall(fold(text[max(0, found.start() - 20) : found.start()]))[-1:] or [""]
        following = re.match(r"[ -]?([^\W_]*)", fold(text[found.end() : found.end() + 20]))
        values.append(Value(kind, found[0], *found.span(), before[0], following[1] if following else ""))
    return values


def parts(text: str, *, job: bool = False) -> list[tuple[str, str]]:
    """A compound fact's parts, each as it was written, with its separator, and as it reads alone.

    In a `job`, the role and the employer are two parts.
    """
    cuts = sorted(
        [*_SEPARATOR.finditer(text), *(_EMPLOYER.finditer(text) if job else ())], key=re.Match.start
    )
    main = read(text)
    # A comma parts the items of a list, but not "long, detailed answers".
    cuts = [
        cut
        for cut in cuts
        if cut[0] != ", " or " and " in text[cut.end() :] or _NEW_SUBJECT.match(text, cut.end())
    ]
    cuts = [cut for cut in cuts if cut.start() > main.verb_end + 1] if main.verb_end else []
    starts = [0, *(cut.start() for cut in cuts)]
    written = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    found = [(written[0], written[0])]
    for cut, piece in zip(cuts, written[1:], strict=True):
        bare = piece[len(cut[0]) :]
        own = read(bare)
        subject = re.sub(r"(?i)^(i)(?:m|ve)$", r"\1", text[: main.subject_end])
        if cut.re is _EMPLOYER:
            alone = f"{subject or 'I'} {'works' if main.subject else 'work'}{piece}"
        elif (
            bare.startswith("with ")
            or not own.verb_end
            or (not own.subject_end and not _is_verb(bare.split()[0].lower()))
        ):
            carried = re.match(r" (?:in|at|to|on|for)\b", text[main.verb_end :])
            lead = (
                carried[0] if carried and bare[:1].isupper() else " with" if " with " in found[-1][1] else ""
            )
            alone = f"{text[: main.verb_end]}{lead} {bare}"
        elif own.subject_end:
            alone, main, text = bare, own, bare
        else:
            alone = f"{subject} {bare}"
        found.append((piece, as_fact(alone)))
    return found
