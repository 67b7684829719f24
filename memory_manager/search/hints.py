"""Moving a query towards what its answers look like.

A model that was trained on paraphrases puts "What is my job?" far from "I am a nurse". A kernel ridge fit
from example questions to their answers closes that gap, in every language that the model knows. A query
that resembles none of them hardly moves.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

_FILE = Path(__file__).with_name("topics.tsv")
_FALL_OFF = 3.0
_PENALTY = 0.2
_PULL = 1.5


class Hints(NamedTuple):
    questions: Vectors
    weights: Vectors
    fall_off: float

    @classmethod
    def fit(cls, embed_queries: Embed, embed: Embed) -> Self:
        lines = _FILE.read_text(encoding="utf-8").splitlines()[1:]
        asked, told = zip(*([cell.split("|") for cell in line.split("\t")] for line in lines), strict=True)
        questions = embed_queries([question for some in asked for question in some])
        answers = embed([answer for some in told for answer in some])
        means = np.array([some.mean(axis=0) for some in np.split(answers, np.cumsum([*map(len, told)])[:-1])])
        targets = np.repeat(means - means.mean(axis=0), [*map(len, asked)], axis=0)
        cosines = np.vecdot(questions[:, None], questions)
        fall_off = _FALL_OFF / max(1 - float(np.median(cosines)), 0.01)
        kernel = np.exp(fall_off * (cosines - 1)) + _PENALTY * np.eye(len(cosines))
        return cls(questions, (_PULL * np.linalg.solve(kernel, targets)).astype(np.float32), fall_off)

    def shift(self, queries: Vectors) -> Vectors:
        """For one unit vector, or several."""
        likeness = np.exp(self.fall_off * (np.vecdot(queries[..., None, :], self.questions) - 1))
        # Unlike `@`, this never wakes BLAS's thread pool.
        moved: Vectors = np.einsum("...e,ed->...d", likeness, self.weights)
        return moved
