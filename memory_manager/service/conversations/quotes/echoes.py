"""Finding the quotes that say what a fact said, although nothing ties them to it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from memory_manager.domain.quotes import Silence
from memory_manager.search.calibration import AS_IT_IS, Scale
from memory_manager.search.embedders import HashedEmbedder
from memory_manager.search.ranking import rank
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes.index import QuoteIndex
from memory_manager.service.conversations.quotes.likeness import Gist, parts_of
from memory_manager.service.conversations.quotes.verdicts import Wording
from memory_manager.service.runtime.core import Step
from memory_manager.service.runtime.embedder import Vector
from memory_manager.storage import quotes

_AT_A_TIME = 12
_WORTH_READING = 0.12


def in_its_words(index: QuoteIndex, wording: Wording, among: Iterable[int] | None = None) -> list[int]:
    gist, nodes = index.watch.withdrawn[wording], index.web.nodes
    return [
        no
        for no in (index.holding(gist.words) if among is None else among)
        if gist.is_worded_in(index.words_of(no), afterwards=nodes[no].at > wording.until)
    ]


def with_its_typos(index: QuoteIndex, wording: Wording) -> set[int]:
    holders = {no for word in wording.misspelt for no in index.holding(frozenset([word]))}
    return {no for no in holders if not wording.misspelt.isdisjoint(keywords(index.words_of(no)))}


class Listener:
    """Compares meanings, sentence by sentence. While the embedder is down, it compares keywords."""

    def __init__(self, step: Step, index: QuoteIndex) -> None:
        self._step, self._index = step, index
        self._vectors: dict[str, Vector] = {}
        self._parts: dict[int, list[str]] = {}
        self.by_meaning = True

    @property
    def _scale(self) -> Scale:
        return self._step.core.embedding.scales.facts if self.by_meaning else AS_IT_IS

    def expect(self, gists: Iterable[Gist]) -> None:
        """Embeds many at once."""
        self._embed([gist.text for gist in gists])

    def in_other_words(self, gist: Gist, ignored: Collection[int]) -> Iterator[int]:
        """The nearest quotes are read until a whole batch holds no echo."""
        seen, size = list(ignored), _AT_A_TIME
        while True:
            self._embed([gist.text])
            vector = self._vectors[gist.text] if self.by_meaning else None
            views = [self._index.view(Silence.BARRED)]
            near = rank(
                views,
                gist.text,
                vector,
                now=self._step.now,
                k=size,
                min_score=_WORTH_READING,
                exclude=seen,
                scale=self._scale,
            )
            unread = quotes.by_numbers(self._step.tx, [no for no, _ in near if no not in self._parts])
            self._parts.update((no, parts_of(quote.text)) for no, quote in unread.items())
            found = self._meaning(gist, [no for no, _ in near])
            yield from found
            if not found or len(near) < size:
                return
            seen += (no for no, _ in near)
            size *= 2

    def _meaning(self, gist: Gist, nos: Sequence[int]) -> list[int]:
        passages = [(no, passage) for no in nos for passage in gist.passages(self._parts.get(no, []))]
        texts = [gist.text, *(passage for _, passage in passages)]
        self._embed(texts)
        vectors = np.array([self._vectors[text] for text in texts])
        found: dict[int, None] = {}
        for (no, passage), cosine in zip(passages, np.vecdot(vectors[1:], vectors[0]).tolist(), strict=True):
            if no not in found and gist.is_meant_by(passage, self._scale.of(cosine)):
                found[no] = None
        return list(found)

    def _embed(self, texts: Sequence[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if not new:
            return
        embedding = self._step.core.embedding
        if self.by_meaning:
            vectors = embedding.vectors(new) if embedding.calibrate() else None
        else:
            vectors = HashedEmbedder().embed(new)
        if vectors is None:
            self.by_meaning, self._vectors = False, {}
            self._embed(texts)
        else:
            self._vectors.update(zip(new, vectors, strict=True))
