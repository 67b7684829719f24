"""Loading the network, once in each process, and running it."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from memory_manager.agent.understanding.close_reading import layout
from memory_manager.agent.understanding.close_reading.marks import Marks
from memory_manager.domain import patience
from memory_manager.search import model_files, onnx_models
from memory_manager.search.model_files import ModelUnavailable, StillDownloading, Supply

SUBFOLDER = "close-reading"

logger = logging.getLogger("memory_manager")

_RETRY_SECONDS = 600.0


class _Network(NamedTuple):
    encode: Callable[..., Any]
    embeddings: Any
    """Mapped from the file, so that only the rows of words that are met take up memory."""
    session: Any

    def ids_of(self, word: str) -> Sequence[int]:
        ids: Sequence[int] = self.encode(word, add_special_tokens=False).ids
        return ids


class CloseReader:
    """The base model comes from a subfolder of the host's model folder if there is one, else from the hub."""

    def __init__(self, supply: Supply) -> None:
        self._folder, self._wait = supply.folder and supply.folder / SUBFOLDER, supply.wait
        self._retry_at = 0.0

    def is_ready(self) -> bool:
        """A script waits for a download, and a server's request does not."""
        return self._network() is not None

    def fetch(self) -> None:
        """Before a server starts, whose first messages would not wait. The server reports a failure."""
        if not self._folder:
            with suppress(ModelUnavailable):
                model_files.from_hub(self._wait, layout.BASE)

    def read(self, message: str, known: str | None = None) -> Marks | None:
        if (network := self._network()) is None:
            return None
        given = layout.laid_out(network.ids_of, message, known)
        embeddings = np.concatenate([network.embeddings[id_ : id_ + 1] for id_ in given.ids])
        whole, tokens = network.session.run(None, {"embeddings": embeddings[None]})
        return Marks.of(message, known, given.words, whole[0], tokens[0])

    def _network(self) -> _Network | None:
        if time.monotonic() < self._retry_at:
            return None
        try:
            with suppress(StillDownloading):
                return _shared(self._folder, 0 if patience.in_a_request() else self._wait)
        except ModelUnavailable as error:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            logger.warning("Learning goes on without close reading, and will miss more. %s", error)
        return None


# By process, since a fork may find a lock held. What a parent loaded is never freed, for the same reason.
_networks: dict[tuple[int, Path | None], _Network] = {}
_locks: dict[int, threading.Lock] = {}


def _shared(folder: Path | None, wait: float | None) -> _Network:
    if (key := (os.getpid(), folder)) not in _networks:
        files = (
            model_files.from_folder(folder, layout.BASE)
            if folder
            else model_files.from_hub(wait, layout.BASE)
        )
        with _locks.setdefault(os.getpid(), threading.Lock()):
            if key not in _networks:
                _networks[key] = _load(*files)
    return _networks[key]


def _load(tokenizer: Path, weights: Path) -> _Network:
    from safetensors import safe_open

    try:
        base: Any = safe_open(weights, "numpy")
        shapes = {name: base.get_slice(name).get_shape() for name in base.offset_keys()}
        borrowed = {n: base.get_tensor(n) for n, shape in shapes.items() if layout.is_borrowed(n, len(shape))}
        session = onnx_models.session(layout.GRAPH, borrowed)
        return _Network(onnx_models.encoder(tokenizer), base.get_slice(layout.EMBEDDINGS), session)
    except Exception as error:
        raise ModelUnavailable(f"The model in {tokenizer.parent} could not be read: {error}") from error
