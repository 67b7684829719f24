"""The default model's files: from a folder, or from Hugging Face at one revision."""

import hashlib
import os
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_manager.domain import patience

MODEL_DIR_VARIABLE = "MEMORY_MANAGER_MODEL_DIR"

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER = "tokenizer.json"
_WEIGHTS = "onnx/model_quantized.onnx"
_SHA_256 = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_ADVICE = f"Check the network, or set {MODEL_DIR_VARIABLE} to a folder that holds the model."

Files = tuple[Path, Path]
"""The tokenizer and the weights."""


class ModelUnavailable(RuntimeError):
    """The model's files could not be found, fetched or read."""


class StillDownloading(ModelUnavailable):
    pass


class _Download(NamedTuple):
    started: float
    files: Future[Files]


_download: _Download | None = None
_starting = threading.Lock()


def from_folder(folder: Path) -> Files:
    weights = next(
        (path for path in (folder / _WEIGHTS, folder / Path(_WEIGHTS).name) if path.is_file()), None
    )
    if weights is None or not (folder / _TOKENIZER).is_file():
        raise ModelUnavailable(f"{folder} must hold {_TOKENIZER} and {_WEIGHTS} from {_REPOSITORY}.")
    return folder / _TOKENIZER, weights


def from_hub(seconds: float | None = None) -> Files:
    """A download goes on in the background. Nobody waits past `seconds` from its start, if that is given."""
    global _download
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with _starting:
        if _download is None:
            if (tokenizer := _cached(_TOKENIZER)) and (weights := _cached(_WEIGHTS)):
                return tokenizer, weights
            files = patience.in_background(lambda: (_fetch(_TOKENIZER), _fetch(_WEIGHTS)))
            _download = _Download(time.monotonic(), files)
        download = _download
    left = None if seconds is None else max(0, download.started + seconds - time.monotonic())
    if not wait([download.files], left).done:
        raise StillDownloading(f"{_REPOSITORY} is still being downloaded.")
    with _starting:
        if _download is download:
            _download = None
    return download.files.result()


def is_downloading() -> bool:
    return (download := _download) is not None and not download.files.done()


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION)
    return Path(found) if isinstance(found, str) and _is_genuine(name, Path(found)) else None


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    # The second time is for a copy in the cache that has been damaged.
    for _ in range(2):
        try:
            path = Path(hf_hub_download(_REPOSITORY, name, revision=_REVISION, token=False))
        except Exception as error:
            raise ModelUnavailable(
                f"{name} of {_REPOSITORY} could not be downloaded ({type(error).__name__}). {_ADVICE}"
            ) from error
        if _is_genuine(name, path):
            return path
        with suppress(OSError):
            path.resolve().unlink()
            path.unlink(missing_ok=True)
    raise ModelUnavailable(f"{name} of {_REPOSITORY} came with the wrong checksum. {_ADVICE}")


def _is_genuine(name: str, path: Path) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _SHA_256[name]


def _start_afresh() -> None:
    """A download's thread does not survive a fork."""
    global _download, _starting
    _download, _starting = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
