"""A clause as a subject, a verb and some values, which is enough to tell what a change is about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from memory_manager.agent.understanding.changes.values import Value, values_in
from memory_manager.agent.understanding.sentences import pattern
from memory_manager.agent.understanding.vocabulary import words_of
from memory_manager.search.conflicts import grammar, meanings, measures
from memory_manager.search.conflicts.clauses import VERBS, is_past
from memory_manager.search.words import STOP_WORDS, fold, keywords, stems

GENERIC = grammar.stemmed(
    "name surname job role title position major car phone laptop address home house flat place company "
    "employer age diet manager boss work membership subscription account class lesson team"
)
"""Nouns that say what kind of thing is meant, and not which."""

_TOKEN = re.compile(r"[^\W_]+(?:[-&:.,][^\W_]+)*|['’](?:s|m|re|ve|ll|d|t)?|[:,]")
_FRONTED = pattern(
    r"(?:since|as of|after|from|now|these|last|this|on|in|at|yesterday)\b"
    r"(?:[^,]{0,25}?,? (?=(?:i|we|my|our)\b)|[^,]{0,25}, )"
)
_SPEAKER = grammar.words("i im ive we you user visitor me")
_UNNAMED = grammar.words("it its they that thats this there he she")
_ALWAYS_BEFORE_A_VERB = grammar.words("'t dont doesnt longer just finally never")
_BEFORE_A_VERB = grammar.words(
    "just now not no longer never also still finally recently actually officially don doesn didn isn aren "
    "dont doesnt isnt t m re ve ll d s got all"
) | frozenset(grammar.AUXILIARIES)
_MORE_VERBS = grammar.stemmed("live work drive call rent smoke go start ride build let")
_PARTICLES = grammar.words(
    "up down off out rid away over back right to from at of with in on for as the my our a an his her their"
)
_LONGEST_SUBJECT = 7


@dataclass(frozen=True, repr=False)
class Proposition:
    text: str
    subject: frozenset[str] | None
    """Empty for the speaker, and None for "it" or no subject at all."""
    owner: frozenset[str]
    """Of the subject: "Ella" in "Ella's teacher"."""
    subject_end: int
    verb: str
    """Empty for "is" and "has"."""
    verb_end: int
    values: tuple[Value, ...]
    words: frozenset[str]

    @property
    def named_subject(self) -> frozenset[str]:
        return (self.subject or frozenset()) | self.owner

    @property
    def who(self) -> frozenset[str] | None:
        """Whose attribute it gives. "My name" and "my car" are the speaker's."""
        if self.subject is None:
            return None
        return self.owner if self.subject <= GENERIC else self.named_subject

    @property
    def quantities(self) -> list[Value]:
        return [value for value in self.values if value.kind != "name"]

    @property
    def names(self) -> list[Value]:
        return [value for value in self.values if value.kind == "name"]

    @property
    def topic(self) -> frozenset[str]:
        """What it is about, apart from its numbers and dates and any verb that could go with anything."""
        counted = {word for value in self.quantities for word in words_of(value.text)}
        return self.words - counted - meanings.LIGHT - meanings.CHANGING

    @property
    def head(self) -> frozenset[str]:
        """The first thing named after the verb: what was sold, left or given up."""
        found: set[str] = set()
        for token in _TOKEN.findall(fold(self.text[self.verb_end :])):
            words = words_of(token) - {"let", "go", "rid"} if token not in measures.DATES else frozenset()
            if not words and (
                found or not (token in _PARTICLES or token in ("old", "new") or is_verb(token))
            ):
                break
            # In "stopped playing the cello" it is the cello.
            if (
                found
                or not token.endswith("ing")
                or re.search(rf"(?i){re.escape(token)}(?:$| (?:at|in|on|last|for) )", self.text)
            ):
                found |= words
        return frozenset(found)

    def has_subject_of(self, other: "Proposition") -> bool:
        """Ella is "my daughter Ella", but not "Ella's teacher"."""
        if self.subject is None or other.subject is None:
            return False
        return _nested(self.subject, other.subject) and _nested(self.owner, other.owner)

    def is_about(self, other: "Proposition") -> bool:
        return self.has_subject_of(other) or (self.who is not None and self.who == other.who)


def _nested(one: frozenset[str], other: frozenset[str]) -> bool:
    return one == other or bool(one and other and (one <= other or other <= one))


def is_verb(word: str) -> bool:
    [stem] = stems([word])
    known = meanings.SYNONYMS.get(stem, stem) in VERBS or stem in _MORE_VERBS
    return word.lstrip("'") in _BEFORE_A_VERB or is_past(word) or known


# With no tagger, these tell a verb, the surest first.
_SIGNS: tuple[Callable[[str], bool], ...] = (
    lambda word: word in grammar.AUXILIARIES or word == ":" or (is_verb(word) and word.endswith("s")),
    lambda word: is_past(word) or word in ("laid", "let", "quit", "put"),
    lambda word: is_verb(word) and word not in _BEFORE_A_VERB,
    lambda word: word.endswith("s") and word not in STOP_WORDS,
)


def _opens_with_a_verb(words: list[str]) -> bool:
    """As "Lives in Leeds" does, and "Support costs $20" does not."""
    has_its_own = any(word == "'s" or (_SIGNS[0](word) and word != ":") for word in words[1:3])
    has_its_own = has_its_own or (not is_past(words[0]) and any(map(is_past, words[1:2])))
    return words[0] in _BEFORE_A_VERB or ((is_verb(words[0]) or words[0].endswith("ing")) and not has_its_own)


def _subject_length(words: list[str], written: list[str]) -> int | None:
    if words[:2] == ["me", "and"] and len(words) > 4:
        return 4 if words[2] in ("my", "the") else 3
    if words[0] in _SPEAKER or words[0] in _UNNAMED:
        return 1
    if ("and", "i") in pairwise(words[1:5]):
        return words.index("i") + 1
    if _opens_with_a_verb(words):
        return 0
    first = 2 if words[0] in ("my", "our", "the", "your", "new") else 1
    places = [at for at in range(first, min(len(words), _LONGEST_SUBJECT)) if not written[at].istitle()]
    contracted = next((at for at in reversed(places) if words[at] == "'s"), None)
    # What follows "Ella's" is her teacher, not a verb.
    places = [at for at in places if words[at] != "'s" and words[at - 1] not in ("'s", "'")]
    following = written[contracted + 1] if contracted and written[contracted + 1 :] else ""
    if following in _PARTICLES or is_past(following):
        # "Mum's moved", "Rent's up".
        return contracted
    for rank, sign in enumerate(_SIGNS):
        for at in places:
            if sign(words[at]) and (rank == 0 or {"to", "the", "my"}.isdisjoint(words[first:at])):
                while at > first and words[at - 1].lstrip("'") in _BEFORE_A_VERB:
                    at -= 1
                return at
        if following and not following.islower():
            break
    return contracted


def _verb_place(words: list[str], at: int) -> int:
    """Past "have just" and "do not", to the verb that they lead up to."""
    while at + 1 < len(words) and words[at].lstrip("'") in _BEFORE_A_VERB:
        following = words[at + 1]
        if not (is_verb(following) or following.endswith("ing") or words[at] in _ALWAYS_BEFORE_A_VERB):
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
    speaker = length == 0 or (length is not None and words[length - 1] in _SPEAKER)
    return Proposition(
        text=text,
        subject=frozenset() if speaker else words_of(subject) or frozenset(keywords(subject)) or None,
        owner=frozenset() if speaker else words_of(owner),
        subject_end=subject_end,
        verb=min(words_of(words[verb_at]), default="") if has_verb else "",
        verb_end=tokens[verb_at].end() if has_verb else 0,
        values=tuple(values_in(text, 0 if length is None else max(subject_end, 1))),
        words=words_of(text),
    )
