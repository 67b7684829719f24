"""The orders in which a person's matches can be listed, and a page's place in one."""

import base64
import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import validation
from memory_manager.domain.errors import InvalidInput
from memory_manager.domain.types import Sort
from memory_manager.search.words import fold
from memory_manager.service.runtime.core import Step
from memory_manager.storage import records, trail

Numbers = NDArray[np.int64]


class Place(NamedTuple):
    """A cursor names a place and not an offset, so writes between pages repeat or skip nothing."""

    rank: str | int
    """The row's category, or whatever else it is sorted by."""
    no: int


def category_order(category: str) -> tuple[str, str]:
    return fold(category), category.lower()


def by_category(groups: Mapping[str, Numbers], after: Place | None, limit: int) -> list[Place]:
    """`groups` are in order."""
    if after is not None and not isinstance(after.rank, str):
        raise _foreign_cursor()
    rows: list[Place] = []
    for name, nos in groups.items():
        if after is not None and category_order(name) <= (reached := category_order(str(after.rank))):
            nos = nos[nos < after.no] if category_order(name) == reached else nos[:0]
        rows += (Place(name, no) for no in np.sort(nos)[::-1][: limit - len(rows)].tolist())
        if len(rows) == limit:
            break
    return rows


def by_rank(step: Step, sort: Sort, nos: Numbers, after: Place | None, limit: int) -> list[Place]:
    """Highest first, and newest first among equals."""
    known: Mapping[int, int] = {}
    if sort == "most_used":
        known = records.use_counts(step.tx, step.partitions)
    elif sort == "last_used":
        known = trail.last_uses(step.tx, step.viewer)
    ranks = np.fromiter((known.get(no, 0) for no in nos.tolist()), np.int64, len(nos))
    if after is not None:
        if not isinstance(after.rank, int):
            raise _foreign_cursor()
        later = (ranks < after.rank) | ((ranks == after.rank) & (nos < after.no))
        nos, ranks = nos[later], ranks[later]
    order = np.lexsort((nos, ranks))[::-1][:limit]
    return list(map(Place, ranks[order].tolist(), nos[order].tolist()))


def write_cursor(place: Place) -> str:
    return base64.urlsafe_b64encode(json.dumps(place).encode()).decode()


def read_cursor(cursor: object) -> Place:
    try:
        rank, no = json.loads(
            base64.b64decode(validation.string(cursor, "cursor", 4_000), b"-_", validate=True)
        )
        ranked = isinstance(rank, str) or (type(rank) is int and 0 <= rank < 2**63)
        if ranked and type(no) is int and 0 < no < 2**63:
            return Place(rank, no)
    except (ValueError, TypeError, RecursionError):
        pass
    raise _foreign_cursor()


def _foreign_cursor() -> InvalidInput:
    return InvalidInput("cursor is not one that browse() returned for this sort.")
