"""Made-up facts and questions, the same on every run.

They have the shape of real ones: about a dozen words, a few people who recur, and a vocabulary in which a
few words are common and most are rare.
"""

import random
from functools import cache
from itertools import accumulate, cycle, product
from typing import Any

from memory_manager import MemoryStore, NewMemory

PERSON = "dana"
CATEGORIES = ("Customers", "Preferences", "Team", "Projects", "Travel", "Health", "Family", "General")
_SOURCES = ("Call notes", "You said so", "Ticket #{}", "Invoice thread", "#eng channel")
_MIX: list[dict[str, Any]] = [
    {"audience": "team"},
    {"audience": "org"},
    {"scope": "account"},
    {"lifetime": "short"},
    *[{}] * 3,
]
_SHAPES = (
    "{name} has {number} {0} for the {1} {2} and the {3} {4}",
    "{name} prefers {0} {1} over {2} when the {3} is {4}",
    "{name} said that the {0} of {1} was {2} because of {3} {4} {5}",
    "The {0} {1} for {name} is due on the {2} {3} with {other}",
    "{name} is working on a {0} {1} with {other} to improve {2} and {3}",
    "{name} recently visited the {0} {1} and found it {2}, {3} and {4}",
)
_QUESTIONS = ("What did {name} say about the {0} {1}?", "When is the {0} of {name}?", "Who has {0} and {1}?")
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bcdfgklmnprstvz", "aiou")]


@cache
def _vocabulary(size: int) -> tuple[list[str], list[float]]:
    chance = random.Random(size)
    words: dict[str, None] = {}
    while len(words) < size:
        words["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4)))] = None
    return list(words), list(accumulate(1 / (rank + 3) for rank in range(size)))


def _draw(chance: random.Random, size: int, count: int) -> list[str]:
    words, weights = _vocabulary(size)
    return chance.choices(words, cum_weights=weights, k=count)


def facts(count: int, seed: int = 0) -> list[str]:
    """Distinct facts."""
    chance = random.Random(seed)
    made: dict[str, None] = {}
    while len(made) < count:
        name, other = map(str.title, _draw(chance, 500, 2))
        words = _draw(chance, 20_000, 6)
        made[chance.choice(_SHAPES).format(*words, name=name, other=other, number=chance.randint(2, 99))] = (
            None
        )
    return list(made)


def rare_names(count: int) -> list[str]:
    return [word.title() for word in _vocabulary(20_000)[0][-count:]]


def join_a_team(store: MemoryStore) -> None:
    for member in (PERSON, *map(str, range(19))):
        store.workspace().add_member(member, teams=["sales"])


def memories(texts: list[str], *, mixed: bool = False) -> list[NewMemory]:
    """If `mixed`, a seventh each are team, org, account and short-term facts."""
    return [
        NewMemory(
            text=text,
            category=CATEGORIES[place % len(CATEGORIES)],
            source=_SOURCES[place % len(_SOURCES)].format(place),
            **kind,
        )
        for (place, text), kind in zip(enumerate(texts), cycle(_MIX if mixed else [{}]))
    ]


def questions(texts: list[str], count: int) -> list[str]:
    """Each names the person and a word or two of one of the facts."""
    chance = random.Random(1)
    words, names = set(_vocabulary(20_000)[0]), set(map(str.title, _vocabulary(500)[0]))
    asked = []
    for text in chance.choices(texts, k=count):
        parts = text.replace(",", "").split()
        about = chance.sample([part for part in parts if part in words], 2)
        asked.append(chance.choice(_QUESTIONS).format(*about, name=next(filter(names.__contains__, parts))))
    return asked


def keystrokes(texts: list[str], count: int) -> list[str]:
    """What the search field holds after each key, as someone types two words of a fact."""
    chance = random.Random(2)
    typed: list[str] = []
    while len(typed) < count:
        phrase = " ".join(chance.sample(chance.choice(texts).replace(",", "").split(), 2))
        typed += (phrase[: end + 1] for end, key in enumerate(phrase) if key != " ")
    return typed[:count]
