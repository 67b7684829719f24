"""The part of a long text that bears on a question."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from memory_manager.search.highlights import Span
from memory_manager.search.words import keywords

_GAP = " … "
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_PIECES_THAT_FIT = 3


def excerpt(text: str, query: str, room: int) -> str:
    """At most `room` characters: the sentences with the query's rarest words, then those around them.

    An ellipsis marks each cut. With none of the query's words in it, this is the text's beginning.
    """
    if len(text) <= room:
        return text
    spans = list(_pieces(text, max(room // _PIECES_THAT_FIT, 1)))
    chosen, left = [], room - len(_GAP)
    for at in _by_bearing([text[start:end] for start, end in spans], query):
        # With the space on either side, which may be any length.
        end = spans[at + 1][0] if at + 1 < len(spans) else spans[at][1]
        left -= end - spans[at][0] + len(_GAP)
        if left < 0:
            break
        chosen.append(at)
    runs: list[Span] = []
    for at in sorted(chosen):
        runs.append((runs.pop()[0] if at - 1 in chosen else spans[at][0], spans[at][1]))
    parts = [text[start:end] for start, end in runs]
    return _GAP.join([""] * (0 not in chosen) + parts + [""] * (len(spans) - 1 not in chosen)).strip()


def _pieces(text: str, longest: int) -> Iterator[Span]:
    """Sentences, of which a long one is cut between words."""
    for sentence in _SENTENCE.finditer(text):
        start, end = sentence.span()
        while end - start > longest:
            space = text.rfind(" ", start + 1, start + longest + 1)
            yield start, space if space > 0 else start + longest
            start = space + 1 if space > 0 else start + longest
        yield start, end


def _by_bearing(pieces: list[str], query: str) -> list[int]:
    """First the fewest that hold all of the query's words, then the others by their words and nearness."""
    wanted = set(keywords(query))
    held = [wanted.intersection(keywords(piece)) for piece in pieces]
    counts = Counter(word for words in held for word in words)
    weight = {word: math.log(1 + len(pieces) / count) for word, count in counts.items()}
    covering: list[int] = []
    missing = set(weight)
    while missing and len(covering) <= _PIECES_THAT_FIT:
        gains = [math.fsum(weight[word] for word in words & missing) for words in held]
        covering.append(gains.index(max(gains)))
        missing -= held[covering[-1]]

    def worth(at: int) -> tuple[float, int]:
        distance = min(abs(at - other) for other in covering or [0])
        return math.fsum(weight[word] for word in held[at]) + max(weight.values(), default=1) / (
            distance + 1
        ), -at

    return [*covering, *sorted(set(range(len(pieces))) - set(covering), key=worth, reverse=True)]
