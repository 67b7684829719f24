"""Listing what an agent reaches from the indexes alone, so that only the memories it chooses are fetched."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from memory_manager.domain import access
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import Memory
from memory_manager.search.index import View
from memory_manager.service.retrieval.orders import category_order
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, reading
from memory_manager.storage import records


class Brief(NamedTuple):
    """Enough of a memory to choose it by. It is checked against the access rules when it is fetched."""

    no: int
    length: int
    as_of: int
    facet: Facet


Lister = Callable[[Callable[[Facet], bool], int], list[Brief]]
"""Takes a test and a limit. The order is `browse`'s: by category, and newest first within one."""

_brief = partial(tuple.__new__, Brief)


@contextmanager
def opened(handle: Handle) -> Iterator[Lister]:
    with reading(handle) as step, step.searching(partial(_reaches, step)) as views:
        yield partial(_listed, views, step.now)


def memories(handle: Handle, briefs: Sequence[Brief]) -> list[Memory]:
    """Those that can still be read, in order."""
    with reading(handle) as step:
        return list(results.by_number(step, [brief.no for brief in briefs]).values())


def learned_here(handle: Handle) -> set[int]:
    """The numbers of the memories that began in this conversation, which no index knows."""
    with reading(handle) as step:
        return _learned_here(step)


def expect(step: Step) -> None:
    """What listing may read, to go with the next round trip."""
    step.expect_a_search()
    step.tx.ahead(_learned_here, step)


def _learned_here(step: Step) -> set[int]:
    return records.numbers_from_conversation(step.tx, step.partitions, step.viewer.conversation or "")


def stored(handle: Handle, briefs: Sequence[Brief]) -> list[tuple[Brief, Record]]:
    """Those that can still be read, in order."""
    with reading(handle) as step:
        found = records.by_numbers(step.tx, [brief.no for brief in briefs])
    readable = {no for no, record in found.items() if access.can_read(step.viewer, record, step.now)}
    return [(brief, found[brief.no]) for brief in briefs if brief.no in readable]


def _reaches(step: Step, facet: Any) -> bool:
    return not step.viewer.paused and access.applies_here(step.viewer, facet)


def _listed(views: Sequence[View], now: int, wanted: Callable[[Any], bool], limit: int) -> list[Brief]:
    facets: list[Any] = []
    parts = []
    for index, allows in views:
        chosen = {id_: facet for id_, facet in index.facets.items() if wanted(facet) and allows(facet)}
        if chosen:
            slots = index.visible(set(chosen.values()).__contains__, now).nonzero()[0]
            places = np.zeros(max(chosen) + 1, np.intp)
            places[list(chosen)] = range(len(facets), len(facets) + len(chosen))
            facets += chosen.values()
            columns = index.nos, index.lengths, index.dated
            parts.append([*(column[slots] for column in columns), places[index.facet_ids[slots]]])
    if not parts:
        return []
    rows = np.concatenate(parts, axis=1)
    orders = [category_order(facet.category) for facet in facets]
    rank_of = {order: rank for rank, order in enumerate(sorted(set(orders)))}
    ranks = np.array([rank_of[order] for order in orders])[rows[-1]]
    *numbers, places = rows[:, np.lexsort((-rows[0], ranks))[:limit]].tolist()
    return list(map(_brief, zip(*numbers, map(facets.__getitem__, places), strict=True)))
