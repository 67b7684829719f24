"""Recall: the memories that bear on a question."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import numpy as np

from memory_manager.domain import access
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.domain.record import Facet, Record, facet_of
from memory_manager.domain.types import Hit, Memory
from memory_manager.search.highlights import matched_spans
from memory_manager.search.identifiers import names_only
from memory_manager.search.index import View
from memory_manager.search.ranking import rank
from memory_manager.service.conflicts.pairs import sides_involving
from memory_manager.service.retrieval import filters, trails
from memory_manager.service.retrieval.filters import EVERYTHING, Filter
from memory_manager.service.runtime import backlog, results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.service.runtime.handles import Handle, core_of, reading, writing
from memory_manager.storage import records, trail
from memory_manager.storage.trail import Annotated

_BACKLOG_PER_RECALL = 64
_MOST_PAIRS = 20


def recall(
    handle: Handle,
    query: str,
    k: int,
    floor: float | None,
    left_out: list[str],
    reply: trail.Reply | None,
    label: str | None,
    wanted: Filter = EVERYTHING,
) -> list[Hit]:
    if not query or not k:
        return []
    vector = core_of(handle.store).embedding.query(query)
    with reading(handle, then_writing=reply is not None, expecting=Step.expect_a_search) as step:
        if step.viewer.paused:
            return []
        if reply is not None:
            left_out = left_out + trail.excluded(step.tx, reply)
        excluded = [record.no for record in records.by_ids(step.tx, left_out)]
        scores, skipped = _rank(step, query, vector, k, floor, excluded, wanted)
        if reply is None or not scores:
            return [hit for _, hit in _newer_first(step, scores, query, skipped)[:k]]
        # Read inside the write, so that the trail holds exactly what is returned.
        with writing(handle, within=step) as step:
            step.tx.ahead(trail.so_far, step.tx, reply)
            return trails.add(step, reply, label, "match", _newer_first(step, scores, query, skipped)[:k])


def as_of(memory: Memory) -> datetime:
    """When it was last said to be true."""
    return memory.edited_at or memory.source.at or memory.created_at


def reaches(step: Step, row: Facet) -> bool:
    return row.kind == "fact" and access.applies_here(step.viewer, row)


def _rank(
    step: Step,
    query: str,
    vector: Vector | None,
    k: int,
    floor: float | None,
    excluded: list[int],
    wanted: Filter,
) -> tuple[dict[int, float], Collection[int]]:
    """The best rows' scores, and the rows that were left out. Leaving one out changes no other's score."""

    def best(views: Sequence[View]) -> tuple[dict[int, float], Collection[int]]:
        skipped: Collection[int] = excluded
        if wanted != EVERYTHING:
            unwanted = (
                filters.left_out(step, views, wanted),
                filters.in_other_categories(views, wanted, step.now),
            )
            skipped = filters.joined([np.array(excluded, np.int64), *unwanted])
        scale = step.core.embedding.scales.queries
        found = rank(views, query, vector, now=step.now, k=k, min_score=floor, exclude=skipped, scale=scale)
        return dict(found), skipped

    allows = partial(reaches, step)
    with step.searching(allows) as views:
        embeddable = [] if vector is None else views
        aside = step.core.embedding.refused_memories.at(step.now)
        waiting = [no for view in embeddable for no in view.index.unembedded(_BACKLOG_PER_RECALL, aside)]
        if not waiting:
            return best(views)
    # The embedder works again. A store that cannot be written can still be read.
    with suppress(StoreUnavailable):
        backlog.embed(step.core, waiting)
    with step.searching(allows) as views:
        return best(views)


def _newer_first(
    step: Step, scores: Mapping[int, float], query: str, skipped: Collection[int]
) -> list[tuple[Record, Hit]]:
    """Of two facts that disagree, the newer scores at least what the older does, and comes before it.

    Not if the query has an identifier that only the older has.
    """
    found = results.fetch_readable(step, list(scores), disputes=True)
    pairs = sides_involving(step, [item.record.no for item in found if item.may_be_disputed])
    raised = dict(scores)
    by_age = (sorted(pair, key=_said_at) for pair in pairs[:_MOST_PAIRS])
    for older, newer in sorted(by_age, key=lambda pair: _said_at(pair[0])):
        wanted = reaches(step, facet_of(newer)) and newer.no not in skipped
        if older.no in raised and wanted and not names_only(query, older.text, newer.text):
            raised[newer.no] = max(raised[older.no], raised.get(newer.no, 0))
    if pairs:
        found += results.fetch_readable(step, [no for no in raised if no not in scores])
        found.sort(key=lambda one: (raised[one.record.no], _said_at(one.record), one.record.no), reverse=True)
    return _hits(step, found, raised, {side.no for pair in pairs for side in pair}, query)


def _said_at(record: Record) -> int:
    return record.source_at if record.edited_at is None else record.edited_at


def _hits(
    step: Step, found: Sequence[Annotated], scores: Mapping[int, float], disputed: Collection[int], query: str
) -> list[tuple[Record, Hit]]:
    spans = matched_spans([item.record.text for item in found], query)
    hits = []
    for item, memory, span in zip(found, results.present(step, found), spans, strict=True):
        no = item.record.no
        hits.append((item.record, results.hit(memory, scores[no], "match", span, disputed=no in disputed)))
    return hits
