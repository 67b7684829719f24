"""Finding the quotes that say what a fact said, although nothing ties them to it."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from memory_manager.domain.quotes import Silence
from memory_manager.search.embedders import HashedEmbedder
from memory_manager.search.ranking import rank
from memory_manager.search.words import keywords
from memory_manager.service.conversations.quotes.index import QuoteIndex
from memory_manager.service.conversations.quotes.likeness import Gist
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
        self._texts: dict[int, str] = {}
        self.by_meaning = True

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
                views, gist.text, vector, now=self._step.now, k=size, min_score=_WORTH_READING, exclude=seen
            )
            unread = quotes.by_numbers(self._step.tx, [no for no, _ in near if no not in self._texts])
            self._texts.update((no, quote.text) for no, quote in unread.items())
            passages = {no: gist.passages(self._texts[no]) for no, _ in near if no in self._texts}
            self._embed([gist.text, *(passage for some in passages.values() for passage in some)])
            found = [no for no, some in passages.items() if any(self._means(gist, each) for each in some)]
            yield from found
            if not found or len(near) < size:
                return
            seen += (no for no, _ in near)
            size *= 2

    def _means(self, gist: Gist, passage: str) -> bool:
        return gist.is_meant_by(passage, float(np.vecdot(self._vectors[gist.text], self._vectors[passage])))

    def _embed(self, texts: Sequence[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if not new:
            return
        vectors = self._step.core.embedding.vectors(new) if self.by_meaning else HashedEmbedder().embed(new)
        if vectors is None:
            self.by_meaning, self._vectors = False, {}
            self._embed(texts)
        else:
            self._vectors.update(zip(new, vectors, strict=True))
