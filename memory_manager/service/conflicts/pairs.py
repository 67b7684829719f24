"""Showing a person the facts that disagree, and settling them."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import access
from memory_manager.domain.errors import NotFound
from memory_manager.domain.record import Record
from memory_manager.domain.types import Conflict, Request
from memory_manager.service.runtime import results
from memory_manager.service.runtime.core import Step
from memory_manager.service.sharing.requests import ask
from memory_manager.storage import conflicts, ledger, records
from memory_manager.storage.conflicts import Pair
from memory_manager.storage.trail import Annotated

_SHOWN = 20
_MOST_AT_ONCE = 512


def all_open(step: Step) -> list[Conflict]:
    return _present(step, conflicts.open_in(step.tx, step.viewer.user, step.partitions))


def dispute(step: Step, memory_id: str, other_id: str) -> None:
    """Put two memories side by side, because one may have replaced the other."""
    first, second = sorted((step.readable(memory_id), step.readable(other_id)))
    if first.no != second.no:
        conflicts.add(step.tx, {(first, second): "change"})


def open_for(step: Step, memory_ids: Sequence[str]) -> list[Conflict]:
    nos = [record.no for record in records.by_ids(step.tx, memory_ids)]
    return _present(step, conflicts.open_involving(step.tx, step.viewer.user, nos)[:_SHOWN]) if nos else []


def keep_this(step: Step, memory_id: str, other_id: str) -> Request | None:
    _, other = _open_pair(step, memory_id, other_id)
    if other.owner != step.viewer.user:
        return ask(step, "retract", other)
    ledger.change(step.tx, step.actor, "deleted", other, state="deleted")
    return None


def keep_both(step: Step, memory_id: str, other_id: str) -> None:
    pair, _ = _open_pair(step, memory_id, other_id)
    conflicts.keep_both(step.tx, step.viewer.user, pair)
    step.tell_panels()


def conflicts_touching(step: Step, matched: NDArray[np.int64]) -> list[Conflict]:
    """The first few open pairs with a side among these rows."""
    shown: list[Conflict] = []
    pairs = _pairs_touching(step, matched)
    while some := list(islice(pairs, _SHOWN - len(shown))):
        shown += _present(step, some)
    return shown


def disputed_among(step: Step, items: Sequence[Annotated]) -> set[int]:
    suspects = [item.record.no for item in items if item.may_be_disputed]
    return {side.no for pair in sides_involving(step, suspects) for side in pair}


def sides_involving(step: Step, nos: Sequence[int]) -> list[tuple[Record, Record]]:
    """The open pairs with a side among these rows, newest first, for someone who can read both sides."""
    pairs = conflicts.open_involving(step.tx, step.viewer.user, nos)
    sides = records.by_numbers(step.tx, list({no for pair in pairs for no in pair[:2]}))
    readable = {no: record for no, record in sides.items() if access.can_read(step.viewer, record, step.now)}
    return [(readable[a], readable[b]) for a, b, _ in pairs if a in readable and b in readable]


def _present(step: Step, pairs: Sequence[Pair]) -> list[Conflict]:
    memories = results.by_number(step, list({no for pair in pairs for no in pair[:2]}))
    return [
        Conflict(first=memories[first], second=memories[second], reason=reason)
        for first, second, reason in pairs
        if first in memories and second in memories
    ]


def _pairs_touching(step: Step, matched: NDArray[np.int64]) -> Iterator[Pair]:
    pairs = conflicts.open_in_if_few(step.tx, step.viewer.user, step.partitions) if len(matched) else []
    if pairs is not None:
        if pairs:
            sides = np.isin(np.array([pair[:2] for pair in pairs]), matched)
            yield from compress(pairs, sides.sum(axis=1))
        return
    # Among many pairs, those of the newest matches, so that a keystroke never reads them all.
    newest, seen, start, size = np.sort(matched)[::-1], set(), 0, 8
    while some := newest[start : start + size].tolist():
        for pair in conflicts.open_involving(step.tx, step.viewer.user, some):
            if pair not in seen:
                seen.add(pair)
                yield pair
        start, size = start + size, min(2 * size, _MOST_AT_ONCE)


def _open_pair(step: Step, memory_id: str, other_id: str) -> tuple[Pair, Record]:
    kept, other = step.readable(memory_id), step.readable(other_id)
    access.require_person(step.viewer, "settle a conflict")
    for pair in conflicts.open_involving(step.tx, step.viewer.user, [kept.no]):
        if {pair.first_no, pair.second_no} == {kept.no, other.no}:
            return pair, other
    raise NotFound("These two memories are not in conflict.")
