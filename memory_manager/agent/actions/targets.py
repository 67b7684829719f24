"""Which memories a command to forget means."""

import re
from dataclasses import replace
from typing import NamedTuple

from memory_manager.agent.understanding.intents import Forget
from memory_manager.agent.understanding.periods import Period
from memory_manager.agent.understanding.repeats import denies, restates
from memory_manager.agent.understanding.topics import covers
from memory_manager.agent.understanding.vocabulary import named_in
from memory_manager.domain import validation
from memory_manager.domain.types import Memory
from memory_manager.domain.wording import canonical
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes import removal, search
from memory_manager.service.memories import Memories

_CANDIDATES = 200
_SUGGESTIONS = 3
_MOST_NAMED = 5
_EVERY = 2**31
_TALK_OF = re.compile(r"^(?:what|(?:our|the) (?:chat|conversation)s?)\b.{0,30}? about ", re.IGNORECASE)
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
    parts = [Forget(name, command.everything, sure=command.sure) for name in names]
    known = all(_matching(memories, part) or quotes_about(memories, part.subject) for part in parts)
    return parts if known else [command]


def quotes_about(memories: Memories, subject: str) -> list[str]:
    """Their ids. "The Kyoto stuff" names Kyoto."""
    found = removal.about(memories, subject) or removal.about(memories, named_in(subject))
    return [quote.id for quote in found]


def said_in(memories: Memories, period: Period) -> tuple[list[Memory], list[str]]:
    """The facts that this agent learned then, and the ids of the person's quotes. Answers fall with them."""
    learned = memories.browse(
        learned_by=memories.agent, audience="me", limit=_EVERY, **period._asdict()
    ).items
    quotes = search.find(memories, "", k=_EVERY, period=validation.period(*period))
    return [memory for memory in learned if memory.kind == "fact"], [hit.memory.id for hit in quotes]


def targets(memories: Memories, command: Forget) -> Targets:
    """Certain only of what matches every word, and alone."""
    subject = command.subject
    matches = _matching(memories, command)
    own = [memory for memory in matches if "delete" in memory.actions]
    if not matches and command.sure and keywords(subject):
        hits = memories.recall(subject, k=_SUGGESTIONS)
        return Targets([hit.memory for hit in hits if "delete" in hit.memory.actions], False, False)
    if len(own) > 1 and not command.everything:
        exact = [memory for memory in own if canonical(memory.text) == canonical(subject)]
        # "Visitor lives in Oslo" goes with their own "I live in Oslo".
        same = [m for m in own if m in exact or (exact and restates(m.text, subject))]
        own = same or [memory for memory in own if covers(subject, memory.text)] or own
        if not same and len({canonical(memory.text) for memory in own}) > 1:
            return Targets(own[:_MOST_NAMED], True, False)
    return Targets(own, bool(matches), command.sure)


def _matching(memories: Memories, command: Forget) -> list[Memory]:
    subject = command.subject
    if subject:
        found = [hit.memory for hit in memories.recall(subject, k=_CANDIDATES, min_score=0)]
        # Recall finds nothing while memory is paused.
        facts = [m for m in found or memories.browse(limit=_EVERY).items if m.kind == "fact"]
        # "The horror films thing" names the horror films.
        worded = [m for m in facts if covers(m.text, subject)] or [
            m for m in facts if covers(m.text, named_in(subject))
        ]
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
