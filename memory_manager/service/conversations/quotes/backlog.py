"""Embedding the quotes that have no vector from the store's embedder."""

from collections.abc import Mapping, Sequence
from functools import partial

from memory_manager.service.conversations.quotes.index import embedded_as
from memory_manager.service.runtime.core import Core
from memory_manager.storage import locks, quotes
from memory_manager.storage.quotes import Stored
from memory_manager.storage.transaction import Transaction, batches

_TOGETHER = 64


def embed(core: Core, nos: Sequence[int]) -> None:
    """An embedder that is down ends it."""
    tag, aside = core.embedding.tag, core.embedding.refused_quotes.at(core.now())
    for some in batches([no for no in nos if no not in aside], _TOGETHER):
        with core.database.reading() as tx:
            waiting = [item for item in quotes.stored(tx, some, tag) if item.quote.text]
        vectors = core.embedding.each([embedded_as(quote.text, before) for quote, before, _ in waiting])
        if vectors is None:
            return
        ready = {item: row.tobytes() for item, row in zip(waiting, vectors, strict=True) if row is not None}
        core.embedding.refused_quotes.add(
            [item.quote.no for item in waiting if item not in ready], core.now()
        )
        core.database.write_apart(
            ready, lambda item: locks.person(item.quote.person), partial(_save, tag, ready)
        )


def _save(tag: str, vectors: Mapping[Stored, bytes], tx: Transaction, some: Sequence[Stored]) -> None:
    # Either text may have been erased meanwhile.
    for item in quotes.stored(tx, [item.quote.no for item in some], tag):
        if item in vectors:
            quotes.change(tx, [item.quote], embedder=tag, vector=vectors[item])


def embed_all(core: Core) -> None:
    with core.database.reading() as tx:
        waiting = quotes.unembedded_numbers(tx, core.embedding.tag) if core.embedding.matches else []
    embed(core, waiting)
