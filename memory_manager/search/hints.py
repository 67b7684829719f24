"""Moving a query towards what its answers look like.

Many models put "What is my job?" far from "I am a nurse". A kernel ridge fit from example questions to
their answers closes that gap. A query that resembles none of them hardly moves.
"""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.cache import cached_arrays

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

_FILE = Path(__file__).with_name("topics.tsv")
_FALL_OFF = 3.0
_PENALTY = 0.2
_PULL, _MULTILINGUAL_PULL = 1.5, 4.0
_COMMON_VARIANCE = 0.005
"""A direction that holds this share of the answers' variance counts for half."""


class _Row(NamedTuple):
    language: str
    topic: str
    questions: list[str]
    answers: list[str]


def _rows() -> list[_Row]:
    cells = (line.split("\t") for line in _FILE.read_text(encoding="utf-8").splitlines()[1:])
    return [
        _Row(language, topic, asked.split("|"), told.split("|")) for language, topic, asked, told in cells
    ]


def translations() -> list[str]:
    """One question in each language of the examples, English first."""
    return [row.questions[0] for row in _rows() if row.topic == "home"]


class Hints(NamedTuple):
    questions: Vectors
    weights: Vectors
    fall_off: float

    @classmethod
    def fit(cls, embed_queries: Embed, embed: Embed) -> Self:
        """To the English examples."""
        rows = [row for row in _rows() if row.language == "en"]
        means = np.array([some.mean(axis=0) for some in _answers(rows, embed)])
        return cls._towards(_PULL * (means - means.mean(axis=0)), rows, embed_queries)

    @classmethod
    def fit_multilingual(cls, embed_queries: Embed, embed: Embed) -> Self:
        """To the examples in every language, which are many, so the fit is kept on disk."""

        def make() -> list[Vectors]:
            rows = _rows()
            fit = cls._towards(_MULTILINGUAL_PULL * _telling_directions(rows, embed), rows, embed_queries)
            return [fit.questions, fit.weights, np.array(fit.fall_off, np.float32)]

        # An embedder is known by what it returns, which its name may not pin down.
        signs = np.signbit([each(translations()[:2]) for each in (embed_queries, embed)]).tobytes()
        key = hashlib.sha256(signs + _FILE.read_bytes() + Path(__file__).read_bytes()).hexdigest()
        questions, weights, fall_off = cached_arrays(f"hints/{key[:24]}", make)
        return cls(questions, weights, float(fall_off))

    @classmethod
    def _towards(cls, shifts: Vectors, rows: Sequence[_Row], embed_queries: Embed) -> Self:
        """`shifts` has one for each row."""
        questions = embed_queries([question for row in rows for question in row.questions])
        targets = np.repeat(shifts, [len(row.questions) for row in rows], axis=0)
        cosines = np.vecdot(questions[:, None], questions)
        fall_off = _FALL_OFF / max(1 - float(np.median(cosines)), 0.01)
        kernel = np.exp(fall_off * (cosines - 1)) + _PENALTY * np.eye(len(cosines))
        return cls(questions, np.linalg.solve(kernel, targets).astype(np.float32), fall_off)

    def shift(self, queries: Vectors) -> Vectors:
        """For one unit vector, or several."""
        likeness = np.exp(self.fall_off * (np.vecdot(queries[..., None, :], self.questions) - 1))
        # Unlike `@`, this never wakes BLAS's thread pool.
        moved: Vectors = np.einsum("...e,ed->...d", likeness, self.weights)
        return moved


def _answers(rows: Sequence[_Row], embed: Embed) -> list[Vectors]:
    """Each row's."""
    vectors = embed([answer for row in rows for answer in row.answers])
    return np.split(vectors, np.cumsum([len(row.answers) for row in rows])[:-1])


def _telling_directions(rows: Sequence[_Row], embed: Embed) -> Vectors:
    """For each row, what sets its topic's answers apart in any language: a linear discriminant.

    The ways in which all answers vary, such as in tense or in being about a favourite, count for less.
    """
    answers, counts = np.concatenate(_answers(rows, embed)), [len(row.answers) for row in rows]
    languages = np.repeat([row.language for row in rows], counts)
    topics = np.repeat([row.topic for row in rows], counts)
    for language in np.unique(languages):
        answers[languages == language] -= answers[languages == language].mean(axis=0)
    means = np.array([answers[topics == row.topic].mean(axis=0) for row in rows])
    scatter = answers.T @ answers
    damping = np.eye(len(scatter)) + scatter / (_COMMON_VARIANCE * np.trace(scatter))
    telling = np.linalg.solve(damping, means.T).T
    directions: Vectors = (telling * np.linalg.norm(means) / np.linalg.norm(telling)).astype(np.float32)
    return directions
