"""Which phrase of a memory to mark as the one that matched."""

from collections.abc import Sequence
from itertools import accumulate

from memory_manager.search.words import (
    STOP_WORDS,
    blank_punctuation,
    find_at_word_start,
    fold,
    is_unspaced,
    split_words,
    stems,
)

Span = tuple[int, int]

_LONGEST_BRIDGE = 2


def matched_spans(texts: Sequence[str], query: str) -> list[Span | None]:
    """For each text, the one phrase to mark for a typed search or a question, as code-point offsets.

    It is the query itself where the text has it, and otherwise the run of words that shares most with it.
    """
    marker = _Marker(query)
    return [marker.span(text) for text in texts]


class _Marker:
    def __init__(self, query: str) -> None:
        self._typed = list(dict.fromkeys(fold(query).split()))
        self._phrase = " ".join(fold(query).split())
        telling = set(split_words(self._phrase)) - STOP_WORDS
        self._stems = set(stems(list(telling)))
        self._literals = [word for word in self._typed if not telling.isdisjoint(split_words(word))]

    def span(self, text: str) -> Span | None:
        if not self._typed:
            return None
        folded = fold(text)
        start = find_at_word_start(folded, self._phrase)
        span = (start, start + len(self._phrase)) if start >= 0 else self._best_run(folded)
        return span if span is None or text.isascii() else _in_original(text, span)

    def _best_run(self, folded: str) -> Span | None:
        """Runs are compared by how many different words they hold, then by those words' length."""
        spaced = blank_punctuation(folded)
        best, best_size = None, (0, 0)
        run: dict[str, int] = {}
        run_start = run_end = 0
        for start, end, word in sorted(self._marks(folded, spaced)):
            if not run or not _bridges(spaced, run_end, start):
                run, run_start = {}, start
            run[word], run_end = end - start, max(run_end, end)
            if (size := (len(run), sum(run.values()))) > best_size:
                best, best_size = (run_start, run_end), size
        return best

    def _marks(self, folded: str, spaced: str) -> list[tuple[int, int, str]]:
        """Where the query's words are. Small words count only in a typed search that has no others."""
        words = [word for word in split_words(spaced) if word not in STOP_WORDS]
        marks = []
        found = set()
        for word, stem in zip(words, stems(words), strict=True):
            if stem in self._stems and word not in found:
                found.add(word)
                marks += [(start, start + len(word), stem) for start in _whole_words(spaced, word)]
        for typed in self._literals:
            if typed not in found and typed in folded and (start := find_at_word_start(folded, typed)) >= 0:
                marks.append((start, start + len(typed), stems([typed])[0]))
        if marks:
            return marks
        starts = {typed: find_at_word_start(folded, typed) for typed in self._typed}
        return [] if -1 in starts.values() else [(at, at + len(typed), typed) for typed, at in starts.items()]


def _whole_words(spaced: str, word: str) -> list[int]:
    starts = []
    start = spaced.find(word)
    while start >= 0:
        around = spaced[start - 1 : start] + spaced[start + len(word) : start + len(word) + 1]
        if not around.strip() or is_unspaced(word) or all(map(is_unspaced, around.replace(" ", ""))):
            starts.append(start)
        start = spaced.find(word, start + 1)
    return starts


def _bridges(spaced: str, end: int, start: int) -> bool:
    """Whether only a small word or two lie between two marks."""
    between = spaced[end:start].split()
    if between and spaced[end] != " " and not is_unspaced(between[0]):
        del between[0]  # the untyped rest of a word
    return len(between) <= _LONGEST_BRIDGE and STOP_WORDS.issuperset(between)


def _in_original(text: str, span: Span) -> Span:
    ends = list(accumulate(len(fold(character)) for character in text))
    first = next(offset for offset, end in enumerate(ends) if end > span[0])
    last = next(offset for offset, end in enumerate(ends) if end >= span[1])
    # Accents fold to nothing, and belong to the letter before them.
    return first, last + ends[last:].count(ends[last])
