"""What a recall or a person's search is narrowed to."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from memory_manager.domain import metadata, validation
from memory_manager.domain.moments import Period
from memory_manager.domain.types import Audience, Scope
from memory_manager.search.index import View
from memory_manager.service.retrieval.orders import Numbers
from memory_manager.service.runtime.core import Step
from memory_manager.storage import records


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
    where: Mapping[str, Any]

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
    where: object = None,
) -> Filter:
    """From the arguments of `browse` or `recall`."""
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
        where=metadata.read(metadata.checked(where, "where")),
    )


EVERYTHING = filter_of()


def joined(parts: Iterable[Numbers]) -> Numbers:
    return np.concatenate([np.empty(0, np.int64), *parts])


def left_out(step: Step, views: Sequence[View], wanted: Filter) -> Numbers:
    """The rows that fail a filter on something which is no part of a facet."""
    parts = [np.array(step.outside(wanted.period), np.int64)]
    if wanted.source is not None:
        parts += (view.index.not_from(wanted.source) for view in views)
    if wanted.used is not None:
        used = np.fromiter(records.use_counts(step.tx, step.partitions), np.int64)
        parts.append(_all_but(views, used) if wanted.used else used)
    if wanted.where:
        held = records.with_metadata(step.tx, step.partitions, step.viewer.user, wanted.where)
        parts.append(_all_but(views, np.array(held, np.int64)))
    return joined(parts)


def in_other_categories(views: Sequence[View], wanted: Filter, now: int) -> Numbers:
    def is_other(facet: Any) -> bool:
        return not wanted.keeps(facet.category)

    return joined(index.nos[: index.size][index.visible(is_other, now)] for index, _ in views)


def _all_but(views: Sequence[View], kept: Numbers) -> Numbers:
    everything = joined(view.index.nos[: view.index.size] for view in views)
    return everything[~np.isin(everything, kept)]
