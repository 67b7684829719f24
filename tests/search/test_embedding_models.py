import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import pytest

from memory_manager.search import embedders, model_files
from memory_manager.search.embedders import HashedEmbedder, MiniLMEmbedder, ModelUnavailable

TEXTS = ["Adopted a puppy", "Has a young dog", "Invoices are sent in GBP", "", "模型 🙂", "word " * 4_000]


@pytest.fixture
def files():
    """The model's cached files, with no model loaded."""
    return model_files.from_hub()


@pytest.fixture
def unloaded(monkeypatch):
    monkeypatch.setattr(embedders, "_models", {})
    monkeypatch.delenv(embedders.MODEL_DIR_VARIABLE, raising=False)


def no_network(*_, **__):
    raise ConnectionError


@pytest.mark.parametrize("embedder", [MiniLMEmbedder(), HashedEmbedder(), HashedEmbedder(7)])
def test_vectors_are_unit_length_and_the_same_in_any_batch_or_thread(embedder):
    together = embedder.embed(TEXTS)
    assert (together.shape, together.dtype) == ((len(TEXTS), embedder.dim), np.float32)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)
    with ThreadPoolExecutor(3) as threads:
        assert np.array_equal(np.vstack(list(threads.map(embedder.embed, ([t] for t in TEXTS)))), together)
    assert embedder.embed([]).shape == (0, embedder.dim)


def test_a_cached_model_needs_no_network_and_knows_meaning(files, unloaded, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", no_network)
    puppy, dog, invoices = MiniLMEmbedder().embed(TEXTS[:3])
    assert puppy @ dog > puppy @ invoices + 0.3


def test_a_model_that_cannot_be_fetched_says_what_to_do(unloaded, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", no_network)
    with pytest.raises(ModelUnavailable, match=r"ConnectionError.*MEMORY_MANAGER_MODEL_DIR"):
        MiniLMEmbedder().embed(["hello"])


def test_a_folder_works_once_it_holds_sound_files(files, tmp_path, monkeypatch):
    expected = MiniLMEmbedder().embed(["hello"])
    monkeypatch.setenv(embedders.MODEL_DIR_VARIABLE, str(tmp_path))
    with pytest.raises(ModelUnavailable, match=r"must hold tokenizer\.json"):
        MiniLMEmbedder().embed(["hello"])
    for file in files:
        (tmp_path / file.name).write_text("damaged")
    with pytest.raises(ModelUnavailable, match="could not be read"):
        MiniLMEmbedder(tmp_path).embed(["hello"])
    for file in files:
        (tmp_path / file.name).write_bytes(file.read_bytes())
    assert np.array_equal(MiniLMEmbedder().embed(["hello"]), expected)


_FORKING = """
import os, sys
from memory_manager.search import embedders, index, ranking
model = embedders.MiniLMEmbedder()
assert not {"faiss", "onnxruntime", "huggingface_hub"} & sys.modules.keys()

def best():
    rows, [vector] = index.PartitionIndex(384), model.embed(["hello"])
    row = ("hello", "", vector.tobytes(), 0, 9, 0, 0, "")
    rows.upsert(index.Entries(range(300), *([value] * 300 for value in row)))
    return ranking.rank([index.View(rows, lambda _: True)], "hello", vector, now=0, k=1, min_score=0)

before = best()
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
if os.fork() == 0:
    os._exit(best() != before)
sys.exit(os.wait()[1] != 0)
"""


def test_nothing_loads_until_needed_and_a_forked_worker_searches_too():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.run([sys.executable, "-c", _FORKING], env=environment, timeout=120).returncode == 0
