"""Embedding the quotes that have no vector from the store's embedder."""

from collections.abc import Sequence

from memory_manager.service.conversations.quotes.index import embedded_as
from memory_manager.service.runtime.core import Core
from memory_manager.storage import quotes
from memory_manager.storage.transaction import batches

_TOGETHER = 64


def embed(core: Core, nos: Sequence[int]) -> None:
    """A failing embedder ends it."""
    tag = core.embedding.tag
    for some in batches(nos, _TOGETHER):
        with core.database.reading() as tx:
            waiting = [item for item in quotes.stored(tx, some, tag) if item.quote.text]
        vectors = core.embedding.vectors([embedded_as(quote.text, before) for quote, before, _ in waiting])
        if vectors is None:
            return
        with core.database.writing(alone=True) as tx:
            # Either text may have been erased meanwhile.
            unchanged = set(quotes.stored(tx, some, tag))
            for item, vector in zip(waiting, vectors, strict=True):
                if item in unchanged:
                    quotes.change(tx, [item.quote], embedder=tag, vector=vector.tobytes())


def embed_all(core: Core) -> None:
    with core.database.reading() as tx:
        waiting = quotes.unembedded_numbers(tx, core.embedding.tag) if core.embedding.matches else []
    embed(core, waiting)
