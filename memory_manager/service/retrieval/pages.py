"""A person's own view: search as they type, exact counts, and pages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from memory_manager.domain import access, validation
from memory_manager.domain.moments import Period
from memory_manager.domain.record import Facet, Record
from memory_manager.domain.types import Audience, Page, Scope, Sort
from memory_manager.search.index import View
from memory_manager.search.matching import match
from memory_manager.search.ranking import rank
from memory_manager.service.conflicts.pairs import conflicts_touching
from memory_manager.service.retrieval import orders
from memory_manager.service.retrieval.orders import Numbers, Place
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, core_of, reading
from memory_manager.storage import directory, records

_RELATED = 5
_MOST_SOURCES = 200


class Filter(NamedTuple):
    category: str | None
    """In lower case."""
    equal: Mapping[str, object]
    """The values that a memory's facet must have."""
    shared: bool | None
    archived: bool
    period: Period
    source: str | None
    used: bool | None

    def passes(self, facet: Any) -> bool:
        """Whatever its category."""
        return (
            not self.equal or all(getattr(facet, name) == value for name, value in self.equal.items())
        ) and (self.shared is None or self.shared == (facet.audience != "me"))

    def keeps(self, category: str) -> bool:
        return self.category is None or self.category == category.lower()


def filter_of(
    *,
    category: object = None,
    scope: object = None,
    audience: object = None,
    shared: bool | None = None,
    learned_by: object = None,
    conversation: object = None,
    include_archived: bool = False,
    pinned: object = None,
    since: object = None,
    until: object = None,
    source: object = None,
    used: object = None,
) -> Filter:
    """From the arguments of `browse`."""
    given = {
        "scope": None if scope is None else validation.choice(scope, "scope", Scope),
        "audience": None if audience is None else validation.choice(audience, "audience", Audience),
        "learned_by": validation.optional_identifier(learned_by, "learned_by"),
        "conversation": validation.optional_identifier(conversation, "conversation"),
        "pinned": validation.optional_flag(pinned, "pinned"),
    }
    return Filter(
        category=None if category is None else validation.category(category).lower(),
        equal={name: value for name, value in given.items() if value is not None},
        shared=shared,
        archived=include_archived or conversation is not None,
        period=validation.period(since, until),
        source=None if source is None else validation.string(source, "source", validation.MAX_LABEL).strip(),
        used=validation.optional_flag(used, "used"),
    )


def browse(
    handle: Handle,
    query: str,
    wanted: Filter,
    sort: Sort | None,
    limit: int,
    after: Place | None,
    related: bool,
) -> Page:
    vector = core_of(handle.store).embedding.vector(query) if related and query and after is None else None
    with reading(handle) as step:
        in_view = _in_view(step, wanted.archived)
        with step.searching(lambda facet: in_view(facet) and wanted.passes(facet)) as views:
            facets: list[Any] = [facet for view in views for facet in view.index.facets.values()]
            present = list(filter(in_view, facets))
            unwanted = _left_out(step, views, wanted)
            groups = _by_category(_without(match(views, query, now=step.now), unwanted), present)
            shown = {name: nos for name, nos in groups.items() if wanted.keeps(name)}
            matched = _joined(shown.values())
            sources = _sources([View(view.index, in_view) for view in views], step.now)
            near = []
            if vector is not None:
                within = [_in_category(view, wanted) for view in views]
                skip = _joined([matched, unwanted])
                near = rank(within, query, vector, now=step.now, k=_RELATED, min_score=None, exclude=skip)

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
        found = _without(match(views, query, now=step.now), _left_out(step, views, wanted))
    matched = records.by_numbers(step.tx, _joined(found.values()).tolist()).values()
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


def _joined(parts: Iterable[Numbers]) -> Numbers:
    return np.concatenate([np.empty(0, np.int64), *parts])


def _left_out(step: Step, views: Sequence[View], wanted: Filter) -> Numbers:
    """The rows that fail a filter on something which is no part of a facet."""
    parts = [np.array(step.outside(wanted.period), np.int64)]
    if wanted.source is not None:
        parts += (view.index.not_from(wanted.source) for view in views)
    if wanted.used is not None:
        used = np.fromiter(records.use_counts(step.tx, step.partitions), np.int64)
        everything = (view.index.nos[: view.index.size] for view in views)
        parts.append(np.setdiff1d(_joined(everything), used) if wanted.used else used)
    return _joined(parts)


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
    counts: Counter[str] = Counter()
    for index, allows in views:
        counts.update(index.commonest_sources(allows, now, _MOST_SOURCES))
    return sorted((name for name, _ in counts.most_common(_MOST_SOURCES)), key=str.casefold)
