"""Choosing what goes into one reply's prompt, within a budget, and recording it against that reply."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from memory_manager.domain.moments import to_datetime
from memory_manager.domain.record import chunk_id
from memory_manager.domain.types import DEFAULT_CHANNEL, Hit, Knowledge, Memory, Scope, Source, Via
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import trails

_MATCHES = 5
_MATCHES_WHEN_ASKED = 20
_STANDING_PER_SCOPE = 10
_LATEST = 5
_PROFILE = ("About you", "Preferences")
_CONSIDERED = 500
_EVERY = 2**31


class Budget:
    """Characters of text. What does not fit is skipped whole, and shorter items may still follow it."""

    def __init__(self, characters: int) -> None:
        self._left = characters

    def admits(self, text: str) -> bool:
        fits = len(text) <= self._left
        self._left -= len(text) if fits else 0
        return fits


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What one reply may draw on."""

    response_id: str
    query: str
    label: str | None
    excluded: frozenset[str]
    budget: int

    def facts(self, memories: Memories, *, asked: bool, first_turn: bool, everything: bool) -> list[Hit]:
        """Matches first, then what holds whatever the message says. Only the matches count as uses."""
        left_out = self.excluded | set(memories.removed_from_reply(self.response_id))
        budget = Budget(self.budget)
        found = memories.recall(self.query, k=_MATCHES_WHEN_ASKED if asked else _MATCHES, exclude=left_out)
        fitting = [hit for hit in found if budget.admits(hit.memory.text)]
        matches = trails.record_hits(memories, self.response_id, self.label, "match", fitting)
        taken = left_out | {hit.memory.id for hit in matches}
        standing = {m.id: m for m in _standing(memories, first_turn, everything) if m.id not in taken}
        preloaded = [
            Hit(memory=memory, score=0.0, via="preloaded")
            for memory in standing.values()
            if everything or budget.admits(memory.text)
        ]
        if preloaded:
            disputed = {side.id for pair in memories.conflicts() for side in (pair.first, pair.second)}
            preloaded = [hit.model_copy(update={"disputed": hit.memory.id in disputed}) for hit in preloaded]
        return [*matches, *memories.record_preloaded(self.response_id, preloaded, label=self.label)]

    def about_the_person(self, memories: Memories) -> list[Hit]:
        """For "What do you know about me?", which no search can match."""
        budget = Budget(self.budget)
        own = [
            m
            for m in _newest(memories.browse(audience="me", limit=_CONSIDERED).items)
            if m.id not in self.excluded
        ]
        hits = [Hit(memory=memory, score=0.0) for memory in own if budget.admits(memory.text)]
        return memories.record_preloaded(self.response_id, hits, label=self.label)

    def chunks(self, memories: Memories | None, chunks: Iterable[Knowledge], via: Via, now: int) -> list[Hit]:
        """An anonymous visitor's are returned without being recorded."""
        budget = Budget(self.budget if via == "knowledge" else _EVERY)
        wanted = [
            chunk
            for chunk in sorted(chunks, key=lambda chunk: -chunk.score)
            if chunk.text.strip() and _id_of(chunk) not in self.excluded and budget.admits(chunk.text)
        ]
        if memories is None or not wanted:
            return [_unrecorded(chunk, via, to_datetime(now)) for chunk in wanted]
        return trails.attach(
            memories, self.response_id, wanted, via, self.query if via == "knowledge" else ""
        )


def _newest(memories: Iterable[Memory]) -> list[Memory]:
    facts = (memory for memory in memories if memory.kind == "fact")
    return sorted(facts, key=lambda memory: memory.created_at, reverse=True)


def _standing(memories: Memories, first_turn: bool, everything: bool) -> list[Memory]:
    """This conversation's facts, the account's and the channel's, who the person is, and what came last.

    A model sees only the present prompt, so what was loaded for "Hi" must be there again for the next turn.
    """
    present = memories.browse(limit=1).scopes
    standing: list[Memory] = []
    scope: Scope
    for scope in ("conversation", "account", "channel"):
        if scope in present:
            found = _newest(memories.browse(scope=scope, limit=_CONSIDERED).items)
            standing += [memory for memory in found if memory.channel != DEFAULT_CHANNEL][
                :_STANDING_PER_SCOPE
            ]
    if not present:
        return standing
    limit = _EVERY if everything else _CONSIDERED
    learned = _newest(memories.browse(learned_by=memories.agent, audience="me", limit=limit).items)
    if everything:
        return standing + learned
    for category in _PROFILE:
        standing += [memory for memory in learned if memory.category == category][:_STANDING_PER_SCOPE]
    earlier = [memory for memory in learned if first_turn or memory.conversation != memories.conversation]
    return standing + earlier[:_LATEST]


def _id_of(chunk: Knowledge) -> str:
    return chunk_id(chunk.document, chunk.page, chunk.text.strip())


def _unrecorded(chunk: Knowledge, via: Via, now: datetime) -> Hit:
    memory = Memory(
        id=_id_of(chunk),
        version=1,
        text=chunk.text.strip(),
        category="",
        source=Source(label=chunk.document, at=now, url=chunk.url),
        owner="",
        created_at=now,
        kind="knowledge",
        page=chunk.page,
    )
    return Hit(memory=memory, score=chunk.score, via=via)
