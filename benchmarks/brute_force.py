"""Recall's score for every fact, in plain floats and with no index: what the fast path must agree with."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory_manager.search.ranking import CENTRING, CENTRING_GAIN, IMAGINED_MEMORIES, MEANING_WEIGHT
from memory_manager.search.words import fold, keywords, split_words, stems


class BruteForce:
    def __init__(self, texts: Sequence[str], vectors: NDArray[np.float32]) -> None:
        self._vectors = vectors
        self._mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        self._typicality = vectors @ self._mean / (self._mean @ self._mean)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            for stem in set(stems(split_words(fold(text), every_character=True))):
                self._holders[stem].append(row)

    def scores(self, query: str, vector: NDArray[np.float32]) -> NDArray[np.float64]:
        shift = CENTRING * max(float(vector @ self._mean), 0) * (1 - self._typicality)
        meaning = self._vectors @ vector + np.minimum(shift, CENTRING_GAIN)
        matched, whole = np.zeros(len(meaning)), 0.0
        for stem in keywords(query):
            rows = self._holders[stem]
            weight = math.log((len(meaning) + IMAGINED_MEMORIES + 1) / (len(rows) + 0.5))
            matched[rows] += weight
            whole += weight
        fused: NDArray[np.float64] = MEANING_WEIGHT * meaning + (1 - MEANING_WEIGHT) * matched / (whole or 1)
        return fused.clip(0, 1)
