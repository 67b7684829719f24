"""What the sections share: a scratch folder, the data, and stores that are slow to fill."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks import facts, locomo
from benchmarks.floor import Floor
from memory_manager import HashedEmbedder, MemoryStore, MiniLMEmbedder

DATA = Path(__file__).parent / "data"
PERSON = facts.PERSON
_BATCH = 5_000


class Filled(NamedTuple):
    """One person's facts, in a store and in the floor's table."""

    store: Path
    floor: Path
    texts: list[str]


class RememberingMiniLM:
    """The default model, run once for each text however many stores ask."""

    name, dim = MiniLMEmbedder.name, MiniLMEmbedder.dim

    def __init__(self) -> None:
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        new = [text for text in texts if text not in self._vectors]
        self._vectors.update(zip(new, MiniLMEmbedder().embed(new), strict=True))
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, self.dim)


class Bench:
    def __init__(
        self,
        folder: Path,
        locomo_file: Path | None = None,
        scale: float = 1.0,
        model: str | None = None,
        embedder: str | None = None,
    ) -> None:
        self.model = RememberingMiniLM()
        self.language_model = model
        self.embedder = embedder
        self._folder = folder
        self.locomo_file = locomo_file
        self._scale = scale
        self._names = count()
        self._servers = ExitStack()
        self._filled: dict[tuple[int, bool], Filled] = {}

    @cached_property
    def conversations(self) -> list[locomo.Conversation]:
        return locomo.read(self.locomo_file) if self.locomo_file else []

    def scaled(self, size: int, least: int = 20) -> int:
        return max(round(size * self._scale), least)

    def new_path(self) -> Path:
        return self._folder / f"{next(self._names)}.db"

    def new_postgresql(self) -> str:
        """The URL of an empty database, on a private server."""
        return str(self._servers.enter_context(self._postgresql.empty_database()))

    @cached_property
    def _postgresql(self) -> Any:
        return self._servers.enter_context(import_module("tests.servers").postgres_server(fsync=True))

    def close(self) -> None:
        self._servers.close()

    def model_store(self) -> MemoryStore:
        """An empty store with default settings, which must not fall back to keywords unnoticed."""
        self.model.embed(["ready"])
        return MemoryStore(self.new_path(), self.model)

    def filled(self, size: int, *, mixed: bool = False) -> Filled:
        """Made once. A section that adds to the store adds the same to the floor and to `texts`."""
        if (size, mixed) not in self._filled:
            filled = self._filled[size, mixed] = Filled(self.new_path(), self.new_path(), facts.facts(size))
            items = facts.memories(filled.texts, mixed=mixed)
            with (
                MemoryStore(filled.store, HashedEmbedder()) as store,
                closing(Floor(filled.floor, HashedEmbedder())) as floor,
            ):
                if mixed:
                    facts.join_a_team(store)
                for start in range(0, size, _BATCH):
                    store.as_user(PERSON).remember_many(items[start : start + _BATCH])
                    floor.add(filled.texts[start : start + _BATCH])
        return self._filled[size, mixed]
