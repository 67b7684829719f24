"""Embedding the memories that were saved without a vector."""

from collections.abc import Sequence

from memory_manager.service.runtime.core import Core
from memory_manager.storage import ledger, meta, partitions, records, vectors
from memory_manager.storage.transaction import batches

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
        with core.database.writing(alone=True) as tx:
            latest = records.by_numbers(tx, some)
            unchanged = [
                (latest[record.no], vector.tobytes())
                for record, vector in zip(waiting, embedded, strict=True)
                if latest[record.no].text == record.text
            ]
            vectors.put_late(tx, core.embedding.tag, unchanged)
            if not moving:
                # Without a vector, they were compared only with facts that share their words.
                ledger.await_check(tx, [record for record, _ in unchanged])
        done += len(unchanged)
    return done


def embed_all(core: Core) -> int:
    with core.database.reading() as tx:
        core.embedding.read_recorded(tx)
        waiting = vectors.backlog(tx, core.embedding.tag) if core.embedding.matches else []
    return embed(core, waiting)


def reembed(core: Core) -> int:
    """If this is cut short, what is left is an ordinary backlog."""
    # Prove that the new embedder works before the old vectors go.
    core.embedding.require_vectors(["ready"])
    with core.database.writing(alone=True) as tx:
        if meta.get(tx, "embedder") != core.embedding.tag:
            meta.put(tx, "embedder", core.embedding.tag)
            vectors.drop_others(tx, core.embedding.tag)
            partitions.start_again(tx)
    with core.database.reading() as tx:
        core.embedding.read_recorded(tx)
        waiting = vectors.backlog(tx, core.embedding.tag)
    return embed(core, waiting, moving=True)
