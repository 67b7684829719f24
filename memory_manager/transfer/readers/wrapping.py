"""Which line breaks in a paragraph only wrap it.

To Markdown, a plain list with a memory on each line is one paragraph too, so the wording has to decide.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len

_CLOSED = re.compile(r"""[.!?:。！？：؟।…][)\]"'’”»」*_`]*$""")
_CANNOT_END = re.compile(
    r"(?:(?<![\w-])(?:the|an?|and|or|but|nor|than|because|if|unless|whose|its|their|my|your|our|every|very"
    r"|und|oder|der|das|eine[mnrs]?|les|une|el|los|las|una)|[(、，])$"
)
_SELDOM_ENDS = re.compile(
    r"(?:(?<![\w-])(?:to|of|in|on|at|by|for|from|with|without|about|into|as|that|which|who|when|is|are|was|were"
    r"|be|has|have|not|never|no|must|should|cannot|can|will|may|only|always|his|her|\w+n['’]t)|[,;–—])$"
)
DENIAL = re.compile(
    r"\b(?:not|never|no|avoids?|cannot|\w+n['’]t|nie|nicht|keine?|jamais|nunca)\b", re.IGNORECASE
)
_LABELLED = re.compile(r"\*\*[^*]{1,60}(?::\*\*|\*\*:)|[^\W\da-z][\w/'’-]*(?: [\w/'’-]+){0,2}(?:: |：)")
# In the middle of a sentence, these would have no capital.
_OPENER = re.compile(
    r"(?:The|An?|This|These|It|He|She|They|We|You|My|Our|His|Her|Their|User|Is|Was|Has|Does|Do|Never|Always"
    r"|Use|(?:Like|Dislike|Love|Hate|Prefer|Work|Live|Use|Want|Need|Own|Speak|Enjoy|Keep|Take|Play|Run)s)\b"
)
_SMALL_WORD = re.compile(r"""[(`"'“*]*([^\W\d_]+)""")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_NARROWEST_MARGIN = 60
_SHORTEST_DENIAL = 36
_USUAL_MARGIN = 72
_WIDEST_MARGIN = 130
_RAGGED = 8


def is_closed(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(_CLOSED.search(text[-10:]))


def is_unfinished(text: str) -> bool:
    """Whether it ends in a word that needs more, such as "to"."""
    return bool(_CANNOT_END.search(text[-20:]) or _SELDOM_ENDS.search(text[-20:]))


def wraps(lines: Sequence[str]) -> list[bool]:
    """For each line but the first, whether it carries on from the one above."""
    if len(lines) < 2:
        return []
    margin = min(max(map(_width, lines)), _USUAL_MARGIN)
    pairs = list(pairwise(lines))
    full = [_is_full(above, line, margin) and not _LABELLED.match(line) for above, line in pairs]
    carried = [False] * len(pairs)
    for first, last in _sentences(lines):
        carried[first:last] = _within_sentence(lines[first : last + 1], full[first:last])
    # In a paragraph that is mostly wrapped, a sentence can also end at the margin by chance.
    if sum(carried) * 2 >= len(pairs):
        return [c or (f and is_closed(line)) for c, f, line in zip(carried, full, lines, strict=False)]
    return carried


def joined(lines: Sequence[str]) -> str:
    """Chinese and Japanese are wrapped where there was no space."""
    rest = (b if _UNSPACED.match(a[-1:]) and _UNSPACED.match(b) else f" {b}" for a, b in pairwise(lines))
    return "".join((lines[0], *rest)).strip()


def _sentences(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The first and last of each run of lines that could be one sentence."""
    first = 0
    for at, line in enumerate(lines):
        if at + 1 == len(lines) or is_closed(line):
            yield first, at
            first = at + 1


def _within_sentence(lines: Sequence[str], full: Sequence[bool]) -> list[bool]:
    sure, likely = [], []
    # Someone who writes no capitals shows nothing by leaving one out.
    capitals = not _starts_small(lines[0])
    for (above, line), at_margin in zip(pairwise(lines), full, strict=True):
        small, hangs = _starts_small(line), is_unfinished(above)
        repeats = not small and line.split()[:1] == above.split()[:1]
        anew = repeats or bool(_OPENER.match(line) or _LABELLED.match(line))
        # Cut off from its "not", the rest would say the opposite, so less is enough.
        denied = capitals and not anew and bool(DENIAL.search(above[-_WIDEST_MARGIN:]))
        long = len(above) >= _SHORTEST_DENIAL
        sure.append(
            bool(_CANNOT_END.search(above[-20:]) and not _LABELLED.match(line))
            or (denied and (hangs or (long and (small or is_closed(line)))))
            or (hangs and not anew and (at_margin or (small and (capitals or above[-1] not in ",;"))))
            or (small and (at_margin or len(above) > _WIDEST_MARGIN) and (capitals or is_closed(lines[-1])))
        )
        likely.append(sure[-1] or (not anew and (hangs or at_margin or (small and capitals))))
    return likely if is_closed(lines[-1]) and all(likely) else sure


def _starts_small(line: str) -> bool:
    word = _SMALL_WORD.match(line)
    return bool(word and word[1].islower())


def _width(line: str) -> int:
    return len(line) if line.isascii() else cell_len(line[: _WIDEST_MARGIN + 1])


def _is_full(above: str, line: str, margin: int) -> bool:
    """Whether the next word would not have fitted."""
    word = 2 if _UNSPACED.match(line) else len(line.partition(" ")[0]) + 1
    width = _width(above)
    return width <= _WIDEST_MARGIN and width + word >= max(margin - _RAGGED, _NARROWEST_MARGIN)
