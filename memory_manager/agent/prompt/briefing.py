"""Choosing what goes into one reply's prompt, within a budget, and recording it against that reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memory_manager.agent.channels import Situation
from memory_manager.agent.prompt import quotes, relevance
from memory_manager.agent.prompt.budget import LONGEST_PART, Budget
from memory_manager.agent.prompt.standing import CONSIDERED, EVERY, Standing, at_hand, newest, standing
from memory_manager.agent.prompt.unfiled import Unfiled
from memory_manager.agent.turn import Turn
from memory_manager.agent.understanding.inquiry import Inquiry
from memory_manager.agent.understanding.periods import ANY_TIME, Period
from memory_manager.domain.record import Record, chunk_id
from memory_manager.domain.types import Audience, Hit, Knowledge, Memory, Via
from memory_manager.service.conflicts.pairs import sides_involving
from memory_manager.service.conversations import sessions
from memory_manager.service.conversations.quotes import search
from memory_manager.service.memories import Memories
from memory_manager.service.retrieval import listing, trails
from memory_manager.service.retrieval.listing import Brief
from memory_manager.service.retrieval.matches import as_of
from memory_manager.service.runtime import handles
from memory_manager.service.runtime.core import Step

_MATCHES = 5
_MATCHES_WHEN_ASKED = 20


class Found(NamedTuple):
    """What may go into the prompt, before the write that chooses and records it."""

    situation: Situation
    reply: trails.Reply
    matches: Sequence[Hit]
    stands: Standing
    nearby: Sequence[Brief]
    quotes: Sequence[Hit]
    """Those that fit."""
    parts: Mapping[str, Hit | None]
    """By id. A long quote gives its matching part."""


class Briefed(NamedTuple):
    hits: list[Hit]
    """Facts, quotes and chunks."""
    doubted: frozenset[str]
    """The ids of the facts that are in doubt."""


@dataclass(kw_only=True, repr=False)
class Briefing:
    """What one reply may draw on."""

    turn: Turn
    label: str | None
    excluded: frozenset[str]
    budget: int
    everything: bool
    unfiled: Unfiled
    knowledge: Sequence[Knowledge]
    living: Knowledge

    def find_early(self, memories: Memories) -> Found | None:
        """Before the turn is opened. None if that is sure to change what applies."""
        with handles.glancing():
            now = self._look_around(memories)
            settled = now.turns is not None and self.turn.request.channel in (None, now.channel)
            return self._find(memories, now) if settled else None

    def recall(self, memories: Memories) -> Briefed:
        """After the turn is opened: find, and record in a write of its own."""
        with handles.glancing():
            found = self._find(memories, self._look_around(memories))
        if not (found.matches or any(found.stands) or found.nearby or found.quotes or self._chunks()):
            return Briefed([], frozenset())
        with handles.writing(memories, expecting=lambda step: self.expect(step, found)) as step:
            return self.record(step, found)

    def expect(self, step: Step, found: Found) -> None:
        """What `record` reads first, to go with the next round trip."""
        step.tx.ahead(self._as_they_are, step, found)
        step.tx.ahead(search.still_there, step, found.quotes)
        step.tx.ahead(trails.removed_from, step, found.reply)

    def record(self, step: Step, found: Found) -> Briefed:
        """Checks again all that was found."""
        hits, doubted = self._facts(step, found, self._as_they_are(step, found))
        hits += _parts_of(search.record(step, found.reply, found.quotes), found.parts)
        for via, some in self._chunks().items():
            query = self.turn.inquiry.query if via == "knowledge" else ""
            hits += trails.attach(step, found.reply, some, via, query)
        return Briefed(hits, doubted)

    def unrecorded(self, now: int) -> list[Hit]:
        """For an anonymous visitor."""
        return [hit for via, chunks in self._chunks().items() for hit in trails.unrecorded(chunks, via, now)]

    def _look_around(self, memories: Memories) -> Situation:
        """In a glance, whose later reads share this round trip."""
        response_id = self.turn.request.response_id
        reply = trails.reply_of(memories, response_id)

        def expecting(step: Step) -> None:
            step.tx.ahead(trails.removed_from, step, reply)
            sessions.expect(step)
            listing.expect(step)
            search.expect(step, response_id, quotes.turns_skipped(self.turn))

        with handles.reading(memories, expecting=expecting) as step:
            self.excluded |= set(trails.removed_from(step, reply))
            step.tx.flush()  # A member's partitions are known only now.
            return Situation.of(step)

    def _find(self, memories: Memories, situation: Situation) -> Found:
        with handles.scoring_for(memories, self.turn.request.min_score):
            matches, said = self._search(memories)
            stands = standing(memories, self.budget, self.unfiled.personal(memories))
        nearby = at_hand(memories, first_turn=situation.turns == 0, everything=self.everything)
        reply, room = trails.reply_of(memories, self.turn.request.response_id), Budget(self.budget)
        query = self.turn.inquiry.query
        parts = {hit.memory.id: room.fitted(hit, query, longest=LONGEST_PART) for hit in said}
        return Found(situation, reply, matches, stands, nearby, _fitting(said, parts), parts)

    def _search(self, memories: Memories) -> tuple[list[Hit], list[Hit]]:
        """Facts, and quotes."""
        inquiry = self.turn.inquiry if self.turn.inquiry.chosen else self.turn.inquiry.unframed()
        past = quotes.QuoteSearch(memories, self.turn, self.excluded)
        found, said = self._matches(memories, inquiry), past.matches(inquiry)
        if not (found or said) and (wider := inquiry.at_any_time()):
            found, said = self._matches(memories, wider), past.matches(wider)
        if inquiry.about_them and not (found or said):
            said = past.matches(Inquiry(last_time=True, speaker="user"))
        return found, said

    def _as_they_are(self, step: Step, found: Found) -> dict[str, Record]:
        ids = [*(hit.memory.id for hit in found.matches), *self.excluded]
        return trails.records_for(step, found.reply, ids)

    def _chunks(self) -> dict[Via, list[Knowledge]]:
        offered: dict[Via, tuple[Sequence[Knowledge], Budget]] = {
            "knowledge": (self.knowledge, Budget(self.budget)),
            "living_memory": ([self.living], Budget(EVERY)),
        }
        wanted = {
            via: [
                chunk
                for chunk in sorted(chunks, key=lambda chunk: -chunk.score)
                if chunk.text.strip() and _id_of(chunk) not in self.excluded and room.admits(len(chunk.text))
            ]
            for via, (chunks, room) in offered.items()
        }
        return {via: chunks for via, chunks in wanted.items() if chunks}

    def _facts(self, step: Step, found: Found, now: Mapping[str, Record]) -> Briefed:
        """Pinned facts, matches, and then the background.

        Only the matches count as uses. They have at least half of the budget, whatever is pinned.
        """
        query, reply = self.turn.inquiry.query, found.reply
        excluded = {now[id_].no for id_ in self.excluded if id_ in now}
        always = {fact.no: fact for fact in found.stands.loaded if fact.no not in excluded}
        room = Budget(max(self.budget - sum(fact.length for fact in always.values()), self.budget // 2))
        unbounded = always.keys() | {fact.no for fact in found.nearby if self.everything}
        whole = {id_ for id_, record in now.items() if record.no in unbounded}
        parts = {
            hit.memory.id: hit if hit.memory.id in whole else room.fitted(hit, query) for hit in found.matches
        }
        recorded = trails.add_found(step, reply, self.label, "match", _fitting(found.matches, parts), now)
        matches = _parts_of(recorded, parts)

        matched = {now[hit.memory.id].no for hit in matches}
        written = (fact for fact in found.stands.left_out if fact.facet.learned_by is None)
        others = {fact.no: fact for fact in (*always.values(), *found.nearby, *written)}
        background = newest(
            fact
            for no, fact in others.items()
            if no not in matched and no not in excluded and (no in unbounded or room.admits(fact.length))
        )
        nos = [fact.no for fact in background]
        step.tx.ahead(sides_involving, step, [*matched, *nos])
        preloaded = trails.preload(step, reply, self.label, nos)
        pairs = [
            frozenset([first.id, second.id]) for first, second in sides_involving(step, [*matched, *nos])
        ]
        disputed = frozenset[str]().union(*pairs)
        pinned = [hit for hit in preloaded if hit.memory.pinned]
        hits = [*pinned, *matches, *(hit for hit in preloaded if not hit.memory.pinned)]
        return Briefed(
            [_marked(hit, disputed=hit.memory.id in disputed) for hit in hits],
            relevance.in_doubt(matches, pairs, query),
        )

    def _matches(self, memories: Memories, inquiry: Inquiry) -> list[Hit]:
        k, period = self.turn.request.k, inquiry.period or ANY_TIME

        def find(query: str, k: int, floor: float | None) -> list[Hit]:
            return memories.recall(query, k=k, min_score=floor, exclude=self.excluded, **period._asdict())

        if inquiry.query:
            usual = _MATCHES_WHEN_ASKED if inquiry.thorough else _MATCHES
            return relevance.bearing(
                find,
                lambda query, k, _: find(query, k, 0),
                inquiry,
                usual if k is None else k,
                self.turn.request.min_score,
            )
        wanted = inquiry.about_them or (inquiry.period and inquiry.speaker != "assistant")
        listed = self._listed(memories, period) if wanted else []
        return [Hit(memory=memory, score=0.0) for memory in listed[:k]]

    def _listed(self, memories: Memories, period: Period) -> list[Memory]:
        """Their own facts, pinned ones first. What they shared is about the work, and so not about them."""
        audience: Audience | None = "me" if period == ANY_TIME else None
        found = memories.browse(audience=audience, limit=CONSIDERED, **period._asdict()).items
        facts = sorted((m for m in found if m.kind == "fact"), key=as_of, reverse=True)
        own = (m for m in facts if m.owner == memories.user and m.id not in self.excluded)
        return sorted(own, key=lambda memory: not memory.pinned)


def _fitting(hits: Sequence[Hit], parts: Mapping[str, Hit | None]) -> list[Hit]:
    """Whole, since the trail shows whole texts and needs the places of the matches in those."""
    return [hit for hit in hits if parts[hit.memory.id]]


def _parts_of(recorded: Sequence[Hit], parts: Mapping[str, Hit | None]) -> list[Hit]:
    return [part for hit in recorded if (part := parts[hit.memory.id])]


def _marked(hit: Hit, *, disputed: bool) -> Hit:
    return hit if hit.disputed == disputed else hit.model_copy(update={"disputed": disputed})


def _id_of(chunk: Knowledge) -> str:
    return chunk_id(chunk.document, chunk.page, chunk.text.strip())
