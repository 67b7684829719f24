"""Puts any embedder's cosines on the default model's scale, for which every threshold was set."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory_manager.search.hints import Embed, Hints, Vectors, translations

_FILE = Path(__file__).with_name("calibration.tsv")
_OFF_TOPIC_FILE = Path(__file__).with_name("off_topic.txt")
_BY_CHANCE = 0.95
"""The floor is there for the unrelated pairs that look most alike, so this quantile of them is matched."""
_DEFAULT_CHANCE, _DEFAULT_RELATED, _DEFAULT_BETWEEN_FACTS = 0.195, 0.409, 0.061
_DEFAULT_OFF_TOPIC = 0.24
"""What one pair in a hundred reaches, of a question about the world and a fact."""
_LEAST_SEPARATED = 0.7
"""An embedder that lifts fewer of the related pairs above chance has no scale to speak of."""
_CLEARLY_MORE = 0.06
_NEGLIGIBLE = 0.01
_TRANSLATED = 0.65
"""How alike a multilingual embedder finds a question and its translations, on the scale for facts."""


class Scale(NamedTuple):
    gain: float = 1.0
    offset: float = 0.0

    def of(self, cosine: float) -> float:
        return self.gain * cosine + self.offset


AS_IT_IS = Scale()


class Calibration(NamedTuple):
    queries: Scale = AS_IT_IS
    """For a query's product with a memory."""
    facts: Scale = AS_IT_IS
    """For the cosine of two statements."""
    centre: Vectors | None = None
    """To be taken from each query. With some models, a few memories are otherwise near every question."""
    hints: Hints | None = None

    def aimed(self, queries: Vectors) -> Vectors:
        """What to search with, given the embedder's unit vectors."""
        moved = queries if self.hints is None else queries + self.hints.shift(queries)
        return moved if self.centre is None else moved - self.centre


class _Landmarks(NamedTuple):
    chance: float
    related: float
    separated: float
    """The share of the related pairs that are above chance."""
    rank: float
    """The mean reciprocal rank of a question's own fact."""


def _examples() -> tuple[list[str], list[str]]:
    """Questions, and the fact that answers each. None bears on another's fact."""
    rows = [line.split("\t") for line in _FILE.read_text(encoding="utf-8").splitlines()[1:]]
    return [question for question, _ in rows], [fact for _, fact in rows]


def _landmarks(questions: Vectors, facts: Vectors) -> _Landmarks:
    products = np.vecdot(questions[:, None], facts)
    chance, related = float(np.quantile(_off_diagonal(products), _BY_CHANCE)), np.diag(products)
    rank = float(np.mean(1 / np.count_nonzero(products >= related[:, None], axis=1)))
    return _Landmarks(chance, float(np.median(related)), float(np.mean(related > chance)), rank)


def _off_diagonal(square: Vectors) -> Vectors:
    return square[~np.eye(len(square), dtype=bool)]


def calibrate(embed_queries: Embed, embed: Embed) -> Calibration:
    """Both give unit vectors. An English model gets a centre and hints only if they help the examples."""
    asked, told = _examples()
    questions, facts = embed_queries(asked), embed(told)
    found, chosen = _landmarks(questions, facts), Calibration()
    if max(abs(found.chance - _DEFAULT_CHANCE), abs(found.related - _DEFAULT_RELATED)) < _NEGLIGIBLE:
        return Calibration()
    between = float(np.median(_off_diagonal(np.vecdot(facts[:, None], facts))))
    stretch = (1 - _DEFAULT_BETWEEN_FACTS) / max(1 - between, _NEGLIGIBLE)
    for_facts = Scale(stretch, 1 - stretch)
    centred = _landmarks(questions - questions.mean(axis=0), facts)
    if centred.separated > found.separated + _CLEARLY_MORE:
        found, chosen = centred, Calibration(centre=questions.mean(axis=0))
    if found.separated < _LEAST_SEPARATED:
        return Calibration()
    if multilingual := _is_multilingual(embed_queries, for_facts):
        # The examples here are English, and cannot show what a centre and hints do for other languages.
        hints = Hints.fit_multilingual(embed_queries, embed)
        chosen = Calibration(centre=hints.questions.mean(axis=0))
        found, chosen = _landmarks(chosen.aimed(questions), facts), chosen._replace(hints=hints)
    else:
        hinted = chosen._replace(hints=Hints.fit(embed_queries, embed))
        if _landmarks(hinted.aimed(questions), facts).rank > found.rank + _NEGLIGIBLE:
            chosen = hinted
    gain = (_DEFAULT_RELATED - _DEFAULT_CHANCE) / (found.related - found.chance)
    # Hints raise the scores of the topics that they have, and of no others. One floor must do for both.
    chance = (found.chance + _landmarks(chosen.aimed(questions), facts).chance) / 2
    chosen = chosen._replace(queries=Scale(gain, _DEFAULT_CHANCE - gain * chance), facts=for_facts)
    return _lifted(chosen, embed_queries, facts) if multilingual else chosen


def _lifted(found: Calibration, embed_queries: Embed, facts: Vectors) -> Calibration:
    """Where off-topic questions score clearly lower than with the default, half the room goes to recall."""
    asked = found.aimed(embed_queries(_OFF_TOPIC_FILE.read_text(encoding="utf-8").splitlines()))
    room = _DEFAULT_OFF_TOPIC - found.queries.of(float(np.quantile(np.vecdot(asked[:, None], facts), 0.99)))
    lifted = found.queries._replace(offset=found.queries.offset + room / 2)
    return found._replace(queries=lifted) if room > _CLEARLY_MORE else found


def _is_multilingual(embed_queries: Embed, scale: Scale) -> bool:
    vectors = embed_queries(translations())
    return scale.of(float(np.median(np.vecdot(vectors[1:], vectors[0])))) > _TRANSLATED
