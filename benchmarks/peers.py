"""mem0 and LangGraph's store on the same facts, with the same vectors. Needs the `peers` extra."""

import logging
import os
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from benchmarks import facts, locomo
from benchmarks.bench import PERSON, Bench
from benchmarks.quality import search_of
from benchmarks.tables import Table
from benchmarks.timing import medians
from memory_manager import Embedder, HashedEmbedder, MemoryStore


class Filled(NamedTuple):
    add: Callable[[str], object]
    search: locomo.Search


def _ours(path: Path, embedder: Embedder, texts: Sequence[str]) -> Filled:
    person = MemoryStore(path, embedder).as_user(PERSON)
    person.remember_many(texts)
    return Filled(person.remember, search_of(person))


def _mem0(provider: str, path: Path, embedder: Embedder, texts: Sequence[str]) -> Filled:
    from mem0 import Memory

    path.mkdir()
    vectors = {"path": str(path / "vectors"), "embedding_model_dims": embedder.dim}
    vectors |= {"distance_strategy": "cosine"} if provider == "faiss" else {"on_disk": True}
    # mem0 insists on making these two clients. Both are replaced before anything could call them.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": provider, "config": vectors},
            "embedder": unused,
            "llm": unused,
            "history_db_path": str(path / "history.db"),
        }
    )
    memory.llm = None
    memory.embedding_model = SimpleNamespace(embed=lambda text, *_, **__: embedder.embed([text])[0].tolist())
    # Loaded underneath `add`, which rewrites the whole FAISS file for each fact.
    memory.vector_store.insert(
        vectors=embedder.embed(texts).tolist(),
        payloads=[{"data": text, "user_id": PERSON} for text in texts],
        ids=[str(uuid.uuid4()) for _ in texts],
    )

    def search(question: str) -> list[str]:
        found = memory.search(question, top_k=10, filters={"user_id": PERSON})
        return [hit["memory"] for hit in found["results"]]

    return Filled(lambda text: memory.add(text, user_id=PERSON, infer=False), search)


def _langgraph(path: Path, embedder: Embedder, texts: Sequence[str]) -> Filled:
    from langgraph.store.base import PutOp
    from langgraph.store.sqlite import SqliteStore

    index = {
        "dims": embedder.dim,
        "embed": lambda some: embedder.embed(some).tolist(),
        "text_fields": ["text"],
    }
    store = SqliteStore(sqlite3.connect(path, isolation_level=None), index=index)
    store.setup()
    for start in range(0, len(texts), 500):
        store.batch(
            [PutOp((PERSON,), uuid.uuid4().hex, {"text": text}) for text in texts[start : start + 500]]
        )
    return Filled(
        lambda text: store.put((PERSON,), uuid.uuid4().hex, {"text": text}),
        lambda question: [hit.value["text"] for hit in store.search((PERSON,), query=question, limit=10)],
    )


def run(bench: Bench) -> Iterator[Table]:
    if not find_spec("mem0") or not find_spec("langgraph"):
        raise SystemExit('The peers section needs its extra: pip install ".[peers]"')
    if not hasattr(sqlite3.Connection, "enable_load_extension"):
        raise SystemExit("LangGraph's store needs a Python whose sqlite3 can load extensions.")
    os.environ.update(
        MEM0_TELEMETRY="False",
        MEM0_DIR=str(bench.new_path()),
        LANGSMITH_TRACING="false",
        LANGCHAIN_TRACING_V2="false",
    )
    logging.getLogger("mem0").setLevel(logging.ERROR)
    mem0, langgraph = metadata.version("mem0ai"), metadata.version("langgraph")
    stores: dict[str, Callable[[Path, Embedder, Sequence[str]], Filled]] = {
        "This store": _ours,
        f"mem0 {mem0}, FAISS": partial(_mem0, "faiss"),
        f"mem0 {mem0}, local Qdrant": partial(_mem0, "qdrant"),
        f"LangGraph {langgraph}, SQLite": _langgraph,
    }
    texts = facts.facts(bench.scaled(10_000))
    filled = [fill(bench.new_path(), HashedEmbedder(), texts) for fill in stores.values()]
    searches = medians(facts.questions(texts, bench.scaled(60)), *(store.search for store in filled))
    adds = medians(facts.facts(bench.scaled(40), seed=1), *(store.add for store in filled))

    table = Table(
        f"Peers (median ms at {len(texts):,} memories)", ("Store", "Add", "Search", "hit@5", "MRR@10")
    )
    for (name, fill), add, search in zip(stores.items(), adds, searches, strict=True):
        talks = [fill(bench.new_path(), bench.model, talk.facts).search for talk in bench.conversations]
        scores = locomo.score(bench.conversations, talks) if talks else ()
        table.add(name, f"{add:.2f}", f"{search:.2f}", *(f"{score:.3f}" for score in scores))
    yield table
