"""Which phrase of a memory to mark as the one that matched."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from memory_manager.search.words import (
    STOP_WORDS,
    beginnings,
    blank_punctuation,
    find_at_word_start,
    fold,
    folded_lengths,
    is_unspaced,
    split_words,
    stems,
)

Span = tuple[int, int]
_Mark = tuple[int, int, str]

_LONGEST_BRIDGE = 2


def matched_spans(texts: Sequence[str], query: str) -> list[Span | None]:
    """For each text, the one phrase to mark for a typed search or a question, as code-point offsets.

    It is the query itself where the text has it, and otherwise the run of words that shares most with it.
    """
    marker = _Marker(query)
    return [marker.span(text) for text in texts]


class _Marker:
    def __init__(self, query: str) -> None:
        typed = fold(query).split()
        self._phrase = " ".join(typed)
        self._typed = list(dict.fromkeys(typed))
        words = [word for word in dict.fromkeys(split_words(self._phrase)) if word not in STOP_WORDS]
        self._words = dict(zip(words, stems(words), strict=True))
        self._beginnings = [
            (f" {beginning}", word, stem)
            for word, stem in self._words.items()
            for beginning in beginnings(word, stem)
        ]
        # "100%", "#eng" and "9:30" are marked with their punctuation.
        self._punctuated = {
            word: stem
            for word in self._typed
            if not word.isalnum()
            for stem in [self._words.get(part) for part in split_words(word)[:1]]
            if stem
        }

    def span(self, text: str) -> Span | None:
        if not self._phrase:
            return None
        folded = fold(text)
        start = find_at_word_start(folded, self._phrase)
        span = (start, start + len(self._phrase)) if start >= 0 else self._best_run(folded)
        return span if span is None or text.isascii() else _in_original(text, span)

    def _best_run(self, folded: str) -> Span | None:
        """Runs are compared by how many different words they hold, then by those words' length."""
        spaced = blank_punctuation(folded)
        marks = self._marks(folded, spaced)
        if len(marks) < 2:
            return marks[0][:2] if marks else None
        best, best_size = None, (0, 0)
        run: dict[str, int] = {}
        run_start = run_end = 0
        for start, end, stem in sorted(marks):
            if not run or not _bridges(spaced, run_end, start):
                run, run_start = {}, start
            run[stem], run_end = end - start, max(run_end, end)
            if (size := (len(run), sum(run.values()))) > best_size:
                best, best_size = (run_start, run_end), size
        return best

    def _marks(self, folded: str, spaced: str) -> list[_Mark]:
        """Where the query's words are, in another form or as the start of a longer word."""
        marks = []
        padded = f" {spaced} "
        for beginning, word, stem in self._beginnings:
            start = padded.find(beginning)
            while start >= 0:
                found = padded[start + 1 : padded.find(" ", start + 1)]
                if found == word or (found not in STOP_WORDS and stems([found])[0] == stem):
                    marks.append((start, start + len(found), stem))
                elif found.startswith(word):
                    marks.append((start, start + len(word), stem))
                start = padded.find(beginning, start + 1)
        # In scripts without spaces, words start anywhere.
        marks += _literally(folded, self._punctuated if folded.isascii() else self._punctuated | self._words)
        if marks:
            return marks
        # Small words count only in a typed search that has no others.
        marks = _literally(folded, dict(zip(self._typed, self._typed, strict=True)))
        return marks if len(marks) == len(self._typed) else []


def _literally(folded: str, words: dict[str, str]) -> list[_Mark]:
    return [
        (start, start + len(word), stem)
        for word, stem in words.items()
        if word in folded and (start := find_at_word_start(folded, word)) >= 0
    ]


def _bridges(spaced: str, end: int, start: int) -> bool:
    """Whether only a small word or two lie between two marks."""
    between = spaced[end:start].split()
    if between and spaced[end] != " " and not is_unspaced(between[0]):
        del between[0]  # the untyped rest of a word
    return len(between) <= _LONGEST_BRIDGE and STOP_WORDS.issuperset(between)


def _in_original(text: str, span: Span) -> Span:
    ends = list(accumulate(folded_lengths(text)))
    first, last = bisect_right(ends, span[0]), bisect_left(ends, span[1])
    # Accents fold to nothing, and belong to the letter before them.
    return first, bisect_right(ends, ends[last])
