"""What a clause is, by its likeness to labelled examples: a kernel ridge fit, made once for each embedder."""

import csv
import functools
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from memory_manager.agent.understanding import vocabulary
from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.agent.understanding.sentences import LONGEST
from memory_manager.domain import patience
from memory_manager.search.cache import cached_arrays

Kind = Literal[
    "fact", "plan", "change", "ending", "wish", "remark",
    "keep", "withhold", "only_here", "for_today", "take_back", "forget", "forget_all", "recall_all",
    "wrong", "joke", "frame", "task", "subject", "chatter",
]  # fmt: skip
Matrix = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Matrix | None]

FILE = Path(__file__).with_name("examples.tsv")
LASTING: tuple[Kind, ...] = ("fact", "plan", "change", "ending")

CONCEIVABLE = 0.15
"""Where the examples find a clause less lasting than this, close reading alone cannot make it count."""

_COLUMNS = ("kind", "category", "attribute")
_FALL_OFF = 1.5
_PENALTY = 0.25
_WORD_WEIGHTS = (0.2, 0.15)
_SHARPNESSES = np.arange(2, 20, dtype=np.float32)
_LEAST_ACCURACY = 0.45
"""MiniLM scores about 0.6, and `HashedEmbedder` 0.3."""
_MOST_CLOSE_READINGS = 30
_EMBEDDED_TOGETHER = _SWEPT_TOGETHER = 256
# An embedder that finds these alike can carry the examples into other languages.
_TRANSLATIONS = (
    "My daughter has a red bicycle",
    "Meine Tochter hat ein rotes Fahrrad",
    "Mi hija tiene una bici roja",
)
_ALIKE = 0.7
_USUAL_DISTANCE = 0.9
"""One less the mean cosine of two examples, with the default embedder."""


class Sense(NamedTuple):
    """How likely each kind is, and the likeliest category and attribute."""

    kinds: dict[str, float]
    category: str
    attribute: str
    """What single-valued thing of someone's it is about, such as "home". Empty if none, or if unsure."""
    leaning: str
    """The likeliest of those, however unsure, unless it is hardly likely at all."""
    vector: Matrix | None
    """None when it was read by its words alone, which is never sure enough to delete anything."""
    english: bool
    spread: float = 1.0
    """How far apart its embedder puts unrelated sentences, with the default embedder as 1."""

    def of(self, *kinds: Kind) -> float:
        return sum(self.kinds[kind] for kind in kinds)

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)

    @property
    def lasting(self) -> float:
        return self.of(*LASTING)

    def likeness(self, other: "Sense") -> float:
        """On the default embedder's scale. With some others, any two sentences have a cosine of 0.8."""
        if self.vector is None or other.vector is None:
            return 0.0
        return 1 - (1 - float(self.vector @ other.vector)) / self.spread


class _Examples(NamedTuple):
    texts: list[str]
    labels: list[list[str]]
    """For each of `_COLUMNS`, its values."""
    targets: Matrix
    places: dict[str, int]
    """The features that more than one example has."""
    digest: bytes


@functools.cache
def _examples() -> _Examples:
    with FILE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    labels = [list(get_args(Kind)), *(sorted({row[name] for row in rows}) for name in _COLUMNS[1:])]
    targets = [
        [row[name] == label for name, values in zip(_COLUMNS, labels, strict=True) for label in values]
        for row in rows
    ]
    texts = [row["text"] for row in rows]
    counts = Counter(name for text in texts for group in vocabulary.features(text) for name in group)
    places = {name: place for place, name in enumerate(sorted(n for n, count in counts.items() if count > 1))}
    sources = b"".join(Path(path).read_bytes() for path in (FILE, __file__, vocabulary.__file__))
    return _Examples(texts, labels, np.array(targets, np.float32), places, hashlib.sha256(sources).digest())


def english_texts() -> list[str]:
    return _examples().texts


def _features(text: str) -> dict[int, float]:
    places = _examples().places
    groups = zip(vocabulary.features(text), _WORD_WEIGHTS, strict=True)
    return {
        places[name]: (weight / len(group)) ** 0.5
        for group, weight in groups
        for name in sorted(name for name in group if name in places)
    }


def _by_words(text: str, by_feature: Matrix) -> Matrix:
    features = _features(text)
    scores: Matrix = np.array([*features.values()], np.float32) @ by_feature[list(features)]
    return scores


def falling_off(cosines: Matrix) -> Matrix:
    likeness: Matrix = np.exp(_FALL_OFF * (cosines - 1))
    return likeness


def softmax(scores: Matrix) -> Matrix:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Matrix = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _columns() -> list[slice]:
    ends = np.cumsum([len(values) for values in _examples().labels])
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def _inverted(matrix: Matrix) -> Matrix:
    """In place, by sweeping blocks. `np.linalg.inv` of it all would need 400 MB more, in double precision."""
    for start in range(0, len(matrix), _SWEPT_TOGETHER):
        block = slice(start, start + _SWEPT_TOGETHER)
        pivot = np.linalg.inv(matrix[block, block])
        columns = matrix[:, block] @ pivot
        matrix -= columns @ matrix[block]
        matrix[:, block], matrix[block] = columns, columns.T
        matrix[block, block] = -pivot
    matrix *= -1
    return matrix


def ridge(kernel: Matrix, targets: Matrix) -> tuple[Matrix, Matrix]:
    """The weights, and what each example would score had it been left out, which ridge gives for free."""
    kernel[np.diag_indices_from(kernel)] += _PENALTY
    inverse = _inverted(kernel)
    weights = inverse @ targets
    return weights, targets - weights / np.diag(inverse)[:, None]


def accuracy(vectors: Matrix) -> float:
    """How often the vectors alone give an unseen example's kind. A third of them is enough to tell."""
    sample, kinds = vectors[::3], _examples().targets[::3, _columns()[0]]
    _, unseen = ridge(falling_off(sample @ sample.T), kinds)
    return float(np.mean(unseen.argmax(axis=1) == kinds.argmax(axis=1)))


def _solve(vectors: Matrix | None, *, words: bool) -> list[Matrix]:
    """Weights by example and by feature, scaled so that the unseen scores read as likelihoods."""
    targets = _examples().targets
    size = len(targets)
    kernel = np.zeros((size, size), np.float32) if vectors is None else falling_off(vectors @ vectors.T)
    # Feature by feature, since a matrix of them all would be three times the size of the kernel.
    having: dict[int, dict[int, float]] = defaultdict(dict)
    for number, text in enumerate(_examples().texts if words else ()):
        for place, weight in _features(text).items():
            having[place][number] = weight
    columns = {place: (list(of), np.array([*of.values()], np.float32)) for place, of in having.items()}
    for numbers, values in columns.values():
        kernel[np.ix_(numbers, numbers)] += np.outer(values, values)
    weights, unseen = ridge(kernel, targets)
    for column in _columns():
        right = targets[:, column] > 0
        fits = [np.log(softmax(unseen[:, column] * sharp)[right]).sum() for sharp in _SHARPNESSES]
        weights[:, column] *= _SHARPNESSES[np.argmax(fits)]
    by_feature = np.zeros((len(_examples().places), weights.shape[1]), np.float32)
    for place, (numbers, values) in columns.items():
        by_feature[place] = values @ weights[numbers]
    return [weights, by_feature]


def _cached(key: bytes, make: Callable[[], list[Matrix] | None]) -> list[Matrix]:
    """The files hold nothing that anyone typed."""
    return cached_arrays(f"examples/{hashlib.sha256(_examples().digest + key).hexdigest()[:24]}", make)


class Classifier:
    """Reads clauses with one store's embedder, or by their words when that is down or no judge of them."""

    def __init__(self, embed: Embed, close_reader: CloseReader | None = None) -> None:
        self._embed, self.close_reader = embed, close_reader
        self._identity: bytes | None = None
        self._translations = 0.0
        self._spread = 0.0

    def prepare(self) -> None:
        """Fit now, so that no message waits for it."""
        with patience.within(math.inf):
            if self.read("Hello").vector is not None and self.close_reader:
                self.close_reader.is_ready()

    def is_multilingual(self) -> bool:
        """Whether the embedder carries the examples into other languages, as far as is known."""
        # Spares an English embedder the examples. With some, though, any two sentences pass this.
        self._probe()
        if self._translations <= _ALIKE or (examples := self._vectors()) is None:
            return False
        return 1 - (1 - self._translations) / self._spread_of(examples) > _ALIKE

    def cached(self, key: bytes, make: Callable[[], list[Matrix] | None]) -> list[Matrix]:
        """Another fit for this embedder. `make` must read with `read_foreign`."""
        examples = self._vectors()
        if examples is None or self._identity is None:
            return []
        # First, since one fit cannot be made while another is.
        self._fit(examples, english=False)
        return _cached(self._identity + key, make)

    @patience.within(math.inf)
    def read_foreign(self, texts: Sequence[str]) -> list[Sense] | None:
        examples, vectors = self._vectors(), self._embed(texts)
        if examples is None or vectors is None:
            return None
        return [
            self._by_meaning(text, vector, examples, False)
            for text, vector in zip(texts, vectors, strict=True)
        ]

    def read(self, text: str, *, by_meaning: bool = True, foreign: bool = False) -> Sense:
        examples, english = self._vectors() if by_meaning else None, not foreign and _is_english(text)
        vectors = (
            self._embed([text]) if examples is not None and (english or self.is_multilingual()) else None
        )
        if examples is None or vectors is None or self._identity is None:
            _, by_feature = _cached(b"words", lambda: _solve(None, words=True))
            return _sense(_by_words(text, by_feature), None, english)
        return self._by_meaning(text, vectors[0], examples, english)

    def _fit(self, examples: Matrix, english: bool) -> list[Matrix]:
        """In another language the examples' words say nothing, so that has a fit without them."""
        return _cached((self._identity or b"") + bytes([english]), lambda: _solve(examples, words=english))

    def _by_meaning(self, text: str, vector: Matrix, examples: Matrix, english: bool) -> Sense:
        by_example, by_feature = self._fit(examples, english)
        # Unlike `@`, these never wake BLAS's thread pool, which would spin on another core between messages.
        scores = np.einsum("e,el->l", falling_off(np.vecdot(examples, vector)), by_example)
        sense = _sense(scores + _by_words(text, by_feature), vector, english)
        return sense._replace(spread=self._spread_of(examples))

    def _spread_of(self, examples: Matrix) -> float:
        self._spread = self._spread or (1 - float(np.square(examples.mean(axis=0)).sum())) / _USUAL_DISTANCE
        return self._spread

    def _probe(self) -> None:
        if self._identity is None and (probe := self._embed(_TRANSLATIONS)) is not None:
            self._translations = float(np.min(probe[1:] @ probe[0]))
            # An embedder is known by what it returns, which its name may not pin down.
            self._identity = np.signbit(probe).tobytes()

    def _vectors(self) -> Matrix | None:
        """The examples', if the embedder works and can tell their kinds apart."""
        self._probe()
        found = [] if self._identity is None else _cached(self._identity, self._embed_examples)
        return found[0] if found else None

    @patience.within(math.inf)
    def _embed_examples(self) -> list[Matrix] | None:
        """To the end, even if the caller has stopped waiting, or each in turn would begin again."""
        texts = _examples().texts
        batches = []
        for start in range(0, len(texts), _EMBEDDED_TOGETHER):
            if (batch := self._embed(texts[start : start + _EMBEDDED_TOGETHER])) is None:
                return None
            batches.append(batch)
        vectors = np.concatenate(batches)
        return [vectors] if accuracy(vectors) >= _LEAST_ACCURACY else []


def _is_english(text: str) -> bool:
    """Whether the examples know a fair share of its words."""
    places = _examples().places
    plain = [word for word in vocabulary.features(text)[0] if word.isalpha() and not word.isupper()]
    known = [
        word
        for word in plain
        if {word, word.removesuffix("s")} & places.keys() or word.endswith(("ed", "ing"))
    ]
    # "I restore antique clocks" is too short to have many.
    is_short = len(plain) == 1 or (len(plain) < 6 and text.startswith(("I ", "My ")))
    return 3 * len(known) >= len(plain) or (is_short and text.isascii())


def _sense(scores: Matrix, vector: Matrix | None, english: bool) -> Sense:
    kinds, categories, attributes = (
        dict(zip(labels, softmax(scores[column]).tolist(), strict=True))
        for labels, column in zip(_examples().labels, _columns(), strict=True)
    )
    del categories["-"], attributes["-"]
    likeliest = max(attributes, key=attributes.__getitem__)
    attribute, leaning = (likeliest if attributes[likeliest] >= least else "" for least in (0.4, 0.03))
    return Sense(kinds, max(categories, key=categories.__getitem__), attribute, leaning, vector, english)


class Senses:
    """One message's clauses, each read once. Past a limit they are read by their words, which is quick."""

    def __init__(
        self, classifier: Classifier, most_by_meaning: int | None = 150, *, foreign: bool = False
    ) -> None:
        self._classifier, self._most, self._foreign = classifier, most_by_meaning, foreign
        self._known: dict[str, Sense] = {}
        self._marks: dict[tuple[str, str | None], Marks | None] = {}

    def closely(self, text: str, known: str | None = None) -> Marks | None:
        """Only English is read so, and only with an embedder that can find the facts that it bears on."""
        reader = self._classifier.close_reader
        if reader and (text, known) not in self._marks and len(self._marks) < _MOST_CLOSE_READINGS:
            readable = _is_english(text) and any(sense.vector is not None for sense in self._known.values())
            self._marks[text, known] = reader.read(text, known) if readable else None
        return self._marks.get((text, known))

    def __call__(self, text: str) -> Sense:
        text = text[:LONGEST]
        if text not in self._known:
            by_meaning = self._most is None or len(self._known) < self._most
            self._known[text] = self._classifier.read(text, by_meaning=by_meaning, foreign=self._foreign)
        return self._known[text]
