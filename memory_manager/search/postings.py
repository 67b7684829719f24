"""An inverted index from words to the slots that hold them."""

from array import array
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import islice
from sys import getsizeof

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.words import fold, split_words, stems

# Measured with tracemalloc: a word's string, array, stem and dictionary entries; a text's list entries.
_BYTES_PER_WORD = 400
_BYTES_PER_TEXT = 16
_RESORT_FROM = 256


class Postings:
    """Texts by slot, found by stem or by prefix.

    Texts are split at the first search after they arrive, so a field that nobody searches costs little.
    """

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._waiting: dict[int, None] = {}
        self._slots: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
        self._spellings: dict[str, list[str]] = {}
        self._alphabetical: list[str] | None = None
        self._text_bytes = 0

    @property
    def nbytes(self) -> int:
        # A four-byte posting for each word comes to less than the text's own size.
        texts = self._text_bytes * 3 // 2 + len(self._texts) * _BYTES_PER_TEXT
        return texts + len(self._slots) * _BYTES_PER_WORD + getsizeof(self._waiting)

    @property
    def texts(self) -> list[str]:
        """The folded text of each slot."""
        return self._texts

    def append(self, texts: Iterable[str]) -> None:
        folded = list(map(fold, texts))
        self._waiting.update(dict.fromkeys(range(len(self._texts), len(self._texts) + len(folded))))
        self._texts += folded
        self._text_bytes += sum(map(str.__sizeof__, folded))

    def replace(self, slot: int, text: str) -> None:
        """Change a slot's text. A word that no other slot holds leaves the index."""
        old, new = self._texts[slot], fold(text)
        if old == new:
            return
        if slot not in self._waiting:
            for word in set(split_words(old, every_character=True)):
                slots = self._slots[word]
                del slots[bisect_left(slots, slot)]
                if not slots:
                    self._forget(word)
        self._texts[slot] = new
        self._waiting[slot] = None
        self._text_bytes += new.__sizeof__() - old.__sizeof__()

    def with_stem(self, stem: str) -> NDArray[np.intp]:
        """The slots that hold any form of a word, each once."""
        self._catch_up()
        spellings = self._spellings.get(stem, ())
        slots = self._holding(spellings)
        if len(spellings) < 2:
            return slots
        held = np.zeros(len(self._texts), np.bool_)
        held[slots] = True
        return held.nonzero()[0]

    def with_prefix(self, prefix: str) -> NDArray[np.intp]:
        """The slots that hold a word with this beginning, perhaps repeated."""
        self._catch_up()
        if self._alphabetical is None:
            self._alphabetical = sorted(self._slots)
        words = self._alphabetical
        return self._holding(words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")])

    def _holding(self, words: Iterable[str]) -> NDArray[np.intp]:
        return np.frombuffer(b"".join(map(self._slots.__getitem__, words)), np.intc).astype(np.intp)

    def _catch_up(self) -> None:
        if not self._waiting:
            return
        postings, texts, known = self._slots, self._texts, len(self._slots)
        waiting = sorted(self._waiting)
        # New slots, at the end, keep every list in order by appending; reused ones must be inserted.
        at_end = waiting[0] + len(waiting) == len(texts)
        add = array.append if at_end else insort
        for slot in waiting:
            for word in set(split_words(texts[slot], every_character=True)):
                add(postings[word], slot)
        self._waiting = {}
        self._learn(list(islice(reversed(postings), len(postings) - known)))

    def _learn(self, words: list[str]) -> None:
        for word, stem in zip(words, stems(words), strict=True):
            self._spellings.setdefault(stem, []).append(word)
        if len(words) >= _RESORT_FROM:
            self._alphabetical = None
        if self._alphabetical is not None:
            for word in words:
                insort(self._alphabetical, word)

    def _forget(self, word: str) -> None:
        del self._slots[word]
        [stem] = stems([word])
        self._spellings[stem].remove(word)
        if not self._spellings[stem]:
            del self._spellings[stem]
        if self._alphabetical is not None:
            del self._alphabetical[bisect_left(self._alphabetical, word)]
