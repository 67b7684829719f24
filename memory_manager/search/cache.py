"""The folder for whatever can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """Where fitted examples, Bun and the built apps are kept. Deleting it loses nothing."""
    chosen = os.environ.get("MEMORY_MANAGER_CACHE")
    return Path(chosen).absolute() if chosen else user_cache_path("reflex-memory-manager")
