"""Embedding the memories that were saved without a vector."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from memory_manager.domain import patience
from memory_manager.domain.record import Record
from memory_manager.service.runtime.core import Core
from memory_manager.storage import ledger, locks, meta, partitions, records, vectors
from memory_manager.storage.transaction import Transaction, batches

_TOGETHER = 256


def embed(core: Core, nos: Sequence[int], *, moving: bool = False) -> int:
    """Returns how many were embedded. An embedder that is down ends it, with an error only when `moving`."""
    vectors_of = core.embedding.require_each if moving else core.embedding.each
    done = 0
    aside = core.embedding.refused_memories.at(core.now())
    for some in batches([no for no in nos if no not in aside], _TOGETHER):
        with core.database.reading() as tx:
            waiting = [record for record in records.by_numbers(tx, some).values() if record.state == "live"]
        if not waiting:
            continue
        embedded = vectors_of([record.text for record in waiting])
        if embedded is None:
            break
        by_text = {r.text: row.tobytes() for r, row in zip(waiting, embedded, strict=True) if row is not None}
        core.embedding.refused_memories.add([r.no for r in waiting if r.text not in by_text], core.now())
        ready = [r for r in waiting if r.text in by_text]
        save = partial(_save, core.embedding.tag, by_text, moving)
        done += core.database.write_apart(ready, locks.of, save, together=_TOGETHER, briefly=not moving)
    return done


def _save(
    tag: str, by_text: Mapping[str, bytes], moving: bool, tx: Transaction, some: Sequence[Record]
) -> int:
    unchanged = [record for record in records.still_in_place(tx, some) if record.text in by_text]
    vectors.put_late(tx, tag, [(record, by_text[record.text]) for record in unchanged])
    if not moving:
        # Without a vector, they were compared only with facts that share their words.
        ledger.await_check(tx, unchanged)
    return len(unchanged)


def embed_all(core: Core) -> int:
    with core.database.reading() as tx:
        core.embedding.read_recorded(tx)
        waiting = vectors.backlog(tx, core.embedding.tag) if core.embedding.matches else []
    return embed(core, waiting)


def reembed(core: Core, progress: Callable[[int, int], object]) -> int:
    """If this is cut short, what is left is an ordinary backlog."""
    # Prove that the new embedder works before the old vectors go.
    with patience.within(math.inf):
        core.embedding.require_each([])
    core.embedding.refused_memories.clear()
    core.embedding.refused_quotes.clear()
    with core.database.reading() as tx:
        moved = meta.get(tx, "embedder") == core.embedding.tag
    if not moved:
        with core.database.writing(alone=True) as tx:
            meta.put(tx, "embedder", core.embedding.tag)
            vectors.drop_others(tx, core.embedding.tag)
            partitions.start_again(tx)
    with core.database.reading() as tx:
        core.embedding.read_recorded(tx)
        waiting = vectors.backlog(tx, core.embedding.tag)
    embedded = 0
    progress(0, len(waiting))
    for start in range(0, len(waiting), _TOGETHER):
        embedded += embed(core, waiting[start : start + _TOGETHER], moving=True)
        progress(min(start + _TOGETHER, len(waiting)), len(waiting))
    return embedded
