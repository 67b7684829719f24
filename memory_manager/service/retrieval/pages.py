"""A person's own view: search as they type, exact counts, and pages."""

import base64
import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import access, validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.moments import Period
from memory_manager.domain.record import Facet
from memory_manager.domain.types import Page, Scope
from memory_manager.search.index import View
from memory_manager.search.matching import match
from memory_manager.search.ranking import rank
from memory_manager.search.words import fold
from memory_manager.service.conflicts.pairs import conflicts_touching
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.handles import Handle, core_of, reading
from memory_manager.storage import directory

Numbers = NDArray[np.int64]

_RELATED = 5


class Filter(NamedTuple):
    category: str | None
    equal: Mapping[str, object]
    """The values that a memory's facet must have."""
    shared: bool | None
    archived: bool
    period: Period


def browse(
    handle: Handle, query: str, wanted: Filter, limit: int, after: tuple[str, int] | None, related: bool
) -> Page:
    category, equal, shared, archived, period = wanted
    vector = core_of(handle.store).embedding.vector(query) if related and query and after is None else None
    with reading(handle) as step:
        in_view = _in_view(step, archived or "conversation" in equal)

        def passes(facet: Any) -> bool:
            return (
                in_view(facet)
                and (not equal or all(getattr(facet, name) == value for name, value in equal.items()))
                and (shared is None or shared == (facet.audience != "me"))
            )

        def in_category(facet: Any) -> bool:
            return passes(facet) and category in (None, facet.category)

        outside = np.array(step.outside(period), np.int64)
        with step.searching(passes) as views:
            groups = _by_category(_without(match(views, query, now=step.now), outside))
            shown = {name: nos for name, nos in groups.items() if category in (None, name)}
            matched = np.concatenate([np.empty(0, np.int64), *shown.values()])
            facets: list[Any] = [facet for view in views for facet in view.index.facets.values()]
            near = []
            if vector is not None:
                within = [View(view.index, in_category) for view in views]
                skip = np.concatenate([matched, outside])
                near = rank(within, query, vector, now=step.now, k=_RELATED, min_score=None, exclude=skip)

        nos, next_cursor = _one_page(shown, after, limit)
        present = list(filter(in_view, facets))
        nearby = [no for no, _ in near]
        memories = results.by_number(step, nos + nearby)
        return Page(
            items=[memories[no] for no in nos if no in memories],
            total=len(matched),
            counts={name: len(nos) for name, nos in groups.items()},
            next_cursor=next_cursor,
            related=[memories[no] for no in nearby if no in memories],
            conflicts=conflicts_touching(step, matched) if after is None else [],
            scopes=[name for name in get_args(Scope) if any(facet.scope == name for facet in present)],
            agents=sorted({facet.learned_by for facet in present if facet.learned_by}),
        )


def count(step: Step, owned: bool) -> int:
    in_view = _in_view(step, archived=owned)
    with step.searching(lambda f: in_view(f) and (not owned or f.owner == step.viewer.user)) as views:
        return sum(len(nos) for nos in match(views, "", now=step.now).values())


def _in_view(step: Step, archived: bool) -> Callable[[Facet], bool]:
    viewer = step.viewer
    if viewer.agent is not None:
        return lambda facet: not viewer.paused and access.applies_here(viewer, facet)
    hidden = set() if archived else directory.archived_conversations(step.tx, viewer.workspace, viewer.user)
    return lambda facet: facet.conversation not in hidden


def _order(category: str) -> tuple[str, str]:
    return fold(category), category


def _without(matches: Mapping[Any, Numbers], unwanted: Numbers) -> Mapping[Any, Numbers]:
    if not len(unwanted):
        return matches
    left = {facet: nos[~np.isin(nos, unwanted)] for facet, nos in matches.items()}
    return {facet: nos for facet, nos in left.items() if len(nos)}


def _by_category(matches: Mapping[Any, Numbers]) -> dict[str, Numbers]:
    groups = defaultdict(list)
    for facet, nos in matches.items():
        groups[facet.category].append(nos)
    return {name: np.concatenate(groups[name]) for name in sorted(groups, key=_order)}


def _one_page(
    groups: Mapping[str, Numbers], after: tuple[str, int] | None, limit: int
) -> tuple[list[int], str | None]:
    """The cursor names a place and not an offset, so writes between pages repeat or skip nothing."""
    rows: list[tuple[str, int]] = []
    for name, nos in groups.items():
        if after is not None and _order(name) <= _order(after[0]):
            if name != after[0]:
                continue
            nos = nos[nos < after[1]]
        rows += ((name, no) for no in np.sort(nos)[::-1][: limit + 1 - len(rows)].tolist())
        if len(rows) > limit:
            return [no for _, no in rows[:limit]], base64.urlsafe_b64encode(
                json.dumps(rows[limit - 1]).encode()
            ).decode()
    return [no for _, no in rows], None


def read_cursor(cursor: object) -> tuple[str, int]:
    try:
        name, no = json.loads(
            base64.b64decode(validation.string(cursor, "cursor", 4_000), b"-_", validate=True)
        )
        if isinstance(name, str) and type(no) is int and 0 < no < 2**63:
            return name, no
    except (ValueError, TypeError, RecursionError):
        pass
    raise InvalidInput("cursor is not one that browse() returned.")
