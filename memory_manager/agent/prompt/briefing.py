"""Choosing what goes into one reply's prompt, within a budget, and recording it against that reply."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from memory_manager.agent.prompt import quotes, relevance
from memory_manager.agent.prompt.budget import LONGEST_PART, Budget
from memory_manager.agent.prompt.standing import CONSIDERED, EVERY, at_hand, newest, standing
from memory_manager.agent.prompt.unfiled import Unfiled
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding.inquiry import Inquiry
from memory_manager.agent.understanding.periods import ANY_TIME, Period
from memory_manager.domain.record import chunk_id
from memory_manager.domain.types import Audience, Hit, Knowledge, Memory, Via
from memory_manager.service.conversations.quotes import search
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import trails

_MATCHES = 5
_MATCHES_WHEN_ASKED = 20


@dataclass(frozen=True, kw_only=True, repr=False)
class Briefing:
    """What one reply may draw on."""

    turn: Turn
    label: str | None
    excluded: frozenset[str]
    budget: int
    unfiled: Unfiled

    def recall(
        self, memories: Memories, *, first_turn: bool, everything: bool
    ) -> tuple[list[Hit], frozenset[str]]:
        """Facts and then quotes, with the ids of the facts that are in doubt."""
        inquiry = self.turn.inquiry if self.turn.inquiry.chosen else self.turn.inquiry.unframed()
        past = quotes.QuoteSearch(memories, self.turn, self.excluded)
        found, said = self._matches(memories, inquiry), past.matches(inquiry)
        if not (found or said) and (wider := inquiry.at_any_time()):
            found, said = self._matches(memories, wider), past.matches(wider)
        if inquiry.about_them and not (found or said):
            said = past.matches(Inquiry(last_time=True, speaker="user"))
        facts, doubted = self._facts(memories, found, first_turn, everything)
        return [*facts, *self._quotes(memories, said)], doubted

    def chunks(self, memories: Memories | None, chunks: Iterable[Knowledge], via: Via, now: int) -> list[Hit]:
        """An anonymous visitor's are returned without being recorded."""
        budget = Budget(self.budget if via == "knowledge" else EVERY)
        wanted = [
            chunk
            for chunk in sorted(chunks, key=lambda chunk: -chunk.score)
            if chunk.text.strip() and _id_of(chunk) not in self.excluded and budget.admits(chunk.text)
        ]
        query = self.turn.inquiry.query if via == "knowledge" else ""
        if memories is None or not wanted:
            return trails.unrecorded(wanted, via, now)
        return trails.attach(memories, self.turn.request.response_id, wanted, via, query)

    def _facts(
        self, memories: Memories, found: Sequence[Hit], first_turn: bool, everything: bool
    ) -> tuple[list[Hit], frozenset[str]]:
        """Pinned facts, matches, and then the background.

        Only the matches count as uses. They have at least half of the budget, whatever is pinned.
        """
        stands = standing(memories, self.budget, self.unfiled.personal(memories))
        always = {memory.id: memory for memory in stands.loaded if memory.id not in self.excluded}
        taken = sum(len(memory.text) for memory in always.values())
        room = Budget(max(self.budget - taken, self.budget // 2))
        nearby = at_hand(memories, first_turn=first_turn, everything=everything)
        unbounded = always.keys() | {memory.id for memory in nearby if everything}
        parts = {
            hit.memory.id: hit if hit.memory.id in unbounded else room.fitted(hit, self.turn.inquiry.query)
            for hit in found
        }
        matches = _recorded_whole(found, parts, partial(self._record, memories, "match"))

        matched = {hit.memory.id for hit in matches}
        written = (memory for memory in stands.left_out if memory.learned_by is None)
        others = {memory.id: memory for memory in (*always.values(), *nearby, *written)}
        background = newest(
            memory
            for memory in others.values()
            if memory.id not in matched and memory.id not in self.excluded
            if memory.id in unbounded or room.admits(memory.text)
        )
        conflicts = memories.conflicts() if matches or background else []
        disputed = {side.id for pair in conflicts for side in (pair.first, pair.second)}
        preloaded = self._record(memories, "preloaded", _unscored(background))
        pinned = [hit for hit in preloaded if hit.memory.pinned]
        hits = [*pinned, *matches, *(hit for hit in preloaded if not hit.memory.pinned)]
        return (
            [hit.model_copy(update={"disputed": hit.memory.id in disputed}) for hit in hits],
            relevance.in_doubt(matches, conflicts, self.turn.inquiry.query),
        )

    def _quotes(self, memories: Memories, said: Sequence[Hit]) -> list[Hit]:
        """A long quote gives its matching part, so that no one reply takes the whole budget."""
        room, query = Budget(self.budget), self.turn.inquiry.query
        parts = {hit.memory.id: room.fitted(hit, query, longest=LONGEST_PART) for hit in said}
        return _recorded_whole(said, parts, partial(search.record, memories, self.turn.request.response_id))

    def _matches(self, memories: Memories, inquiry: Inquiry) -> list[Hit]:
        k, period = self.turn.request.k, inquiry.period or ANY_TIME

        def find(query: str, k: int, floor: float | None) -> list[Hit]:
            return memories.recall(query, k=k, min_score=floor, exclude=self.excluded, **period._asdict())

        if inquiry.query:
            usual = _MATCHES_WHEN_ASKED if inquiry.thorough else _MATCHES
            return relevance.bearing(find, inquiry, usual if k is None else k, self.turn.request.min_score)
        wanted = inquiry.about_them or (inquiry.period and inquiry.speaker != "assistant")
        listed = self._listed(memories, period) if wanted else []
        return _unscored(listed[:k])

    def _listed(self, memories: Memories, period: Period) -> list[Memory]:
        """Their own facts, pinned ones first. What they shared is about the work, and so not about them."""
        audience: Audience | None = "me" if period == ANY_TIME else None
        found = memories.browse(audience=audience, limit=CONSIDERED, **period._asdict()).items
        own = (m for m in newest(found) if m.owner == memories.user and m.id not in self.excluded)
        return sorted(own, key=lambda memory: not memory.pinned)

    def _record(self, memories: Memories, via: Via, hits: Iterable[Hit]) -> list[Hit]:
        return trails.record_hits(memories, self.turn.request.response_id, self.label, via, hits)


def _recorded_whole(
    hits: Sequence[Hit], parts: Mapping[str, Hit | None], record: Callable[[Sequence[Hit]], list[Hit]]
) -> list[Hit]:
    """The parts that fit. The trail shows whole texts, so it needs the places of the matches in those."""
    recorded = record([hit for hit in hits if parts[hit.memory.id]])
    return [part for hit in recorded if (part := parts[hit.memory.id])]


def _unscored(memories: Sequence[Memory]) -> list[Hit]:
    return [Hit(memory=memory, score=0.0) for memory in memories]


def _id_of(chunk: Knowledge) -> str:
    return chunk_id(chunk.document, chunk.page, chunk.text.strip())
