"""An inverted index from words to the slots that hold them."""

from array import array
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.words import END_OF_TEXT, fold, fold_all, split_texts, split_words, stems

# Measured with tracemalloc: a word's string, array and entries; a stem's strings and entry; a text's entries.
_BYTES_PER_WORD = 250
_BYTES_PER_STEM = 150
_BYTES_PER_TEXT = 16
_MANY = 512


class Postings:
    """Texts by slot, found by stem or by prefix.

    Texts are split at the first search after they arrive, so a field that nobody searches costs little.
    """

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._posted = 0
        self._replaced: set[int] = set()
        self._slots: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
        # By stem, with spaces between: unlike tuples, strings give the garbage collector nothing to walk.
        # A number is its own stem, so it has no entry.
        self._spellings: dict[str, str] = {}
        self._alphabetical: list[str] | None = None
        self._text_bytes = 0

    @property
    def nbytes(self) -> int:
        # A four-byte posting for each word comes to less than the text's own size.
        texts = self._text_bytes * 3 // 2 + len(self._texts) * _BYTES_PER_TEXT
        return texts + len(self._slots) * _BYTES_PER_WORD + len(self._spellings) * _BYTES_PER_STEM

    @property
    def texts(self) -> list[str]:
        """The folded text of each slot."""
        return self._texts

    def append(self, texts: Sequence[str]) -> None:
        folded = fold_all(texts)
        self._texts += folded
        self._text_bytes += sum(map(str.__sizeof__, folded))

    def replace(self, slot: int, text: str) -> None:
        """Change a slot's text. A word that no other slot holds leaves the index."""
        old, new = self._texts[slot], fold(text)
        if old == new:
            return
        if slot < self._posted and slot not in self._replaced:
            self._replaced.add(slot)
            for word in set(split_words(old, every_character=True)):
                slots = self._slots[word]
                del slots[bisect_left(slots, slot)]
                if not slots:
                    self._forget(word)
        self._texts[slot] = new
        self._text_bytes += new.__sizeof__() - old.__sizeof__()

    def with_stems(self, wanted: Iterable[str]) -> list[NDArray[np.intp]]:
        """For each stem, the slots that hold any form of it, each once."""
        self._catch_up()
        return [self._holding_once(self._forms_of(stem)) for stem in wanted]

    def _forms_of(self, stem: str) -> list[str]:
        itself = [stem] if stem.isdecimal() and stem in self._slots else []
        return itself + self._spellings.get(stem, "").split()

    def with_prefix(self, prefix: str) -> NDArray[np.intp]:
        """The slots that hold a word with this beginning, perhaps repeated."""
        self._catch_up()
        if self._alphabetical is None:
            self._alphabetical = sorted(self._slots)
        words = self._alphabetical
        return self._holding(words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")])

    def _holding(self, words: Iterable[str]) -> NDArray[np.intp]:
        return np.frombuffer(b"".join(map(self._slots.__getitem__, words)), np.intc).astype(np.intp)

    def _holding_once(self, words: Sequence[str]) -> NDArray[np.intp]:
        if len(words) < 2:
            return np.array(self._slots[words[0]] if words else (), np.intp)
        held = np.zeros(len(self._texts), np.bool_)
        held[self._holding(words)] = True
        return held.nonzero()[0]

    def _catch_up(self) -> None:
        known, new = len(self._slots), range(self._posted, len(self._texts))
        if not new and not self._replaced:
            return
        if len(new) >= _MANY:
            self._post_all_from(new.start)
            new = range(0)
        for slot in (*self._replaced, *new):
            for word in set(split_words(self._texts[slot], every_character=True)):
                insort(self._slots[word], slot)
        self._posted, self._replaced = len(self._texts), set()
        self._learn(list(islice(reversed(self._slots), len(self._slots) - known)))

    def _post_all_from(self, first: int) -> None:
        """Number every word and let NumPy sort the pairs of word and slot: half the time of a loop."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        pairs = []
        for start in range(first, len(self._texts), _MANY):
            words = split_texts(self._texts[start : start + _MANY])
            numbered = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
            ends = numbered == numbers[END_OF_TEXT]
            pairs.append((numbered << 32 | start + ends.cumsum())[~ends])
        ordered = np.concatenate(pairs)
        del pairs
        ordered.sort()
        ordered = ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]
        edges = ordered.searchsorted(np.arange(len(numbers) + 1) << 32).tolist()
        slots = ordered.astype(np.intc)
        for word, (start, end) in zip(numbers, pairwise(edges), strict=True):
            if start < end:
                self._slots[word].frombytes(slots[start:end].tobytes())

    def _learn(self, words: list[str]) -> None:
        spelt = [word for word in words if not word.isdecimal()]
        for word, stem in zip(spelt, stems(spelt), strict=True):
            self._spellings[stem] = f"{self._spellings[stem]} {word}" if stem in self._spellings else word
        if len(words) >= _MANY:
            self._alphabetical = None
        if self._alphabetical is not None:
            for word in words:
                insort(self._alphabetical, word)

    def _forget(self, word: str) -> None:
        del self._slots[word]
        if not word.isdecimal():
            [stem] = stems([word])
            self._spellings[stem] = " ".join(one for one in self._spellings[stem].split() if one != word)
            if not self._spellings[stem]:
                del self._spellings[stem]
        if self._alphabetical is not None:
            del self._alphabetical[bisect_left(self._alphabetical, word)]
