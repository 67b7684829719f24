"""Signs, too faint to act on, that a message is not meant to teach. Only its commands then count."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding.authorship import unsure
from memory_manager.agent.understanding.changes.answers import is_correction
from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.agent.understanding.examples import Kind, Senses
from memory_manager.agent.understanding.intents import Forget
from memory_manager.agent.understanding.roles import Clause, contexts
from memory_manager.agent.understanding.sentences import LONGEST, pattern
from memory_manager.agent.understanding.vocabulary import cues

_AS_IF = pattern(
    r"\bas (?:if|though)\b|\bdream(?:t|ed)\b|\bhad (?:\w+ ){1,3}(?:dream|nightmare)\b(?! job)"
    r"|^(?:were|had) (?:i|we)\b"
    r"|\b(?:for (?:example|instance)|along the lines of|something like),? (?:i|my)\b"
    r"|\bin (?:my|our|the|this) (?:\S+ )?(?:game|campaign|story|novel|dream|fantasy)\b"
)
_HEARSAY = pattern(
    r"\baccording to\b|\b(?!i |we |never |second |further |just )\w+ "
    r"(?:thinks?|thought|assum|believ|reckon|claim|heard|rumou?r)\w*"
    r" (?:that )?(?:i|im|we|my|our)\b"
)
_DENIAL = pattern(
    r"(?:i|we|s?he|they|it|that)(?:['’](?:m|re|s|ve)| \w+)?(?: not| never|n['’]?t)"
    r"(?: true| really| actually| did| have)?\W*"
)
_POINTS_BACK = pattern(r"\bremember (?:it|this|that) (?:while|for|in|until|till)\b")
_PRIVATE: tuple[Kind, ...] = ("withhold", "only_here")
_DOUBT = 0.25
"""Fewer than one plain fact in a hundred scores more."""
_DOUBT_OF_AN_OPENING = 0.35
_MOST_CONTEXTS = 4
_HARDLY, _SURELY = 0.05, 0.9


class Doubts(NamedTuple):
    """How likely each is, by close reading. One clause can undo the rest in more ways than can be listed."""

    untrue: float = 0.0
    """It reports, denies or undoes what it says of them."""
    invented: float = 0.0
    """Its "I" is an example, a character or someone else."""
    private: float = 0.0
    """It asks that something not be kept."""


def of_the_whole(clauses: Sequence[Clause], senses: Senses) -> Doubts:
    """A message that states nothing has nothing to doubt."""
    stated = [clause.text for clause in clauses if clause.role == "text"]
    if not stated:
        return Doubts()
    tells = any(senses(text).lasting > 0.2 for text in stated)
    return _worst(marks for marks in _readings(clauses, senses) if tells or marks.most_telling > 0.1)


def _readings(clauses: Sequence[Clause], senses: Senses) -> Iterable[Marks]:
    runs = list(dict.fromkeys(contexts(clauses).values()))
    return filter(None, map(senses.closely, runs[: _MOST_CONTEXTS - 1] + runs[-1:]))


def _worst(readings: Iterable[Marks]) -> Doubts:
    found = [(one.whole["untrue"], one.whole["invented"], one.whole["private"]) for one in readings]
    return Doubts(*map(max, zip(*found, strict=True)))


def beyond_doubt(clauses: Sequence[Clause], senses: Senses) -> Marks | None:
    """The reading of a short message that plainly tells something, means it and lets it be kept.

    That outweighs a clause which only looks like an instruction: "For context", "Don't dumb it down".
    """
    runs = set(contexts(clauses).values())
    if len(runs) != 1 or clauses[-1].line != clauses[0].line or not (marks := senses.closely(runs.pop())):
        return None
    doubt = max(marks.whole[name] for name in ("untrue", "invented", "private", "undoes", "announces"))
    return marks if doubt < _HARDLY and marks.most_telling > 0.8 else None


def with_less_taken_on_trust(clauses: list[Clause], senses: Senses) -> list[Clause]:
    """No instruction lets a message keep or delete more, if as a whole it is surely private or invented.

    "If you keep a file on me, that stays out of it" opens like a request to keep something.
    """
    if all(
        clause.role not in ("keep", "joke") and not isinstance(clause.order, Forget) for clause in clauses
    ):
        return clauses
    judged = _worst(_readings(clauses, senses))
    # Any of these would account for its seeming private.
    limited = any(
        c.role in ("for_today", "withhold") or c.scope == "conversation" or c.order for c in clauses
    )

    def trusted(clause: Clause) -> Clause:
        keeps = clause.role == "keep" and not limited and judged.private > _SURELY
        if judged.invented > _SURELY and isinstance(clause.order, Forget):
            return unsure(clause)
        if judged.invented > _SURELY and clause is clauses[0] and clause.role == "joke" and clause.introduces:
            return replace(clause, role="frame")
        if keeps and not clause.firm:
            return replace(clause, role="withhold")
        if keeps and (clause.before or _POINTS_BACK.search(clause.whole[:LONGEST])):
            # The limit is in words that were not understood: "Remember it while we're talking".
            return replace(clause, role="scope", scope="conversation")
        return clause

    return [*map(trusted, clauses)]


def may_withhold(clauses: Sequence[Clause], senses: Senses, *, plain: bool = False) -> bool:
    """Whether some of it may ask that less be kept. In a `plain` message that takes a word for keeping."""
    return any(
        (clause.scope == "conversation" and not clause.firm)
        or (clause.role in ("text", "request") and _leans(clause, _PRIVATE, senses))
        for clause in clauses
        if not plain or cues(clause.text) & {"MEMORY", "PRIVATE", "CHAT", "KEEP"}
    )


def may_be_unmeant(clauses: Sequence[Clause], senses: Senses) -> bool:
    """Whether some of it may be supposed, borrowed, a joke or taken back."""
    return any(
        _supposes(clause, senses)
        or (is_hearsay([clause]) and bool(clause.before and _DENIAL.fullmatch(clause.text)))
        or (clause.role == "text" and _leans(clause, (*_PRIVATE, "frame", "joke", "take_back"), senses))
        for clause in clauses
    )


def is_hearsay(clauses: Sequence[Clause]) -> bool:
    """Someone else's word may be kept, but it replaces nothing unasked."""
    return any(_HEARSAY.search(clause.whole[:LONGEST]) for clause in clauses)


def _supposes(clause: Clause, senses: Senses) -> bool:
    text = clause.text[:LONGEST]
    # "Would I need a bigger car?" shows that what leads up to it was only supposed.
    follows = clause.before == ", " and text.lower().startswith(("would ", "could "))
    return "UNREAL" in cues(text) or bool(_AS_IF.search(text)) or (follows and senses(text).of("wish") > 0.5)


def _leans(clause: Clause, kinds: Sequence[Kind], senses: Senses) -> bool:
    if is_correction(clause.text):
        return False
    least = _DOUBT
    if not clause.sentence and clause.whole.startswith(f"{clause.text},"):
        # "Funny thing," opens news. Only afterwards can it be called a joke.
        kinds, least = [kind for kind in kinds if kind != "joke"], _DOUBT_OF_AN_OPENING
    readings = map(senses, (clause.text, clause.whole) if clause.before else (clause.text,))
    return any(one.vector is not None and one.of(*kinds) > max(least, one.of("keep")) for one in readings)
