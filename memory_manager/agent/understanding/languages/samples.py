"""The labelled examples in other languages, and a text's runs of characters, which need no word breaks."""

import functools
from pathlib import Path
from typing import NamedTuple

from memory_manager.agent.understanding.languages.grammar import grammar_of

FILE = Path(__file__).with_name("examples.tsv")


class Sample(NamedTuple):
    language: str
    kind: str
    text: str

    @property
    def bare(self) -> str:
        """Without its courtesies, which go with any kind."""
        return grammar_of(self.language).bare(self.text) or self.text


@functools.cache
def samples() -> list[Sample]:
    return [Sample(*line.split("\t")) for line in FILE.read_text(encoding="utf-8").splitlines()[1:]]


def runs(text: str, *lengths: int) -> list[str]:
    padded = f" {text} "
    return [padded[start : start + length] for length in lengths for start in range(len(padded) - length + 1)]
