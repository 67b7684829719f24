"""What goes into the network and what comes out, which training and reading must agree on."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from memory_manager.search.model_files import Source

BASE = Source(
    repository="cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    sha_256={
        "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    },
)
GRAPH = Path(__file__).with_name("network.onnx")
"""It holds what was trained here, and names the base model's matrices without holding them."""
EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"
MOST_TOKENS = 128

OfTheWhole = Literal["outdates", "news", "private", "invented", "untrue", "undoes", "announces"]
OfAWord = Literal["tells", "value"]

Span = tuple[int, int]

_START, _END = 1, 2
_MOST_OF_A_FACT = 48
_MOST_OF_A_WORD = 8
_WORD = re.compile(r"\S+")
_EDGES = """.,;:!?…"“”'‘’()[]*"""


class Word(NamedTuple):
    side: int
    """0 in the message, and 1 in the fact."""
    span: Span
    """Without the punctuation round it."""
    tokens: range


class Input(NamedTuple):
    ids: list[int]
    words: list[Word]


def laid_out(ids_of: Callable[[str], Sequence[int]], message: str, known: str | None = None) -> Input:
    """`ids_of` tokenizes one word. Words that do not fit are left out."""
    ids, words = [_START], []
    sides = [(message, MOST_TOKENS - _MOST_OF_A_FACT)] + [(known, MOST_TOKENS)] * (known is not None)
    for side, (text, room) in enumerate(sides):
        for found in _WORD.finditer(text or ""):
            more = [id_ for id_ in ids_of(found[0][:100]) if id_ > _END][:_MOST_OF_A_WORD]
            if len(ids) + len(more) >= (MOST_TOKENS if known is None else room):
                break
            if core := found[0].strip(_EDGES) if more else "":
                start = found.start() + found[0].index(core)
                words.append(Word(side, (start, start + len(core)), range(len(ids), len(ids) + len(more))))
            ids += more
        ids.append(_END)
    return Input(ids, words)


def is_borrowed(name: str, dimensions: int) -> bool:
    """Whether the graph takes this tensor from the base model."""
    return dimensions == 2 and name.startswith(("deberta.encoder.", "pooler."))
