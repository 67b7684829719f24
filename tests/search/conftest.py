import pytest

from memory_manager.search.embedders import HashedEmbedder
from memory_manager.search.index import Entries, PartitionIndex, View
from memory_manager.search.ranking import rank

NOW = 1_000_000


class Shelf:
    """A partition that is filled with plain texts and answers with them."""

    def __init__(self, embedder, numbers):
        self.embedder, self.index = embedder, PartitionIndex(embedder.dim)
        self.texts, self._numbers = {}, numbers

    def put(self, *texts, no=None, embedded=True, extra="", facet="any", until=2**62, half_life=0, touched=0):
        nos = [no or next(self._numbers) for _ in texts]
        vectors = [vector.tobytes() if embedded else None for vector in self.embedder.embed(texts)]
        extras, *alike = ([value] * len(nos) for value in (extra, facet, until, half_life, touched))
        self.index.upsert(Entries(nos, texts, extras, vectors, *alike, extras))
        self.texts.update(zip(nos, texts, strict=True))
        return nos

    def views(self, allows=lambda facet: True):
        return [View(self.index, allows)]

    def rank(self, query, *, views=None, by_meaning=True, k=10, min_score=0, **options):
        vector = self.embedder.embed([query])[0] if by_meaning else None
        return rank(views or self.views(), query, vector, now=NOW, k=k, min_score=min_score, **options)

    def recall(self, query, **options):
        return [self.texts[no] for no, _ in self.rank(query, **options)]


@pytest.fixture
def now():
    return NOW


@pytest.fixture
def new_shelf():
    numbers = iter(range(1, 10**9))
    return lambda embedder=None: Shelf(embedder or HashedEmbedder(), numbers)


@pytest.fixture
def shelf(new_shelf):
    return new_shelf()
