"""Text to vectors: the default model, and a stand-in that needs none."""

import os
import threading
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain import patience
from memory_manager.domain.errors import InvalidInput
from memory_manager.search import model_files, onnx_models
from memory_manager.search.model_files import MODEL_DIR_VARIABLE, ModelUnavailable, Supply
from memory_manager.search.words import fold, keywords

_BRIEF_SECONDS = 2.0
_LONGEST_INPUT = 256
_PLACES_PER_WORD = 8


@runtime_checkable
class Embedder(Protocol):
    """Anything that turns texts into vectors. The store records `name`, so that two models never mix.

    It may also have `embed_queries(texts)`, for questions, and `calibrated`: True to have its cosines
    scored as they are, or False to have them calibrated even when `min_score` is given.
    """

    @property
    def name(self) -> str: ...

    @property
    def dim(self) -> int: ...

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of `dim` numbers for each text."""
        ...


class _Model(NamedTuple):
    encode: Callable[[str], Any]
    session: Any


class MiniLMEmbedder:
    """Quantized all-MiniLM-L6-v2 on the CPU: 23 MB, English, no key.

    The files come from `folder`, else from the folder that `MEMORY_MANAGER_MODEL_DIR` names, else from the
    Hugging Face cache, which is filled on first use. Nothing is loaded until the first text arrives.

    A call waits for that download until `wait` seconds after it began, and then raises while it goes on. By
    default a script waits for all of it, and a server's request for two seconds.
    """

    name = "all-MiniLM-L6-v2-quantized"
    dim = 384
    calibrated = True

    def __init__(self, folder: str | os.PathLike[str] | None = None, *, wait: float | None = None) -> None:
        if wait is not None and not (isinstance(wait, int | float) and 0 <= wait <= 86_400):
            raise InvalidInput("wait must be a number of seconds, at most a day.")
        self._supply = Supply(Path(folder) if folder else None, wait)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self.dim), np.float32)
        if not len(texts):
            return vectors
        encode, session = _shared_model(*supply_of(self))
        # One text a run: the model quantizes over a whole batch, so a text's vector would depend on the rest.
        for row, text in enumerate(texts):
            ids = encode(text).ids
            tokens = np.array([ids[:-1][: _LONGEST_INPUT - 1] + ids[-1:]], np.int64)
            inputs = {
                "input_ids": tokens,
                "attention_mask": np.ones_like(tokens),
                "token_type_ids": np.zeros_like(tokens),
            }
            vectors[row] = session.run(None, inputs)[0][0].mean(axis=0)
        return _unit(vectors)


class HashedEmbedder:
    """Deterministic vectors from a text's keywords alone, for tests and benchmarks. It knows no synonyms."""

    calibrated = True

    def __init__(self, dim: int = 384) -> None:
        if dim < 1:
            raise ValueError("An embedder needs at least one dimension.")
        self.name = f"hashed-{dim}"
        self.dim = dim

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self.dim), np.float32)
        for row, text in enumerate(texts):
            words = keywords(text) or [fold(text)]
            seeds = np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint64)
            hashes = seeds[:, None] * _MULTIPLIERS
            places = (hashes >> 40) % self.dim
            # Uneven sizes, so that words do not cancel exactly and scores seldom tie.
            sizes = ((hashes >> 24) & 0xFFFF) - 32767.5
            vectors[row] = np.bincount(places.ravel().astype(np.intp), sizes.ravel(), self.dim)
        return _unit(vectors)


_MULTIPLIERS = np.array(
    [pow(0x9E3779B97F4A7C15, power + 1, 2**64) for power in range(_PLACES_PER_WORD)], np.uint64
)
_models: dict[Path | None, _Model] = {}
_loading = threading.Lock()
_inherited: list[_Model] = []


def supply_of(embedder: Embedder) -> Supply:
    """What the host said of the default model holds for every model that we fetch."""
    own = embedder._supply if isinstance(embedder, MiniLMEmbedder) else Supply()  # noqa: SLF001
    folder = own.folder or os.environ.get(MODEL_DIR_VARIABLE)
    return Supply(Path(folder).expanduser() if folder else None, own.wait)


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    vectors /= np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-12)[:, None]
    return vectors


def _shared_model(key: Path | None, wait: float | None) -> _Model:
    if key not in _models:
        wait = _BRIEF_SECONDS if wait is None and patience.in_a_request() else wait
        files = model_files.from_hub(wait) if key is None else model_files.from_folder(key)
        with _loading:
            if key not in _models:
                _models[key] = _load(*files)
    return _models[key]


def _start_afresh() -> None:
    """A forked worker loads its own model. The parent's is never freed, since its locks may be held."""
    global _loading
    _loading = threading.Lock()
    _inherited.extend(_models.values())
    _models.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def _load(tokenizer: Path, weights: Path) -> _Model:
    try:
        return _Model(onnx_models.encoder(tokenizer), onnx_models.session(weights))
    except Exception as error:
        raise ModelUnavailable(f"The model in {tokenizer.parent} could not be read: {error}") from error
