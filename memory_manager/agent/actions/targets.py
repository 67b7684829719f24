"""Which memories a command to forget means."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding.changes import propositions
from memory_manager.agent.understanding.examples import Senses
from memory_manager.agent.understanding.intents import Forget
from memory_manager.agent.understanding.periods import Period
from memory_manager.agent.understanding.repeats import denies, restates
from memory_manager.agent.understanding.sentences import LONGEST
from memory_manager.agent.understanding.topics import covers
from memory_manager.agent.understanding.vocabulary import named_in
from memory_manager.domain import validation
from memory_manager.domain.types import Hit, Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.words import fold, keywords, split_words
from memory_manager.service.conversations.quotes import removal, search, surroundings
from memory_manager.service.memories import Memories

_CANDIDATES = 200
_SUGGESTIONS = 3
_MOST_NAMED = 5
_EVERY = 2**31
_COMPARED = 30
_CLOSE = 0.35
"""The score from which a fact with none of a subject's words is likely to be about it."""
_WORTH_ASKING, _NEAR_THE_BEST = 0.12, 0.85
_SHORTEST_ROOT = 5
_LONGEST_ENDING = 2
_TALK_OF = re.compile(r"^(?:what|(?:our|the) (?:chat|conversation)s?)\b.{0,30}? about ", re.IGNORECASE)
_NAME = re.compile(r"\b[A-Z]\w+")
_THEIRS = re.compile(r"(?:my|our)(?: \w+){1,2}", re.IGNORECASE)
_CLAUSE = re.compile(r"^(?:i|we)\b|\b(?:is|are|has)\b", re.IGNORECASE)


class Targets(NamedTuple):
    own: list[Memory]
    matched: bool
    """Whether some memory has every word. Otherwise `own` are only near in meaning."""
    certain: bool


def each_named(memories: Memories, command: Forget) -> list[Forget]:
    """In "Forget Lisbon and my cats" two memories are named, unless one has all those words."""
    command = replace(command, subject=_TALK_OF.sub("", command.subject))
    names = re.split(r",? and |, ", command.subject)
    if not 1 < len(names) <= _MOST_NAMED or _CLAUSE.search(command.subject) or _matching(memories, command):
        return [command]
    parts = [Forget(name, command.everything, sure=command.sure, foreign=command.foreign) for name in names]
    known = all(_matching(memories, part) or quotes_about(memories, part.subject) for part in parts)
    return parts if known else [command]


def quotes_about(memories: Memories, subject: str) -> list[str]:
    """Their ids. "The Kyoto stuff" names Kyoto."""
    found = removal.about(memories, subject) or removal.about(memories, named_in(subject))
    return [quote.id for quote in found]


def in_other_forms(subject: str, facts: Sequence[Memory]) -> set[str]:
    """The subject as these facts word it: "pregnant", for "my pregnancy"."""
    forms = (_as_worded_in(memory.text, subject) for memory in facts if not covers(memory.text, subject))
    return set(filter(None, forms))


def left_behind(
    memories: Memories, command: Forget, senses: Senses | None, gone: Sequence[Memory], quotes: Sequence[str]
) -> list[Memory]:
    """Facts that may be meant as well as these facts and quotes, though not surely enough to delete them."""
    found = surroundings.taught_by(memories, quotes) if quotes else []
    if command.everything or not gone:
        words = set(keywords(command.subject))
        close = _scoring(_CLOSE, memories, command.subject, _SUGGESTIONS + len(gone))
        # One with only some of the words, as "Acme's address" has of "Acme's renewal", is something else.
        found += (hit.memory for hit in close if words.isdisjoint(keywords(hit.memory.text)))
        found += _of_the_attribute(memories, command.subject, senses)
    left = {memory.id: memory for memory in found if memory.kind == "fact" and "delete" in memory.actions}
    return [memory for id_, memory in left.items() if all(id_ != other.id for other in gone)][:_MOST_NAMED]


def said_in(memories: Memories, period: Period) -> tuple[list[Memory], list[str]]:
    """The facts that this agent learned then, and the ids of the person's quotes. Answers fall with them."""
    learned = memories.browse(
        learned_by=memories.agent, audience="me", limit=_EVERY, **period._asdict()
    ).items
    quotes = search.find(memories, "", k=_EVERY, period=validation.period(*period))
    return [memory for memory in learned if memory.kind == "fact"], [hit.memory.id for hit in quotes]


def targets(memories: Memories, command: Forget, senses: Senses | None) -> Targets:
    """Certain only of what matches every word, and alone."""
    subject = command.subject
    matches = _matching(memories, command)
    own = [memory for memory in matches if "delete" in memory.actions]
    if not matches and command.foreign:
        return Targets(_nearest(memories, subject), False, False)
    if not matches and command.sure and keywords(subject):
        near = _of_the_attribute(memories, subject, senses) or [
            hit.memory for hit in memories.recall(subject, k=_SUGGESTIONS)
        ]
        return Targets([memory for memory in near if "delete" in memory.actions], False, False)
    if own and not command.everything and all(fold(subject) not in fold(m.text) for m in own):
        # "My email address" has the words of "my address", but "I live in Leeds" may be what they mean.
        meant = [m for m in _of_the_attribute(memories, subject, senses) if "delete" in m.actions]
        if meant and {m.id for m in meant}.isdisjoint(m.id for m in own):
            return Targets([*meant, *own], True, False)
    if len(own) > 1 and not command.everything:
        exact = [memory for memory in own if canonical(memory.text) == canonical(subject)]
        # "Visitor lives in Oslo" goes with their own "I live in Oslo".
        same = [m for m in own if m in exact or (exact and restates(m.text, subject))]
        own = same or [memory for memory in own if covers(subject, memory.text)] or own
        if not same and len({canonical(memory.text) for memory in own}) > 1:
            return Targets(own[:_MOST_NAMED], True, False)
    return Targets(own, bool(matches), command.sure)


def _scoring(least: float, memories: Memories, subject: str, k: int) -> list[Hit]:
    """On the calibrated scale, which a `min_score` would leave."""
    return [hit for hit in memories.recall(subject, k=k, min_score=0) if hit.score >= least]


def _nearest(memories: Memories, subject: str) -> list[Memory]:
    """One, if it stands out, so that a yes can delete it. The command's own words lower every score."""
    found = _scoring(_WORTH_ASKING, memories, subject, _SUGGESTIONS)
    hits = [hit for hit in found if "delete" in hit.memory.actions]
    return [hit.memory for hit in hits if hit.score >= _NEAR_THE_BEST * hits[0].score]


def _as_worded_in(text: str, subject: str) -> str:
    """The text's word of the same family for each word of the subject. Empty unless it has them all.

    A name has no family: Daniel is not Danielle.
    """
    names = set(keywords(" ".join(_NAME.findall(f"{subject}\n{text.partition(' ')[2]}"))))
    theirs = {stem: word for word in split_words(fold(text)) for stem in keywords(word)}
    forms = []
    for wanted in keywords(subject):
        kin = (theirs[stem] for stem in theirs if names.isdisjoint((stem, wanted)) and _are_kin(stem, wanted))
        forms.append(theirs.get(wanted) or next(kin, ""))
    return " ".join(forms) if all(forms) else ""


def _are_kin(one: str, other: str) -> bool:
    """Stemming leaves "pregnanc" and "pregnant" apart, and "allergi" and "allerg"."""
    root = max(_SHORTEST_ROOT, len(one) - _LONGEST_ENDING, len(other) - _LONGEST_ENDING)
    return (one + other).isalpha() and len(one) >= root and other.startswith(one[:root])


def _of_the_attribute(memories: Memories, subject: str, senses: Senses | None) -> list[Memory]:
    """Their own facts that give what it names, as "I live in Leeds" gives "my address"."""
    if senses is None or not _THEIRS.fullmatch(subject):
        return []
    # The examples are statements, so the subject is read as part of one.
    attribute = senses(f"{subject} has changed").leaning
    if not attribute:
        return []
    near = [hit.memory for hit in memories.recall(subject, k=_COMPARED, min_score=0)]
    own = (m for m in near if m.kind == "fact" and _is_of_them(m))
    return [memory for memory in own if senses(memory.text).attribute == attribute][:_SUGGESTIONS]


def _is_of_them(memory: Memory) -> bool:
    """And not of their son or their car."""
    return not propositions.read(memory.text[:LONGEST]).who


def _matching(memories: Memories, command: Forget) -> list[Memory]:
    subject = command.subject
    if subject:
        hits = memories.recall(subject, k=_CANDIDATES, min_score=0)
        found = [hit.memory for hit in hits]
        # Recall finds nothing while memory is paused.
        facts = [m for m in found or memories.browse(limit=_EVERY).items if m.kind == "fact"]
        # "The horror films thing" names the horror films.
        worded = [m for m in facts if covers(m.text, subject)] or [
            m for m in facts if covers(m.text, named_in(subject))
        ]
        if command.everything:
            # "Contract" and "contrast" look related too, so the meaning must agree.
            close = [hit.memory for hit in hits if hit.score >= _CLOSE and hit.memory.kind == "fact"]
            kin = (m for m in close if m not in worded and _as_worded_in(m.text, subject))
            worded += [m for m in kin if _is_of_them(m) or not _THEIRS.fullmatch(subject)]
        # "Not" is no keyword, yet "I don't like jazz" is a different fact from "I like jazz".
        return [memory for memory in worded if denies(memory.text) or not denies(subject)]
    if not command.everything:
        return []
    learned = memories.browse(learned_by=memories.agent, audience="me", limit=_EVERY).items
    return [
        m
        for m in learned
        if not command.here or (m.kind == "fact" and m.conversation == memories.conversation)
    ]
