"""Finding the memories that bear on a question."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from memory_manager.domain import access, trusted, validation
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import Hit, Via
from memory_manager.search.highlights import matched_spans
from memory_manager.search.ranking import rank
from memory_manager.service import backlog, presenting
from memory_manager.service.core import Step
from memory_manager.service.disputing import disputed_among
from memory_manager.service.embedding import Vector
from memory_manager.service.handle import Handle
from memory_manager.service.trail import reply_of
from memory_manager.storage import records, trail

_BACKLOG_PER_RECALL = 64
_FRESH_MATCH = {"via": "match", "since": "unchanged", "current": None}
_build_hit = trusted.builder(Hit)


class Recalling(Handle):
    def recall(
        self,
        query: str,
        *,
        k: int = 5,
        min_score: float | None = None,
        response_id: str | None = None,
        label: str | None = None,
        exclude: Iterable[str] = (),
    ) -> list[Hit]:
        """The best matches, best first. With a `response_id`, each is recorded as a use by that answer.

        The default floor keeps unrelated facts out; `min_score=0` gives `k` whenever `k` exist.
        """
        query = validation.string(query, "query", None).strip()[: validation.MAX_TEXT]
        k = validation.whole_number(k, "k", least=0)
        floor = None if min_score is None else validation.score(min_score, "min_score")
        label = validation.optional_string(label, "label", validation.MAX_LABEL)
        left_out = [
            validation.identifier(item, "An id in exclude") for item in validation.several(exclude, "exclude")
        ]
        reply = None if response_id is None else reply_of(self, response_id)
        if not query or not k:
            return []
        vector = self._core.embedding.vector(query)
        with self._reading(then_writing=reply is not None) as step:
            if step.viewer.paused:
                return []
            if reply is not None:
                left_out += trail.excluded(step.tx, reply)
            skipped = [record.no for record in records.by_ids(step.tx, left_out)]
            scores = dict(self._rank(step, query, vector, k, floor, skipped))
            if reply is None or not scores:
                return [hit for _, hit in _hits(step, scores, query)]
            # Read inside the write, so that the trail holds exactly what is returned.
            with self._writing(within=step) as step:
                if step.viewer.paused:
                    return []
                return _add_to_trail(step, reply, label, "match", _hits(step, scores, query))

    def _rank(
        self,
        step: Step,
        query: str,
        vector: Vector | None,
        k: int,
        floor: float | None,
        skipped: Sequence[int],
    ) -> list[tuple[int, float]]:
        def reaches(facet: Facet) -> bool:
            return facet.kind == "fact" and access.applies_here(step.viewer, facet)

        with self._core.searching(step, reaches) as views:
            waiting = (
                []
                if vector is None
                else [no for v in views for no in v.index.unembedded(_BACKLOG_PER_RECALL)]
            )
            if not waiting:
                return rank(views, query, vector, now=step.now, k=k, min_score=floor, exclude=skipped)
        # The embedder works again. A store that cannot be written can still be read.
        with suppress(StoreUnavailable):
            backlog.embed(self._core, waiting)
        with self._core.searching(step, reaches) as views:
            return rank(views, query, vector, now=step.now, k=k, min_score=floor, exclude=skipped)

    def _record(
        self, reply: trail.Reply, label: str | None, via: Via, hits: Sequence[tuple[int, Hit]]
    ) -> list[Hit]:
        """Returns the hits that are still readable: one may have been removed since it was found."""
        with self._writing() as step:
            latest = records.by_numbers(step.tx, [no for no, _ in hits])
            kept = [
                (latest[no], hit) for no, hit in hits if access.can_read(step.viewer, latest[no], step.now)
            ]
            return _add_to_trail(step, reply, label, via, kept)

    def record_preloaded(
        self, response_id: str, hits: Iterable[Hit], *, label: str | None = None
    ) -> list[Hit]:
        """Put memories that were loaded without matching a query on an answer's trail. They are not uses.

        Returns those that belong in its context: still readable, and not removed from it by the person.
        """
        reply = reply_of(self, response_id)
        label = validation.optional_string(label, "label", validation.MAX_LABEL)
        offered = {hit.memory.id: hit for hit in validation.several(hits, "hits")}
        with self._reading() as step:
            if step.viewer.paused:
                return []
            removed = set(trail.excluded(step.tx, reply))
            numbers = {r.id: r.no for r in records.by_ids(step.tx, list(offered)) if r.id not in removed}
        numbered = [
            (numbers[memory_id], hit.model_copy(update={"via": "preloaded"}))
            for memory_id, hit in offered.items()
            if memory_id in numbers
        ]
        return self._record(reply, label, "preloaded", numbered) if numbered else []


def _hits(step: Step, scores: Mapping[int, float], query: str) -> list[tuple[Record, Hit]]:
    found = presenting.fetch_readable(step, list(scores), disputes=True)
    disputed = disputed_among(step, found)
    spans = matched_spans([item.record.text for item in found], query)
    hits = []
    for item, memory, span in zip(found, presenting.present(step, found), spans, strict=True):
        no = item.record.no
        fields = {"memory": memory, "score": scores[no], "disputed": no in disputed, "match": span}
        hits.append((item.record, _build_hit(fields | _FRESH_MATCH)))
    return hits


def _add_to_trail(
    step: Step, reply: trail.Reply, label: str | None, via: Via, hits: Sequence[tuple[Record, Hit]]
) -> list[Hit]:
    """Returns those that the person has not removed from this answer."""
    uses = [trail.Use(record, hit.memory.version, hit.score, hit.match) for record, hit in hits]
    removed = trail.record(step.tx, reply, step.now, via, label, uses)
    return [hit for record, hit in hits if record.id not in removed]
