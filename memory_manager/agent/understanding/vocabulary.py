"""The few classes of English word that signal what a clause is for, and a clause's features in them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memory_manager.search.conflicts import meanings
from memory_manager.search.conflicts.clauses import is_past
from memory_manager.search.conflicts.grammar import pairs, stemmed, words
from memory_manager.search.words import keywords, stems

CLASSES = pairs(
    """
    not no dont never didnt doesnt wont cant isnt wasnt werent shouldnt wouldnt mustnt neednt arent
        havent without nothing none neither > NOT;
    i im ive id ill we weve > I; my our > MY; me us > ME; you u youve youre youd > YOU; your ur > YOUR;
    that this it thats its these those > THIS;
    remember save store keep note record log memorise memorize retain jot hold saved stored kept noted
        recorded logged retained remembered saving storing keeping holding remembering > KEEP;
    memory memories records notes profile mind > MEMORY;
    forget delete erase remove wipe scrap scratch drop clear undo bin discard strike purge disregard ignore
        rid cancel > DELETE;
    private privately confidential confidence secret between quiet hush > PRIVATE;
    now nowadays anymore longer instead new > NOW; quit > ENDED;
    if might maybe could would wish hope hoping thinking considering perhaps almost nearly someday tempted
        probably > IF;
    suppose supposing imagine imaginary pretend pretending hypothetical hypothetically theoretically fictional
        roleplay scenario assume assuming > UNREAL;
    said told mentioned saying telling mentioning say tell wrote sent says know knowing > SAY;
    chat chats convo conversation conversations session thread discussion here > CHAT;
    today tonight tomorrow day days week weeks hours hour morning afternoon evening midnight
        temporarily > DAY;
    just only > ONLY; everything all > ALL; is are am was > BE; what how why where who which when > WHAT;
    the > THE; a an > A; ? > ASKS
    """
)
FILLERS = (
    r"hi+|hiya|yo|howdy|alright(?: mate)?|hey+|hello+|ok|okay|oh|also|and|but|so+|then|well|actually"
    r"|please|pls|plz|btw|by the way|fyi"
    r"|ps|kindly|ah|anyway|ugh|oops|hmm+|lol|haha+|wait|one more thing|silly me|my bad"
)
ASIDES = r"great|good|cool|thanks|thank you|cheers|yes|yeah|yep|no|nope|nah|right|sorry|now|just|bye"
"""Fillers only when punctuation sets them off."""

_COMMANDING = (CLASSES.keys() - {"my"}) | words(
    "about take get want need info information detail details thing bit part stuff entry fact pls please "
    "kindly prefer rather ever again anything anyone anybody any more leave also from like one possible "
    "whatever got earlier deleted erased removed forgotten"
)
# Words of time and manner, which say nothing of what has changed.
_INCIDENTAL = stemmed(
    """
    now nowadays anymore longer instead new actually finally recently officially already still today yesterday
    tonight ago last next day week weekend month year old aged spring summer autumn winter since going forward
    dont doesnt isnt im ive thats really definitely every currently back away sorry mean meant right wrong
    called named down good end permanently honestly btw lol
    """
)
_LETTER = re.compile(r"(?<=\w )[A-HJ-Z]\b(?!['’.&-])")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_WORD = re.compile(r"[^\W_]+|\?")
_NO_APOSTROPHES = str.maketrans("", "", "'’")


def tokens(text: str) -> Iterator[tuple[str, str]]:
    """Each word, and what stands for it: a name's or number's kind, so that nothing is learned of Lisbon."""
    found = _WORD.findall((text.lower() if text.isupper() else text).translate(_NO_APOSTROPHES))
    for position, word in enumerate(found):
        named = position and word.istitle() and word.lower() not in CLASSES
        yield word, "NUMBER" if word[0].isdigit() else "NAME" if named else word.lower()


def _words(text: str) -> list[str]:
    return [token for _, token in tokens(text)]


def class_of(word: str) -> str:
    if word.isupper():
        return word
    if word in CLASSES:
        return CLASSES[word]
    if not is_past(word):
        return "ING" if word.endswith("ing") else ""
    [stem] = stems([word])
    stem = meanings.SYNONYMS.get(stem, stem)
    return (
        "CHANGED"
        if stem in meanings.CHANGING
        else "ENDED"
        if stem in meanings.ENDING or stem in meanings.ENDS
        else "ED"
    )


def cues(text: str) -> frozenset[str]:
    return frozenset(map(class_of, _words(text)))


def opens_with_the_speaker(text: str) -> bool:
    return not cues(text.partition(" ")[0]).isdisjoint(("I", "MY"))


def features(text: str) -> tuple[set[str], set[str]]:
    """Its words and their neighbours, and its classes with those that follow closely."""
    said = ["START", *_words(text)]
    classes = list(filter(None, map(class_of, said)))
    near = (f"{one}~{other}" for at, one in enumerate(classes) for other in classes[at + 1 : at + 5])
    return (
        {*said[1:], *map(" ".join, pairwise(said))},
        {*(f"{name}~" for name in classes), *map("+".join, pairwise(classes)), *near},
    )


def named_in(command: str) -> str:
    """What is left of a command without the words that commands are made of: the thing that it names."""
    said = re.findall(r"[\w'’&@.-]*\w", command)
    return " ".join(word for word in said if word.lower().translate(_NO_APOSTROPHES) not in _COMMANDING)


def words_of(text: str) -> frozenset[str]:
    """The stems that say what it is about, with "19th" as "19", and the letter in "Block A"."""
    found = (meanings.SYNONYMS.get(word, word) for word in keywords(text) if word not in _INCIDENTAL)
    return frozenset([*(_ORDINAL_ENDING.sub("", word) for word in found), *_LETTER.findall(text)])
