"""The floor: a bare FAISS flat index over one SQL table, with no keywords, ledger or access rules."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from memory_manager import Embedder


class Floor:
    def __init__(self, place: Path | str, embedder: Embedder) -> None:
        """A file for SQLite, or a URL for PostgreSQL."""
        self._embedder = embedder
        self._database: Any
        if isinstance(place, Path):
            self._database, self._mark = sqlite3.connect(place, isolation_level=None), "?"
            # As durable as the store.
            self._database.execute("PRAGMA journal_mode=WAL")
            self._database.execute("PRAGMA synchronous=FULL")
        else:
            import psycopg

            self._database, self._mark = psycopg.connect(place, autocommit=True), "%s"
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS fact (no INTEGER PRIMARY KEY, text TEXT, vector BYTEA)"
        )
        self._database.execute("CREATE TABLE IF NOT EXISTS log (text TEXT)")
        self._fetch = f"SELECT no, text FROM fact WHERE no IN ({','.join([self._mark] * 10)})"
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
        rows = zip(numbers, texts, map(np.ndarray.tobytes, vectors), strict=True)
        self._database.execute("BEGIN")
        self._database.cursor().executemany(f"INSERT INTO fact VALUES ({','.join([self._mark] * 3)})", rows)
        self._database.execute("COMMIT")
        self._index.add(vectors)

    def search(self, query: str) -> list[str]:
        """The ten nearest texts, best first."""
        nearest = self._index.search(self._embedder.embed([query]), 10)[1][0].tolist()
        rows = self._database.execute(self._fetch, nearest)
        texts = dict(rows.fetchall())
        return [texts[no] for no in nearest if no >= 0]

    def turn(self, message: str) -> None:
        """One search, a commit before the reply and a commit after it."""
        for text in (message, *self.search(message)[:1]):
            self._database.execute(f"INSERT INTO log VALUES ({self._mark})", [text])
