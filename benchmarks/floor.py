"""The floor: a bare FAISS flat index over one SQLite table, with no keywords, ledger or access rules."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np

from memory_manager import Embedder


class Floor:
    def __init__(self, path: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        self._database = sqlite3.connect(path)
        # As durable as the store.
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute("PRAGMA synchronous=FULL")
        self._database.execute("CREATE TABLE IF NOT EXISTS fact (no INTEGER PRIMARY KEY, text, vector)")
        self._index = faiss.IndexFlatIP(embedder.dim)

    def close(self) -> None:
        self._database.close()

    def load(self) -> None:
        rows = self._database.execute("SELECT vector FROM fact ORDER BY no")
        while some := rows.fetchmany(5_000):
            self._index.add(
                np.frombuffer(b"".join(row[0] for row in some), np.float32).reshape(len(some), -1)
            )

    def add(self, texts: Sequence[str]) -> None:
        vectors = self._embedder.embed(texts)
        numbers = range(self._index.ntotal, self._index.ntotal + len(texts))
        with self._database:
            rows = zip(numbers, texts, map(np.ndarray.tobytes, vectors), strict=True)
            self._database.executemany("INSERT INTO fact VALUES (?, ?, ?)", rows)
        self._index.add(vectors)

    def search(self, query: str) -> list[str]:
        """The ten nearest texts, best first."""
        nearest = self._index.search(self._embedder.embed([query]), 10)[1][0].tolist()
        rows = self._database.execute("SELECT no, text FROM fact WHERE no IN (?,?,?,?,?,?,?,?,?,?)", nearest)
        texts = dict(rows.fetchall())
        return [texts[no] for no in nearest if no >= 0]
