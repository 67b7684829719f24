"""Whether a whole English message means its facts, and means them to be kept.

One clause can undo the rest in more ways than can be listed: "Riddle for you", "…or so my aunt thinks".
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, get_args

from memory_manager.agent.understanding import vocabulary
from memory_manager.agent.understanding.examples import Kind, Senses
from memory_manager.agent.understanding.judges import weights
from memory_manager.agent.understanding.judges.weights import Clues, Judge
from memory_manager.agent.understanding.roles import Clause
from memory_manager.agent.understanding.sentences import LONGEST
from memory_manager.search.words import keywords

_KINDS: tuple[Kind, ...] = get_args(Kind)
_SPEAKER = ("I", "MY")
_MOST_CLAUSES = 12


class Doubts(NamedTuple):
    """How likely each is."""

    untrue: float = 0.0
    """It reports, denies or undoes what it says of them."""
    invented: float = 0.0
    """Its "I" is an example, a character or someone else."""
    private: float = 0.0
    """It asks that something not be kept."""


JUDGES: tuple[Judge, ...] = ("untrue", "invented", "private")


def weighed(clauses: Sequence[Clause], senses: Senses) -> list[Clause]:
    """Those that the judges read. None, if they state nothing."""
    said = [c for c in clauses[:_MOST_CLAUSES] if c.text and c.role != "filler" and senses(c.text).english]
    read = [senses(clause.text) for clause in said]
    return said if any(sense.lasting > 0.2 and sense.vector is not None for sense in read) else []


def doubts(clauses: Sequence[Clause], senses: Senses) -> Doubts:
    if not (said := weighed(clauses, senses)):
        return Doubts()
    found = clues(said, senses)
    return Doubts(*(odds / (1 + odds) for odds in (weights.odds(judge, found) for judge in JUDGES)))


def clues(clauses: Sequence[Clause], senses: Senses) -> Clues:
    texts = [clause.text[:LONGEST] for clause in clauses]
    read = list(map(senses, texts))
    asides = [text for text, sense in zip(texts, read, strict=True) if sense.lasting < 0.5]
    words, classes = vocabulary.features(" ".join(dict.fromkeys(c.whole[:LONGEST] for c in clauses)))
    stems = {f"aside {stem}" for text in asides for stem in keywords(text)}
    telling = max(range(len(read)), key=lambda at: read[at].of("change", "ending") + read[at].lasting / 2)
    return {
        **{f"most {kind}": max(sense.odds(kind) for sense in read) for kind in _KINDS},
        **{f"first {kind}": read[0].of(kind) for kind in _KINDS},
        **{f"last {kind}": read[-1].of(kind) for kind in _KINDS},
        "least lasting": min(sense.lasting for sense in read),
        "most lasting": max(sense.lasting for sense in read),
        "one clause": len(read) == 1,
        "no aside": not asides,
        "a request": any(clause.role == "request" for clause in clauses),
        **weights.of_wording(words | classes | stems | _around(clauses, telling)),
    }


def _around(clauses: Sequence[Clause], telling: int) -> set[str]:
    """What leads up to the speaker in the clause that tells most, and what follows that clause."""
    tokens = [token for _, token in vocabulary.tokens(clauses[telling].text[:LONGEST])]
    lead = list(takewhile(lambda token: vocabulary.class_of(token) not in _SPEAKER, tokens))
    later = [
        token for c in clauses[telling + 1 :] for _, token in vocabulary.tokens(c.before + c.text[:LONGEST])
    ]
    sides = {"lead": lead if len(lead) < len(tokens) else [], "then": later}
    return {
        f"{side} {name}"
        for side, said in sides.items()
        for token in said
        for name in (token, vocabulary.class_of(token))
    }
