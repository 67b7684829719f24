"""Putting a name in place of "he" and "she", so that a fact can be read alone."""

import re
from collections.abc import Iterable

from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.sentences import as_fact, masked, pattern
from memory_manager.search.words import STOP_WORDS

_MEN = "husband|boyfriend|fiancé|son|father|dad|brother|uncle|nephew|grand(?:father|pa|d?ad|son)|landlord"
_WOMEN = (
    "wife|girlfriend|fiancée|daughter|mother|m[uoa]m|sister|aunt|niece|gran(?:dmother|dma|ddaughter|ny)?|nan"
)
_GENDERS = {"he": pattern(rf"\b(?:{_MEN})\b"), "she": pattern(rf"\b(?:{_WOMEN})\b")}
_PRONOUN = pattern(r"\b(?:(?P<he>he|him|his)|(?P<she>she|her))\b")
_THING = pattern(r"(?:it|(?P<many>they))(?:['’](?P<verb>s|re|ve))?(?= )")
_NAME = r"(?-i:[A-Z][\w’'-]*[a-z](?: [A-Z][\w-]+)?)"
_RELATION = r"(?:my|our)(?: (?:best|older|younger|little|big|new|old|eldest|oldest|youngest|line|business|twin))? [\w-]+"
_SOMEONE = pattern(
    rf"\b(?P<relation>{_RELATION}|an?(?: [\w-]+){{1,4}}?(?=,? (?:called|named) ))"
    rf"(?:(?:['’]s name is|['’]s called| is called| is named|,? called|,? named| is|,)? (?P<its_name>{_NAME}))?"
    rf"|\b(?:have|got|adopted) an? (?P<owned>[\w-]+)(?![\w -]{{0,30}},? (?:called|named) )"
    rf"|(?<!\bin )(?<!\bat )(?<!\bfrom )\b(?P<name>{_NAME})"
)
_NO_NAME = STOP_WORDS | {word.lower() for word in (*WEEKDAYS, *MONTHS)}


def _someone(text: str, gender: str) -> str:
    """The first person that a clause mentions who could be he, or she."""
    other = _GENDERS["she" if gender == "he" else "he"]
    found = [one for one in _SOMEONE.finditer(text) if not other.search(one[0])]
    # A capital that only starts the sentence is the weakest sign.
    found.sort(
        key=lambda one: (
            not _GENDERS[gender].search(one[0]),
            bool(one["name"]) and not one.start() and " " not in one[0],
        )
    )
    for one in found:
        relation = re.sub(
            r"(?i)^an?\b", "my", one["relation"] or (one["owned"] and f"my {one['owned']}") or ""
        )
        name = re.sub(r"['’]s$", "", one["its_name"] or one["name"] or "")
        if relation or re.split(r"\W", name.lower())[0] not in _NO_NAME:
            return f"{relation[:1].lower()}{relation[1:]} {name}".strip()
    return ""


def resolved_thing(text: str, earlier: str) -> str:
    """For "it" and "they": a name if the sentence before gives one, or else that whole sentence."""
    pronoun = _THING.match(text)
    if pronoun is None or not earlier:
        return text
    named = re.search(rf"\b(?:called|named{'|is|are' if pronoun['many'] else ''}) ({_NAME})", earlier)
    several = re.match(r"(?i)(?:my|our) [a-z]+s\b", earlier) if pronoun["many"] else None
    name = named[1] if named else several[0] if several else ""
    if not name:
        return f"{earlier.rstrip('.!')}. {as_fact(text)}"
    verb = {"s": " is", "re": " are", "ve": " have"}.get(pronoun["verb"] or "", "")
    return name + verb + text[pronoun.end() :]


def resolved(text: str, earlier: Iterable[str]) -> str | None:
    """`earlier` is what came before it, latest first. None if nobody there could be meant."""
    pronoun = _PRONOUN.search(masked(text))
    if pronoun is None:
        return text
    gender = "he" if pronoun["he"] else "she"
    before, rest = text[: pronoun.start()], text[pronoun.end() :]
    if _someone(before, gender):
        return text
    who = next(filter(None, (_someone(clause, gender) for clause in earlier)), None)
    if who is None:
        return None
    following = re.match(r" (\w+)", rest)
    owns = pronoun[0].lower() == "his" or (
        pronoun[0].lower() == "her" and following is not None and following[1].lower() not in STOP_WORDS
    )
    rest = re.sub(r"^['’]s(?= (?:got|been)\b)", " has", rest)
    return before + who + ("'s" if owns else "") + re.sub(r"^['’]s\b", " is", rest)
