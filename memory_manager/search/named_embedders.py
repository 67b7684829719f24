"""Embedders that a name is enough for: Sentence Transformers' models, and hosted ones through Pydantic AI."""

import os
import re
import sys
import threading
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from memory_manager.domain.background import wait_for
from memory_manager.domain.errors import InvalidInput, StoreUnavailable
from memory_manager.search.embedders import Embedder, MiniLMEmbedder
from memory_manager.search.model_files import ModelUnavailable

if TYPE_CHECKING:
    from pydantic_ai.embeddings import EmbeddingModel

Purpose = Literal["query", "document"]

_LOCAL = "sentence-transformers:"
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SEARCHING = "Represent this sentence for searching relevant passages: "
# For a query and for a document, as the publishers ask. Their models' files do not say.
_PREFIXES = {
    r"(?:^|[/:])(?:multilingual-)?e5-(?:small|base|large)(?!.*instruct)": ("query: ", "passage: "),
    r"nomic-embed-text": ("search_query: ", "search_document: "),
    r"bge-(?:small|base|large)-en|mxbai-embed-large": (_SEARCHING, ""),
}
_models: dict[tuple[str, str | None], Any] = {}
_locks: dict[int, threading.Lock] = {}


class _Prefixed:
    """A model that may want to be told whether a text is a question or something to be found."""

    calibrated = False

    def __init__(
        self, name: str, dim: int | None, query_prefix: str | None, document_prefix: str | None
    ) -> None:
        if not all(isinstance(prefix, str | None) for prefix in (query_prefix, document_prefix)):
            raise InvalidInput("A prefix must be a string.")
        usual = next(
            (pair for known, pair in _PREFIXES.items() if re.search(known, name, re.I)), (None, None)
        )
        self._prefixes: dict[Purpose, str | None] = {
            "query": usual[0] if query_prefix is None else query_prefix,
            "document": usual[1] if document_prefix is None else document_prefix,
        }
        # Another prefix for documents makes other vectors, which must not mix with the usual ones.
        own = self._prefixes["document"] != usual[1]
        self.name = f"{name}#{zlib.crc32(ascii(document_prefix).encode()):08x}" if own else name
        self.dim = self._measure() if dim is None else dim

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._run(texts, "document") if len(texts) else np.empty((0, self.dim), np.float32)

    def embed_queries(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._run(texts, "query") if len(texts) else np.empty((0, self.dim), np.float32)

    def _run(self, texts: Sequence[str], purpose: Purpose) -> NDArray[np.float32]:
        raise NotImplementedError

    def _measure(self) -> int:
        try:
            return len(self._run(["ready"], "document")[0])
        except ModelUnavailable as error:
            raise StoreUnavailable(str(error)) from error
        except Exception as error:
            raise StoreUnavailable(f"{self.name} did not answer ({type(error).__name__}).") from error


class SentenceTransformerEmbedder(_Prefixed):
    """Any Sentence Transformers model, from Hugging Face or a folder.

    It needs the `sentence-transformers` extra. Without `dim` the model is loaded now, to measure it, and
    otherwise on first use. The prefixes default to those that it is known to want, or else to its prompts.
    """

    def __init__(
        self,
        model: str | os.PathLike[str],
        *,
        dim: int | None = None,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
        device: str | None = None,
    ) -> None:
        if not isinstance(model, str | os.PathLike) or not os.fspath(model).strip():
            raise InvalidInput("model must be a model's name or a folder.")
        if find_spec("sentence_transformers") is None:
            raise InvalidInput(
                "This embedder needs the `sentence-transformers` extra of reflex-memory-manager."
            )
        self._source, self._device = _in_full(os.fspath(model)), device
        super().__init__(_LOCAL + self._source, dim, query_prefix, document_prefix)

    def _run(self, texts: Sequence[str], purpose: Purpose) -> NDArray[np.float32]:
        # A tokenizer serves one thread at a time, and a lock that was held at a fork is never released.
        with _locks.setdefault(os.getpid(), threading.Lock()):
            if len(_locks) > 1 and _models:
                # In a forked worker, OpenMP would wait for the parent's threads. The setting is per thread.
                sys.modules["torch"].set_num_threads(1)
            if (key := (self._source, self._device)) not in _models:
                _models[key] = _at_full_precision(self._load())
            encode = _models[key].encode_query if purpose == "query" else _models[key].encode_document
            vectors = encode(list(texts), prompt=self._prefixes[purpose], show_progress_bar=False)
        return np.asarray(vectors, np.float32)

    def _load(self) -> Any:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        try:
            from sentence_transformers import SentenceTransformer

            if _is_downloaded(self._source):
                # A download that was cut short is finished below.
                with suppress(Exception):
                    return SentenceTransformer(self._source, device=self._device, local_files_only=True)
            return SentenceTransformer(self._source, device=self._device)
        except Exception as error:
            raise ModelUnavailable(
                f"{self._source} could not be loaded ({type(error).__name__}). Check the name or network."
            ) from error


class HostedEmbedder(_Prefixed):
    """Any embedding model of Pydantic AI, or its name, such as "openai:text-embedding-3-small".

    It needs the `models` extra. Without `dim`, one request is made now, to measure it. `timeout` is the
    seconds to wait for a request. A provider that tells queries from documents is told which each is.
    """

    def __init__(
        self,
        model: "str | EmbeddingModel",
        *,
        dim: int | None = None,
        query_prefix: str | None = None,
        document_prefix: str | None = None,
        timeout: float = 30.0,
    ) -> None:
        try:
            from pydantic_ai import UserError
            from pydantic_ai.embeddings import EmbeddingModel, infer_embedding_model
        except ImportError:
            raise InvalidInput(
                "A hosted embedder needs the `models` extra of reflex-memory-manager."
            ) from None
        if not isinstance(model, str | EmbeddingModel):
            raise InvalidInput("model must be a name or a Pydantic AI EmbeddingModel.")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 3_600:
            raise InvalidInput("timeout must be a number of seconds above zero, and at most an hour.")
        try:
            self._models = {os.getpid(): (found := infer_embedding_model(model))}
        except (UserError, ImportError, ValueError) as error:
            raise InvalidInput(f"The embedder cannot be used. {error}") from None
        self._given, self._timeout = model, timeout
        name = model if isinstance(model, str) else f"{found.system}:{found.model_name}"
        super().__init__(name, dim, query_prefix, document_prefix)

    def _run(self, texts: Sequence[str], purpose: Purpose) -> NDArray[np.float32]:
        from pydantic_ai import ModelHTTPError
        from pydantic_ai.embeddings import infer_embedding_model

        # A forked worker must not share its parent's connections.
        if (pid := os.getpid()) not in self._models:
            self._models[pid] = infer_embedding_model(self._given)
        prefixed = [(self._prefixes[purpose] or "") + text for text in texts]
        try:
            result = wait_for(self._models[pid].embed(prefixed, input_type=purpose), self._timeout)
        except TimeoutError:
            raise ModelUnavailable(f"{self.name} did not answer in {self._timeout:g} seconds.") from None
        except ModelHTTPError as error:
            # Any other status may be the fault of a text or of the batch's size, which the store finds out.
            if error.status_code in (401, 403, 404, 429):
                raise ModelUnavailable(f"{self.name} answered with HTTP {error.status_code}.") from None
            raise
        return np.asarray(result.embeddings, np.float32)


def embedder_for(name: str | None, recorded: str | None) -> Embedder:
    """The one named, or else the store's own where that is safe. `recorded` is the store's name and `dim`.

    A database must not be able to start a download, load a folder or send texts to a service. So only a
    model that is already in Hugging Face's cache is taken on its word.
    """
    known, _, size = (recorded or "").rpartition("/")
    dim = int(size) if size.isdecimal() else None
    if name is None:
        source = known.removeprefix(_LOCAL)
        if source != known and find_spec("sentence_transformers") and _is_downloaded(source):
            return SentenceTransformerEmbedder(source, dim=dim)
        return MiniLMEmbedder()
    if name in ("default", MiniLMEmbedder.name):
        return MiniLMEmbedder()
    source = name.removeprefix(_LOCAL)
    if source != name or ":" not in name or os.path.isdir(name):
        return SentenceTransformerEmbedder(source, dim=dim if known == _LOCAL + _in_full(source) else None)
    return HostedEmbedder(name, dim=dim if known == name else None)


def _at_full_precision(model: Any) -> Any:
    """Some are published at 16 bits, which most CPUs compute several times more slowly."""
    return model.float() if model.device.type == "cpu" else model


def _in_full(model: str) -> str:
    """One name for a model, however it was given."""
    if os.path.isdir(folder := os.path.expanduser(model)):
        return os.path.abspath(folder)
    return model if "/" in model else f"sentence-transformers/{model}"


def _is_downloaded(model: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    if not _REPOSITORY.fullmatch(model) or os.path.exists(model):
        return False
    try:
        return isinstance(try_to_load_from_cache(model, "config.json"), str)
    except ValueError:
        return False
