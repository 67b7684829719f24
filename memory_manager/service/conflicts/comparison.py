"""Finding what a new or changed memory contradicts.

This runs after the write has committed, so that two facts written at the same instant still find each other
and a slow judge holds no lock. The write leaves a marker, which maintenance picks up after a crash.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from memory_manager.domain import access, memo
from memory_manager.domain.errors import StoreUnavailable
from memory_manager.domain.record import Record
from memory_manager.domain.wording import canonical, normalise
from memory_manager.search.conflicts import contradiction
from memory_manager.search.ranking import neighbours
from memory_manager.service.runtime.core import Core, Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.storage import conflicts, directory, keyed, ledger, locks, records, vectors
from memory_manager.storage.transaction import Transaction, batches

Pair = tuple[Record, Record]
Written = Mapping[int, tuple[Record, Vector | None]]

_log = logging.getLogger("memory_manager")

_NEIGHBOURS = 8
_AT_ONCE = 500
"""A larger write finds its conflicts in maintenance."""
_MARKERS_AT_ONCE = 64
_READERS_AT_ONCE = 25
"""A fact with more readers is compared with their own memories in maintenance."""


class _JudgeFailed(Exception):
    pass


def after_write(core: Core, nos: Sequence[int], written: Written | None = None) -> None:
    """The write stands whatever happens here. What comes as `written` is not read back."""
    if nos and len(nos) <= _AT_ONCE:
        try:
            compare(core, nos, _READERS_AT_ONCE, written)
        except StoreUnavailable as error:
            _log.warning("Looking for conflicts was left to maintenance. %s", error)


def compare(
    core: Core, nos: Sequence[int], most_readers: int | None = None, written: Written | None = None
) -> int:
    """Returns how many new pairs were found."""
    found = 0
    for some in batches(nos, 200):
        pairs: dict[Pair, str] = {}
        done = []
        with core.database.reading() as tx:
            now = core.now()
            for record, vector in [written[no] for no in some] if written else _stored(core, tx, some):
                readers = _readers(tx, record) if access.is_live(record, now) else []
                too_many = most_readers is not None and len(readers) > most_readers
                try:
                    others = _candidates(core, tx, now, record, vector, readers[:1] if too_many else readers)
                    with memo.keeping():
                        pairs.update(_disagreements(core, record, others))
                except _JudgeFailed as error:
                    _log.warning("The conflict judge raised %s. Maintenance will ask it again.", error)
                    continue
                if not too_many:
                    done.append(record)
        if most_readers is not None and not pairs and _markers_can_wait(core, done):
            core.indexes.compared.extend(record.no for record in done)
            continue
        found += _settle(core, pairs, done, briefly=most_readers is None)
    return found


def _settle(core: Core, pairs: Mapping[Pair, str], done: Sequence[Record], *, briefly: bool) -> int:
    """Save the pairs and clear the markers: in one transaction, unless the pairs are several people's."""
    unsaved = set(pairs)

    def clear_markers(tx: Transaction) -> None:
        unfinished = {record.no for pair in unsaved for record in pair}
        waiting, core.indexes.compared = core.indexes.compared, []
        versions = {record.no: record.version for record in done if record.no not in unfinished}
        conflicts.mark_checked(tx, dict.fromkeys(waiting, ledger.AS_ADDED) | versions)

    def save(tx: Transaction, some: Sequence[Pair]) -> int:
        added = _save(tx, {pair: pairs[pair] for pair in some})
        unsaved.difference_update(some)
        if not unsaved:
            clear_markers(tx)
        return added

    found = core.database.write_apart(
        pairs, lambda pair: locks.of(*pair), save, together=len(pairs), briefly=briefly
    )
    if unsaved or not pairs:
        with core.database.writing() as tx:
            clear_markers(tx)
    return found


def _stored(core: Core, tx: Transaction, nos: Sequence[int]) -> list[tuple[Record, Vector | None]]:
    data = vectors.get(tx, core.embedding.tag, nos)
    return [
        (record, np.frombuffer(data[no], np.float32) if no in data else None)
        for no, record in records.by_numbers(tx, nos).items()
    ]


def _markers_can_wait(core: Core, done: Sequence[Record]) -> bool:
    """A commit for each marker would double a write's disk time, so those of new facts go in batches.

    One that is left behind makes maintenance compare again: harmless, unless the judge is a costly one.
    """
    return (
        core.judge is contradiction
        and len(core.indexes.compared) + len(done) < _MARKERS_AT_ONCE
        and all(record.version == 1 for record in done)
    )


def _readers(tx: Transaction, record: Record) -> list[str]:
    """The owner first."""
    if record.audience == "me":
        return [record.owner]
    members = directory.members(tx, record.workspace)
    readers = [member.user for member in members if record.audience == "org" or record.team in member.teams]
    return sorted(readers, key=lambda user: user != record.owner)


def _candidates(
    core: Core, tx: Transaction, now: int, record: Record, vector: Vector | None, readers: Sequence[str]
) -> list[Record]:
    """Similar facts that some one person can read along with this one."""
    found: dict[int, Record] = {}
    searched: set[str] = set()
    if record.audience == "me":
        Step(core, tx, access.Viewer(record.owner, record.workspace), now).expect_a_search()
    for reader in readers:
        step = Step(core, tx, directory.viewer(tx, reader, record.workspace), now)
        unsearched = [key for key in step.partitions if key not in searched]
        searched.update(unsearched)
        with step.searching(lambda facet: access.can_meet(record, facet), unsearched) as views:
            near = neighbours(views, record.text, vector, now=now, k=_NEIGHBOURS + 1)
        others = list(
            records.by_numbers(tx, [no for no in near if no != record.no and no not in found]).values()
        )
        if record.key is not None:
            others += (r for r in records.with_key(tx, unsearched, record.key) if access.can_meet(record, r))
        found.update((r.no, r) for r in others if r.no != record.no and access.can_read(step.viewer, r, now))
    return list(found.values())


def _disagreements(
    core: Core, record: Record, others: Sequence[Record]
) -> Iterator[tuple[tuple[Record, Record], str]]:
    text = normalise(record.text)
    values = [other for other in others if record.key is not None and other.key == record.key]
    superseded, said = keyed.superseded([record, *values]), canonical(record.text) if values else ""
    for other in others:
        first, second = sorted((record, other))
        if record.key is not None and record.key == other.key:
            if second.no not in superseded and canonical(other.text) != said:
                yield (first, second), keyed.REASON
            continue
        if normalise(other.text) == text:
            continue
        try:
            verdict = core.judge(first.text, second.text)
        except Exception as error:
            raise _JudgeFailed(type(error).__name__) from None
        if verdict:
            yield (first, second), verdict.replace("\0", "") if isinstance(verdict, str) else "judge"


def _save(tx: Transaction, pairs: Mapping[Pair, str]) -> int:
    """A side that changed or moved meanwhile has its own comparison."""
    latest = records.by_numbers(tx, list({record.no for pair in pairs for record in pair}))
    unchanged = {
        (latest[first.no], latest[second.no]): reason
        for (first, second), reason in pairs.items()
        if all((r.text, r.partition) == (latest[r.no].text, latest[r.no].partition) for r in (first, second))
    }
    return conflicts.add(tx, unchanged)
