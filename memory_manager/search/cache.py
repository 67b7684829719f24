"""The folder for whatever can be made again, and arrays that are slow to make."""

import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Arrays = list[NDArray[np.float32]]

_loaded: dict[str, Arrays] = {}
_making = threading.Lock()


def cache_folder() -> Path:
    """Where fitted examples and hints, Bun and the built apps are kept. Deleting it loses nothing."""
    chosen = os.environ.get("MEMORY_MANAGER_CACHE")
    return Path(chosen).absolute() if chosen else user_cache_path("reflex-memory-manager")


def cached_arrays(name: str, make: Callable[[], Arrays | None]) -> Arrays:
    """From this process, else from the folder, else made. If `make` gives None, it is asked again."""
    if name not in _loaded:
        with _making:
            path = cache_folder() / f"{name}.npz"
            with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as saved:
                _loaded.setdefault(name, list(saved.values()))
            if name not in _loaded and (arrays := make()) is not None:
                _loaded[name] = arrays
                _save(path, arrays)
    return _loaded.get(name, [])


def _save(path: Path, arrays: Arrays) -> None:
    """Whole or not at all. A folder that cannot be written only costs the next process some time."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            np.savez(unfinished := Path(folder) / path.name, *arrays)
            unfinished.replace(path)


def _unlock_after_fork() -> None:
    global _making
    _making = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_after_fork)
