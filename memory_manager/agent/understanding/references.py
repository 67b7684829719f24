"""Putting a name in place of "he", "she" and "they", so that a fact can be read alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from memory_manager.agent.understanding.changes.propositions import is_verb, read
from memory_manager.agent.understanding.dates import MONTHS, WEEKDAYS
from memory_manager.agent.understanding.sentences import as_fact, masked, pattern
from memory_manager.agent.understanding.vocabulary import ASIDES, FILLERS
from memory_manager.search.conflicts import grammar
from memory_manager.search.conflicts.places import is_place
from memory_manager.search.words import STOP_WORDS

_GENDERS = {
    "he": pattern(r"\b(?:husband|boyfriend|fiancé|(?:grand)?(?:son|father|dad|pa)|brother|uncle|nephew)\b"),
    "she": pattern(
        r"\b(?:wife|girlfriend|fiancée|(?:grand)?(?:daughter|mother|ma)|m[uo]m|sister|aunt|niece|gran)\b"
    ),
}
_ANYONE = pattern(
    r"\b(?:\w+(?:er|or|ist|ian|ant|ent|mate|man|ee|friend|law|child)|friend|baby|kid|cousin|boss|coach|vet"
    r"|gp|nurse|colleague|landlord|landlady|nanny|nan|spouse|twin|boy|girl|teen|ex|eldest|youngest|lead|chef"
    r"|ceo|cto|dog|pup|puppy|cat|kitten|horse|pony|rabbit|bunny|parrot|budgie|tortoise|pig|rescue|pet|lab"
    r"|hound)\b"
)
_ACQUAINTED = pattern(r"\b(?:\w*mate|friend|buddy|cousin|neighbou?r|colleague|co-?worker)\b")
_PERSON = pattern(r"\b(?:(?P<he>he|him|his)|(?P<she>she|her))\b")
_THING = pattern(r"(?:it|(?P<many>they))(?:['’](?P<verb>s|re|ve))?(?= )")
_NAME = r"(?-i:(?:(?:Mrs?|Ms|Dr|Prof)\. )?[A-Z][\w’'-]*[a-z](?: [A-Z][\w-]+)?)"
_RELATION = pattern(
    r"\b(?:(?P<whose>my|our)|(?:have|got|adopted) an?)(?=(?P<words>(?: (?-i:[a-z\d][\w-]*)){1,4}))"
)
_ITS_NAME = pattern(rf"(?:['’]s name is|(?:['’]s| is|,)? (?:called|named)| is|,)? ({_NAME})")
_INTRODUCED = pattern(
    rf"\b(?P<relation>(?:my|our)(?: (?-i:[a-z][\w-]*)){{1,2}})(?P<comma>,)? (?P<name>{_NAME})"
    r"(?<!['’]s)(?(comma),|\b(?!['’]))"
)
_ONLY_INTRODUCED = pattern(
    rf"(?P<relation>(?:my|our)(?: (?-i:[a-z-]+)){{1,3}}),? (?P<name>{_NAME}|[a-z]{{2,}})"
)
_A_NAME = re.compile(rf"(?<!\bin )(?<!\bat )(?<!\bfrom )\b{_NAME}")
_GREETED = pattern(rf"(?:{FILLERS}|{ASIDES})\b")
"""The Sam of "Hey Sam" is spoken to, and so is no "he"."""
_SEVERAL = re.compile(rf"\b{_NAME} and (?!I\b){_NAME}")
_BEFORE_A_PERSON = grammar.words(
    "called named is with met meet saw see told asked ask rang married dating and for"
)
_IN_FULL = {"s": " is", "d": " would", "ll": " will"}
_DONE = (
    "got|been|had|moved|left|started|stopped|quit|sold|bought|turned|switched|changed|joined|taken|given|told"
)
_NOBODY_KNOWS = "?"
_NO_NAME = STOP_WORDS | {word.lower() for word in (*WEEKDAYS, *MONTHS, "today", "tomorrow", "yesterday")}


def _people(text: str) -> Iterator[str]:
    """Relations with their names, then names alone. A capital that starts the sentence comes last."""
    for found in _RELATION.finditer(text):
        first, *others = found["words"].split()
        nouns = " ".join([first, *takewhile(_is_part_of_a_noun, others)])
        name = _ITS_NAME.match(text, found.start("words") + 1 + len(nouns))
        if name or any(kind.search(nouns) for kind in (_ANYONE, *_GENDERS.values())):
            yield f"{(found['whose'] or 'my').lower()} {nouns}{f' {name[1]}' if name else ''}"
    names = sorted(_A_NAME.finditer(text), key=lambda name: not name.start() and " " not in name[0])
    for name in names:
        words = re.split(r"\W", name[0].lower())
        no_name = words[0] in _NO_NAME or is_place(words) or _GREETED.match(name[0])
        if not no_name and not _only_opens_it(name) and _acts_as_someone(name):
            yield re.sub(r"['’]s$", "", name[0])


def with_relation(text: str, known: str) -> str:
    """With "My cat Miso" for an opening "Miso", if the known fact says who that is."""
    name = re.match(rf"{_NAME}(?=['’ ])", text)
    who = name and next((one for one in _people(known) if one.endswith(f" {name[0]}")), None)
    return as_fact(who + text[name.end() :]) if name and who and who.startswith(("my ", "our ")) else text


def introductions(text: str) -> Iterator[tuple[str, str]]:
    """A name and its fact, for each "my daughter Anvi" or "our dog, Pretzel," outside a quotation."""
    for found in _INTRODUCED.finditer(masked(text)):
        noun, name = found["relation"].rpartition(" ")[2], found["name"]
        words = re.split(r"\W", name.lower())
        is_one = any(kind.fullmatch(noun) for kind in (_ANYONE, *_GENDERS.values()))
        plain = all(map(_is_part_of_a_noun, found["relation"].split()[1:-1]))
        if is_one and plain and words[0] not in _NO_NAME and not is_place(words):
            yield name, f"{name} is {found['relation'].lower()}"


def introduction(words: str) -> tuple[str, str] | None:
    """The same, of words that close reading marks off as all that lasts. Then any noun or case will do."""
    found = _ONLY_INTRODUCED.fullmatch(words)
    if found is None or not all(map(_is_part_of_a_noun, found["relation"].lower().split()[1:-1])):
        return None
    name, noun = found["name"], found["relation"].rpartition(" ")[2].lower()
    if is_verb(noun) or noun in STOP_WORDS or name.lower() in _NO_NAME or (name.islower() and is_verb(name)):
        return None
    return name, f"{name.title() if name.islower() else name} is {found['relation'].lower()}"


def _acts_as_someone(name: re.Match[str]) -> bool:
    """Most names in the middle of a sentence are of things: "I set up Square"."""
    before, following = name.string[: name.start()].split()[-1:], name.string[name.end() :].split()[:1]
    opens = not before or not before[0][-1].isalnum()
    doing = any(is_verb(word) or word.endswith("s") for word in following)
    return opens or doing or name[0].endswith(("'s", "’s")) or before[0].lower() in _BEFORE_A_PERSON


def _only_opens_it(name: re.Match[str]) -> bool:
    """A first word has its capital anyway, as in "Add one", so it is a name only as the subject."""
    follows_a_word = name.string[: name.start()].rstrip()[-1:].isalnum()
    if follows_a_word or " " in name[0] or name[0].endswith(("'s", "’s")):
        return False
    following = re.match(r" (\w+)( \w)?", name.string[name.end() :])
    if following is None:
        return not name.string.startswith((", my ", ", our "), name.end())
    word = following[1]
    may_be_a_verb = word.endswith("s") and not word.endswith("ss") and following[2] and word not in STOP_WORDS
    return not (is_verb(word) or word == "and" or may_be_a_verb)


def _is_part_of_a_noun(word: str) -> bool:
    return word in ("old", "manager") or not (word in STOP_WORDS or is_verb(word) or word.endswith("s"))


def _someone(text: str, gender: str) -> str:
    """Whom a clause mentions who could be he, or she."""
    other = _GENDERS["she" if gender == "he" else "he"]
    people = list(_people(text))
    if _SEVERAL.search(text) and not _GENDERS[gender].search(text):
        return _NOBODY_KNOWS
    ruled_out = " ".join(filter(other.search, people))
    possible = [person for person in people if person not in ruled_out]
    return next(filter(_GENDERS[gender].search, possible), next(iter(possible), ""))


def resolved(text: str, earlier: Iterable[str]) -> str | None:
    """`earlier` is what came before it, latest first. None if nobody there could be meant."""
    text = re.sub(r"(?i)\b(s?he)s\b", r"\1's", text)
    pronoun = _PERSON.search(masked(text))
    if pronoun is None:
        return text
    gender, word = "he" if pronoun["he"] else "she", pronoun[0].lower()
    before, rest = text[: pronoun.start()], text[pronoun.end() :]
    if _someone(before, gender) or _ACQUAINTED.search(before) or _opens_with_someone(text, pronoun.start()):
        return text
    who = next(filter(None, (_someone(clause, gender) for clause in earlier)), None)
    if who is None or who == _NOBODY_KNOWS:
        return None
    if rest.startswith(" name") and who.rpartition(" ")[2].istitle():
        # Whoever is being named now is not the one whose name is known.
        return None
    following = re.match(r" (\w+)", rest)
    if word == "his" or (word == "her" and following and following[1].lower() not in STOP_WORDS):
        return f"{before}{who}'s{rest}"
    rest = re.sub(rf"^['’]s(?= (?:just )?(?:{_DONE})\b)", " has", rest)
    return before + who + re.sub(r"^['’](s|d|ll)\b", lambda short: _IN_FULL[short[1].lower()], rest)


def _opens_with_someone(text: str, end: int) -> bool:
    """As "Naledi says she…" and "Abuela is watching her novela" do, but not "The vet says he…"."""
    claim = read(text)
    return bool(claim.subject) and 0 < claim.verb_end <= end and not re.match(r"(?i)(?:the|an?) ", text)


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


def is_a_person(phrase: str) -> bool:
    """Whether it names a friend or a relation, whose own news changes no fact of the speaker's."""
    return bool(_ACQUAINTED.search(phrase) or any(kind.search(phrase) for kind in _GENDERS.values()))
