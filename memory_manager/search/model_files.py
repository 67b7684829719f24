"""A model's files: from a folder, or from Hugging Face at one revision."""

import hashlib
import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_manager.domain import patience

MODEL_DIR_VARIABLE = "MEMORY_MANAGER_MODEL_DIR"

_ADVICE = f"Check the network, or set {MODEL_DIR_VARIABLE} to a folder that holds the model."

Files = tuple[Path, ...]


class Source(NamedTuple):
    repository: str
    revision: str
    sha_256: Mapping[str, str]
    """By name, for the tokenizer and then the weights."""


class Supply(NamedTuple):
    folder: Path | None = None
    """Where the host keeps its models, if it wants none downloaded."""
    wait: float | None = None
    """The most seconds to wait for a download."""


EMBEDDER = Source(
    repository="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    sha_256={
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
)


class ModelUnavailable(RuntimeError):
    """The model's files could not be found, fetched or read."""


class StillDownloading(ModelUnavailable):
    pass


class _Download(NamedTuple):
    started: float
    files: Future[Files]


_downloads: dict[str, _Download] = {}
_starting = threading.Lock()


def from_folder(folder: Path, source: Source = EMBEDDER) -> Files:
    places = ((folder / name, folder / Path(name).name) for name in source.sha_256)
    files = [next(filter(Path.is_file, paths), None) for paths in places]
    if not all(files):
        raise ModelUnavailable(f"{folder} must hold {' and '.join(source.sha_256)} from {source.repository}.")
    return tuple(filter(None, files))


def from_hub(seconds: float | None = None, source: Source = EMBEDDER) -> Files:
    """A download goes on in the background. Nobody waits past `seconds` from its start, if that is given."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with _starting:
        if source.repository not in _downloads:
            if all(cached := [_cached(source, name) for name in source.sha_256]):
                return tuple(filter(None, cached))
            files = patience.in_background(lambda: tuple(_fetch(source, name) for name in source.sha_256))
            _downloads[source.repository] = _Download(time.monotonic(), files)
        download = _downloads[source.repository]
    left = None if seconds is None else max(0, download.started + seconds - time.monotonic())
    if not wait([download.files], left).done:
        raise StillDownloading(f"{source.repository} is still being downloaded.")
    with _starting:
        if _downloads.get(source.repository) is download:
            del _downloads[source.repository]
    return download.files.result()


def is_downloading(source: Source = EMBEDDER) -> bool:
    return (download := _downloads.get(source.repository)) is not None and not download.files.done()


def _cached(source: Source, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(source.repository, name, revision=source.revision)
    return Path(found) if isinstance(found, str) and _digest(Path(found)) == source.sha_256[name] else None


def _fetch(source: Source, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    # The second time is for a copy in the cache that has been damaged.
    for _ in range(2):
        try:
            path = Path(hf_hub_download(source.repository, name, revision=source.revision, token=False))
        except Exception as error:
            raise ModelUnavailable(
                f"{name} of {source.repository} could not be downloaded ({type(error).__name__}). {_ADVICE}"
            ) from error
        if _digest(path) == source.sha_256[name]:
            return path
        with suppress(OSError):
            path.resolve().unlink()
            path.unlink(missing_ok=True)
    raise ModelUnavailable(f"{name} of {source.repository} came with the wrong checksum. {_ADVICE}")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _start_afresh() -> None:
    """A download's thread does not survive a fork."""
    global _starting
    _starting = threading.Lock()
    _downloads.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
