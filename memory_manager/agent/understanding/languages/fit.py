"""What a clause in another language is: a second ridge fit, on top of the one to the English examples.

An embedder carries meaning across languages, but hardly sees a "not" or an imperative. So this fit also
compares runs of characters, with examples in each language.
"""

import functools
import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from memory_manager.agent.understanding import examples
from memory_manager.agent.understanding.examples import Classifier, Matrix, Sense
from memory_manager.agent.understanding.languages import samples
from memory_manager.search.words import fold, is_unspaced

Kind = Literal[
    "fact", "remark", "request", "keep", "withhold", "take_back",
    "forget", "forget_all", "recall_all", "frame"
]  # fmt: skip

_KINDS: tuple[Kind, ...] = get_args(Kind)
_SPELLING_WEIGHT = 0.5
_ENGLISH_WEIGHT = 0.3
_SHARPNESS = 9


class Meaning(NamedTuple):
    kinds: dict[Kind, float]
    sense: Sense
    """What the English examples make of it."""

    def of(self, *kinds: Kind) -> float:
        return sum(self.kinds[kind] for kind in kinds)


def meaning_of(sense: Sense, text: str, classifier: Classifier) -> Meaning | None:
    """None while the embedder is down."""
    fit = fitted(classifier) if sense.vector is not None else None
    if not fit or sense.vector is None:
        return None
    vectors, opinions, weights = fit
    cosines = _widened(np.vecdot(vectors, sense.vector), sense.spread)
    likeness = _kernel(cosines, np.vecdot(opinions, _opinion(sense)), _spelt_like(text))
    shares = examples.softmax(np.einsum("e,el->l", likeness, weights) * _SHARPNESS)
    return Meaning(dict(zip(_KINDS, shares.tolist(), strict=True)), sense)


def fitted(classifier: Classifier) -> list[Matrix]:
    """Made once for each multilingual embedder."""
    return classifier.cached(_digest(), lambda: _solve(classifier)) if classifier.is_multilingual() else []


@functools.cache
def _digest() -> bytes:
    labelled = "\n".join(f"{sample.kind} {sample.bare}" for sample in samples.samples())
    return hashlib.sha256(labelled.encode() + Path(__file__).read_bytes()).digest()


def _solve(classifier: Classifier) -> list[Matrix] | None:
    texts = [sample.bare for sample in samples.samples()]
    senses = classifier.read_foreign(texts)
    if senses is None:
        return None
    vectors, opinions = np.array([s.vector for s in senses]), np.array([_opinion(s) for s in senses])
    cosines = _widened(vectors @ vectors.T, senses[0].spread)
    kernel = _kernel(cosines, opinions @ opinions.T, np.array([_spelt_like(t) for t in texts]))
    targets = np.array([[s.kind == kind for kind in _KINDS] for s in samples.samples()], np.float32)
    return [vectors, opinions, examples.ridge(kernel, targets)[0]]


def _widened(cosines: Matrix, spread: float) -> Matrix:
    """On the default embedder's scale. With a narrow range of cosines, spelling would outweigh meaning."""
    return 1 - (1 - cosines) / spread


def _kernel(cosines: Matrix, opinions: Matrix, spellings: Matrix) -> Matrix:
    kernel: Matrix = examples.falling_off(cosines) + _ENGLISH_WEIGHT * opinions + _SPELLING_WEIGHT * spellings
    return kernel


def _opinion(sense: Sense) -> Matrix:
    return np.sqrt(np.array([*sense.kinds.values()], np.float32))


def _runs(text: str) -> set[str]:
    folded = fold(text).strip(" .!。")
    return set(samples.runs(folded, *((1, 2, 3) if any(map(is_unspaced, folded)) else (3, 4, 5))))


@functools.cache
def _holders() -> tuple[dict[str, list[int]], Matrix]:
    """The examples that have each run, and one over each example's length as a vector."""
    each = [_runs(sample.bare) for sample in samples.samples()]
    holders = defaultdict(list)
    for number, found in enumerate(each):
        for run in found:
            holders[run].append(number)
    return dict(holders), np.array([_shrinking(found) for found in each], np.float32)


def _shrinking(found: Iterable[str]) -> float:
    return 1 / math.sqrt(max(len(list(found)), 1))


def _spelt_like(text: str) -> Matrix:
    """Its cosine with each example, by runs of characters."""
    (holders, shrinking), found = _holders(), _runs(text)
    numbers = np.array([number for run in found for number in holders.get(run, ())], np.intp)
    return (np.bincount(numbers, minlength=len(shrinking)) * shrinking * _shrinking(found)).astype(np.float32)
