"""Why a question would recall some memories and not others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memory_manager.domain import access
from memory_manager.domain.record import Record, facet_of
from memory_manager.domain.types import Candidate, Hit, Miss
from memory_manager.search.explanation import Explained, explain
from memory_manager.search.index import View
from memory_manager.service.retrieval import matches
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.service.runtime.handles import Handle, core_of, reading
from memory_manager.service.runtime.indexes import index_of
from memory_manager.storage import records, vectors

_RAN_OUT = ("expired", "faded", "conversation_ended")
_MOST_REMOVED = 10_000


def candidates(
    handle: Handle, query: str, k: int, floor: float | None, limit: int, agent: str | None
) -> list[Candidate]:
    """`agent` is whose recall to explain. What is shown is what the handle may see."""
    if not query:
        return []
    asker = replace(handle, agent=agent)
    hits = {hit.memory.id: hit for hit in matches.recall(asker, query, k, floor, [], None, None)}
    vector = core_of(handle.store).embedding.query(query)
    with reading(handle) as step:
        if step.viewer.paused and step.viewer.agent is not None:
            return []
        asking = replace(step, viewer=step.viewer._replace(agent=agent))
        recalled = [record.no for record in records.by_ids(step.tx, list(hits))]
        explained = _explained(step, asking, query, vector, limit, recalled)
        found = records.by_numbers(step.tx, [parts.no for parts in explained.best])
        best = [p for p in explained.best if access.can_see_in_trail(step.viewer, found[p.no], step.now)]
        place = {memory_id: at for at, memory_id in enumerate(hits)}
        best = sorted(best, key=lambda p: place.get(found[p.no].id, len(hits)))[: max(limit, len(hits))]
        floor = explained.floor if floor is None else floor
        return [
            Candidate(
                memory=memory,
                score=_score(hits.get(memory.id), parts.score),
                meaning=parts.meaning,
                keyword=parts.keyword,
                strength=parts.strength,
                recalled=memory.id in hits,
                reason=None if memory.id in hits else _miss(asking, found[parts.no], parts.score < floor),
                below_floor=memory.id not in hits and parts.score < floor,
            )
            for parts, memory in zip(best, results.several(step, (found[p.no] for p in best)), strict=True)
        ]


def _score(hit: Hit | None, otherwise: float) -> float:
    return hit.score if hit else otherwise


def _explained(
    step: Step, asking: Step, query: str, vector: Vector | None, limit: int, recalled: Sequence[int]
) -> Explained:
    def reaches(facet: Any) -> bool:
        return matches.reaches(asking, facet)

    def is_elsewhere(facet: Any) -> bool:
        return step.viewer.agent is None and facet.kind == "fact" and not reaches(facet)

    removed = [] if step.viewer.agent else [_removed(step)]
    with step.searching(reaches) as views:
        outsiders = [*(View(view.index, is_elsewhere) for view in views), *removed]
        return explain(
            views,
            outsiders,
            query,
            vector,
            now=step.now,
            k=limit,
            including=recalled,
            scale=step.core.embedding.scales.queries,
        )


def _removed(step: Step) -> View:
    """The latest of them, in an index that lasts for this one question."""
    gone = records.removed(step.tx, step.partitions, step.viewer.user, None, step.now, _MOST_REMOVED)
    facts = [record for record in gone if record.kind == "fact" and record.reason != "merged"]
    stored = vectors.get(step.tx, step.core.embedding.tag, [record.no for record in facts])
    return View(index_of(facts, stored, step.core.embedding.dim), lambda _: True)


def _miss(asking: Step, record: Record, is_weak: bool) -> Miss:
    state, reason = access.standing(record, asking.now)
    if state != "live":
        return "expired" if reason in _RAN_OUT else "deleted"
    if not access.is_reader(asking.viewer, record):
        return "other_agent"
    if not access.applies_here(asking.viewer, facet_of(record)):
        return "other_scope"
    if asking.viewer.paused:
        return "paused"
    return "below_floor" if is_weak else "outside_top_k"
