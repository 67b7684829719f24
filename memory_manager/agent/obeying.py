"""Carrying out a command to remember or forget, and saying truthfully what came of it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from memory_manager.agent import rules
from memory_manager.agent.extraction import denies, restates
from memory_manager.agent.phrasings import Command
from memory_manager.agent.topics import covers
from memory_manager.domain import validation
from memory_manager.domain.errors import NotFound
from memory_manager.domain.record import normalise
from memory_manager.domain.types import Lifetime, Memory, NewMemory, Scope
from memory_manager.search.words import keywords
from memory_manager.service.conversations import turn_log
from memory_manager.service.facts.drafts import draft_all, texts_of
from memory_manager.service.facts.intake import intake
from memory_manager.service.memories import Memories
from memory_manager.service.runtime import handles

_CANDIDATES = 200
_SUGGESTIONS = 3
_MOST_NAMED = 5
_EVERY = 2**31
_CLAUSE = re.compile(r"^(?:i|we)\b|\b(?:is|are|has)\b", re.IGNORECASE)
_HOW_TO_CHOOSE = "To delete one, say “Forget that” followed by its words."
_WHERE: dict[Scope, str] = {
    "conversation": " for this conversation",
    "channel": " in this channel",
    "workspace": "",
    "account": " across all your projects",
}


class Outcome(NamedTuple):
    """`said` is for the person. `note` tells a model the same, and quotes nothing."""

    said: str
    note: str
    saved: Sequence[Memory] = ()
    forgotten: Sequence[Memory] = ()


SIGNED_OUT = Outcome(
    "You are not signed in, so I keep nothing beyond this conversation.",
    "Nothing was saved or deleted, because the person is not signed in.",
)
_PAUSED = Outcome("Memory is paused, so I have not saved that.", "Nothing was saved: memory is paused.")
_DELETED_BEFORE = Outcome(
    "You deleted that before, so I have not saved it. You can restore it from the panel.",
    "Nothing was saved: the person deleted this fact before, and can restore it in the memory panel.",
)
_TOO_LONG = Outcome("That is too long for me to remember.", "Nothing was saved: the text is too long.")
_KNOWN = Outcome("I already remember that.", "That fact was already in memory.")
_NO_MATCH = Outcome(
    "I found nothing like that to forget.",
    "No memory matched, so nothing was deleted. If it was only a figure of speech, just answer.",
)
_NOT_YET_LEARNED = Outcome("I will not remember that.", "Their last message will not be remembered.")
_NOTHING_LEARNED_HERE = Outcome(
    "I will not remember what has been said so far.", "Nothing said so far will be remembered."
)
_NOT_THEIRS = Outcome(
    "Someone else shared that, so I cannot forget it. You can ask them to retract it.",
    "Nothing was deleted: the matching memory belongs to someone else.",
)


def quoted(memories: Iterable[Memory]) -> str:
    return "\n".join(f"“{memory.text}”" for memory in memories)


def source_of(memories: Memories) -> str:
    return f"Chat with {memories.agent}"


def obey(
    memories: Memories | None, commands: Sequence[Command], response_id: str, agent_only: bool
) -> Outcome | None:
    """Every command to remember or forget in one message, in order."""
    orders = [command for command in commands if command.name != "recall"]
    if not orders:
        return None
    if memories is None:
        return SIGNED_OUT
    outcomes: list[Outcome] = []
    for order in orders:
        if order.name == "forget":
            outcomes += (_forget(memories, part) for part in _each_named(memories, order))
        else:
            outcomes.append(_remember(memories, order, response_id, agent_only))
    forgotten = {memory.id: memory for outcome in outcomes for memory in outcome.forgotten}
    return Outcome(
        "\n".join(dict.fromkeys(outcome.said for outcome in outcomes)),
        " Then: ".join(outcome.note for outcome in outcomes),
        [memory for outcome in outcomes for memory in outcome.saved if memory.id not in forgotten],
        list(forgotten.values()),
    )


def _remember(memories: Memories, command: Command, response_id: str, agent_only: bool) -> Outcome:
    if len(command.subject) > validation.MAX_TEXT:
        return _TOO_LONG
    lifetime: Lifetime = "conversation" if command.scope == "conversation" else "long"
    for hit in memories.recall(command.subject):
        known = hit.memory
        lasting = known.lifetime == "long" and known.expires_at is None and known.owner == memories.user
        if lasting and known.scope == command.scope and normalise(known.text) == normalise(command.subject):
            with handles.writing(memories) as step:
                turn_log.mark_requested(step, known.id, response_id)
            return _KNOWN
    fact = NewMemory(
        text=command.subject,
        category="Preferences" if command.scope == "account" else rules.category_of(command.subject),
        source=source_of(memories),
        scope=command.scope,
        lifetime=lifetime,
        agent_only=agent_only,
    )
    [item] = draft_all(memories, [fact])
    with intake(memories, texts_of([item])) as write:
        offered = turn_log.add_requested(write, item, response_id)
    if offered.memory is None:
        return _PAUSED if offered.outcome == "paused" else _DELETED_BEFORE
    said = f"I will remember that{_WHERE[command.scope]}."
    return Outcome(said, f"The fact was saved at {command.scope} scope.", saved=[offered.memory])


def _each_named(memories: Memories, command: Command) -> list[Command]:
    """In "Forget Lisbon and my cats" two memories are named, unless one has all those words."""
    names = re.split(r",? and |, ", command.subject)
    if not 1 < len(names) <= _MOST_NAMED or _CLAUSE.search(command.subject) or _matching(memories, command):
        return [command]
    parts = [command._replace(subject=name) for name in names]
    return parts if all(_matching(memories, part) for part in parts) else [command]


def _forget(memories: Memories, command: Command) -> Outcome:
    """Deletes, restorably, only what matches every word. With several matches it asks which."""
    if command.same_message:
        return _NOT_YET_LEARNED
    if command.scope == "conversation":
        turn_log.drop_conversation(memories)
    elif command.subject or command.everything:
        # Before the search: a fact that is still being learned is then either found or never stored.
        turn_log.drop_mentions(memories, [command.subject] if command.subject else None)
    elif turn_log.drop_unlearned(memories):
        return _NOT_YET_LEARNED
    matches = _matching(memories, command)
    own = [memory for memory in matches if "delete" in memory.actions]
    if not own:
        if command.scope == "conversation":
            return _NOTHING_LEARNED_HERE
        return _NOT_THEIRS if matches else _no_match(memories, command.subject)
    if len(own) > 1 and command.subject and not command.everything:
        exact = [memory for memory in own if normalise(memory.text) == normalise(command.subject)]
        # A model's "Visitor lives in Oslo" goes with their own "I live in Oslo".
        same = [m for m in own if m in exact or (exact and restates(m.text, command.subject))]
        own = same or [memory for memory in own if covers(command.subject, memory.text)] or own
        if not same and len({normalise(memory.text) for memory in own}) > 1:
            return Outcome(
                f"More than one memory matches. Which should I forget?\n{quoted(own[:5])}\n{_HOW_TO_CHOOSE}",
                f"Nothing was deleted: several memories matched. Ask which one they mean. {_HOW_TO_CHOOSE}",
            )
    turn_log.drop_mentions(memories, [memory.text for memory in own])
    for memory in own:
        with suppress(NotFound):
            memories.delete(memory.id)
    what = (
        f"this:\n{quoted(own)}\nYou can restore it"
        if len(own) == 1
        else f"{len(own)} memories. You can restore them"
    )
    return Outcome(
        f"I have forgotten {what} from the panel.",
        f"Memories deleted: {len(own)}. The person can restore or erase them in the memory panel.",
        forgotten=own,
    )


def _no_match(memories: Memories, subject: str) -> Outcome:
    """A memory that is only near in meaning is shown, never deleted."""
    hits = memories.recall(subject, k=_SUGGESTIONS) if keywords(subject) else []
    near = [hit.memory for hit in hits if "delete" in hit.memory.actions]
    if not near:
        return _NO_MATCH
    return Outcome(
        f"I have not forgotten anything, as no memory has those words. The closest:\n{quoted(near)}\n"
        f"{_HOW_TO_CHOOSE}",
        "Nothing was deleted: no memory has those words, though a similar one exists. Unless it was only a "
        "figure of speech, say that they can delete it in the memory panel.",
    )


def _matching(memories: Memories, command: Command) -> list[Memory]:
    if command.subject:
        found = [hit.memory for hit in memories.recall(command.subject, k=_CANDIDATES, min_score=0)]
        # Recall finds nothing while memory is paused.
        found = found or memories.browse(limit=_EVERY).items
        specific = bool(keywords(command.subject))
        worded = [m for m in found if specific and m.kind == "fact" and covers(m.text, command.subject)]
        # "Not" is no keyword, yet "I don't like jazz" is a different fact from "I like jazz".
        return [m for m in worded if denies(m.text) or not denies(command.subject)]
    learned = [
        m for m in memories.browse(learned_by=memories.agent, limit=_EVERY).items if m.audience == "me"
    ]
    here = [m for m in learned if m.kind == "fact" and m.conversation == memories.conversation]
    if command.everything:
        return here if command.scope == "conversation" else learned
    if not here:
        return []
    just_said = turn_log.just_said(memories, max(here, key=lambda memory: memory.created_at).id)
    return [memory for memory in here if memory.id in just_said]
