"""A person's own view: search as they type, exact counts, and pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, get_args

import numpy as np

from memory_manager.domain import access
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import Page, Scope, Sort
from memory_manager.search.index import View
from memory_manager.search.matching import match
from memory_manager.search.ranking import rank
from memory_manager.service.conflicts.pairs import conflicts_touching
from memory_manager.service.retrieval import orders
from memory_manager.service.retrieval.filters import Filter, joined, left_out
from memory_manager.service.retrieval.orders import Numbers, Place
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, core_of, reading
from memory_manager.storage import directory, records

_RELATED = 5
_MOST_SOURCES = 200


def browse(
    handle: Handle,
    query: str,
    wanted: Filter,
    sort: Sort | None,
    limit: int,
    after: Place | None,
    related: bool,
) -> Page:
    vector = core_of(handle.store).embedding.query(query) if related and query and after is None else None
    with reading(handle, expecting=Step.expect_a_search) as step:
        in_view = _in_view(step, wanted.archived)
        with step.searching(lambda facet: in_view(facet) and wanted.passes(facet)) as views:
            facets: list[Any] = [facet for view in views for facet in view.index.facets.values()]
            present = list(filter(in_view, facets))
            unwanted = left_out(step, views, wanted)
            groups = _by_category(_without(match(views, query, now=step.now), unwanted), present)
            shown = {name: nos for name, nos in groups.items() if wanted.keeps(name)}
            matched = joined(shown.values())
            sources = _sources([View(view.index, in_view) for view in views], step.now)
            near = []
            if vector is not None:
                within = [_in_category(view, wanted) for view in views]
                skip = joined([matched, unwanted])
                near = rank(
                    within,
                    query,
                    vector,
                    now=step.now,
                    k=_RELATED,
                    min_score=None,
                    exclude=skip,
                    scale=step.core.embedding.scales.queries,
                )

        if sort is None:
            places = orders.by_category(shown, after, limit + 1)
        else:
            places = orders.by_rank(step, sort, matched, after, limit + 1)
        nos, nearby = [place.no for place in places[:limit]], [no for no, _ in near]
        memories = results.by_number(step, nos + nearby)
        return Page(
            items=[memories[no] for no in nos if no in memories],
            total=len(matched),
            counts={name: len(nos) for name, nos in groups.items()},
            next_cursor=orders.write_cursor(places[limit - 1]) if len(places) > limit else None,
            related=[memories[no] for no in nearby if no in memories],
            conflicts=conflicts_touching(step, matched) if after is None else [],
            scopes=[name for name in get_args(Scope) if any(facet.scope == name for facet in present)],
            agents=sorted({facet.learned_by for facet in present if facet.learned_by}),
            sources=sources,
        )


def owned_matches(step: Step, query: str, wanted: Filter) -> list[Record]:
    """Every match that is this person's to change, on whatever page."""
    in_view = _in_view(step, wanted.archived)

    def passes(facet: Any) -> bool:
        chosen = wanted.passes(facet) and wanted.keeps(facet.category)
        return facet.owner == step.viewer.user and in_view(facet) and chosen

    with step.searching(passes) as views:
        found = _without(match(views, query, now=step.now), left_out(step, views, wanted))
    matched = records.by_numbers(step.tx, joined(found.values()).tolist()).values()
    return [record for record in matched if "delete" in access.verbs(step.viewer, record, step.now)]


def count(step: Step, owned: bool) -> int:
    in_view = _in_view(step, archived=owned)
    with step.searching(lambda f: in_view(f) and (not owned or f.owner == step.viewer.user)) as views:
        return sum(len(nos) for nos in match(views, "", now=step.now).values())


def spellings(categories: Iterable[str]) -> dict[str, str]:
    """For each category in lower case, the one spelling to show: "Work" before "WORK" and "work"."""
    ranked = sorted(set(categories), key=lambda name: (name.islower(), name.isupper(), name), reverse=True)
    return {name.lower(): name for name in ranked}


def _in_view(step: Step, archived: bool) -> Callable[[Any], bool]:
    viewer = step.viewer
    if viewer.agent is not None:
        return lambda facet: not viewer.paused and access.applies_here(viewer, facet)
    hidden = set() if archived else directory.archived_conversations(step.tx, viewer.workspace, viewer.user)
    return lambda facet: facet.conversation not in hidden


def _in_category(view: View, wanted: Filter) -> View:
    def allows(facet: Any) -> bool:
        return view.allows(facet) and wanted.keeps(facet.category)

    return View(view.index, allows)


def _without(matches: Mapping[Any, Numbers], unwanted: Numbers) -> Mapping[Any, Numbers]:
    if not len(unwanted):
        return matches
    left = {facet: nos[~np.isin(nos, unwanted)] for facet, nos in matches.items()}
    return {facet: nos for facet, nos in left.items() if len(nos)}


def _by_category(matches: Mapping[Any, Numbers], present: Sequence[Facet]) -> dict[str, Numbers]:
    shown_as, groups = spellings(facet.category for facet in present), defaultdict(list)
    for facet, nos in matches.items():
        groups[shown_as[facet.category.lower()]].append(nos)
    return {name: np.concatenate(groups[name]) for name in sorted(groups, key=orders.category_order)}


def _sources(views: Sequence[View], now: int) -> list[str]:
    counts: dict[str, int] = {}
    for index, allows in views:
        more = index.commonest_sources(allows, now, _MOST_SOURCES)
        both = {name: counts[name] + more[name] for name in counts.keys() & more.keys()}
        counts |= more
        counts |= both
    return sorted(sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_SOURCES], key=str.casefold)
