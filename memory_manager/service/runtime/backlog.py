"""Embedding the memories that were saved without a vector."""

from collections.abc import Mapping, Sequence
from functools import partial

from memory_manager.domain.record import Record
from memory_manager.service.runtime.core import Core
from memory_manager.storage import ledger, locks, meta, partitions, records, vectors
from memory_manager.storage.transaction import Transaction, batches

_TOGETHER = 256


def embed(core: Core, nos: Sequence[int], *, moving: bool = False) -> int:
    """Returns how many were embedded. A failing embedder ends it, with an error only when `moving`."""
    vectors_of = core.embedding.require_vectors if moving else core.embedding.vectors
    done = 0
    for some in batches(nos, _TOGETHER):
        with core.database.reading() as tx:
            waiting = [record for record in records.by_numbers(tx, some).values() if record.state == "live"]
        if not waiting:
            continue
        embedded = vectors_of([record.text for record in waiting])
        if embedded is None:
            break
        by_text = {record.text: vector.tobytes() for record, vector in zip(waiting, embedded, strict=True)}
        save = partial(_save, core.embedding.tag, by_text, moving)
        done += core.database.write_apart(waiting, locks.of, save, together=_TOGETHER, briefly=not moving)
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


def reembed(core: Core) -> int:
    """If this is cut short, what is left is an ordinary backlog."""
    # Prove that the new embedder works before the old vectors go.
    core.embedding.require_vectors(["ready"])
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
    return embed(core, waiting, moving=True)
