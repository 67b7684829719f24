"""The first download of the model, from a local stand-in for the hub."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from memory_manager import MemoryStore, MiniLMEmbedder
from memory_manager.agent import Archivist
from memory_manager.search import embedders, model_files


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        revision, name = self.path.partition("/resolve/")[2].split("/", 1)
        self.server.revisions.add(revision)
        content = self.server.files[name]
        self.send_response(200)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        self.server.flowing.wait(120)
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    files = dict(
        zip(model_files.EMBEDDER.sha_256, (file.read_bytes() for file in model_files.from_hub()), strict=True)
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.revisions, server.flowing = files, set(), threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(embedders, "_models", {})
        monkeypatch.setattr(embedders, "_BRIEF_SECONDS", 0.1)
        monkeypatch.delenv(model_files.MODEL_DIR_VARIABLE, raising=False)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


def test_requests_go_by_keyword_while_it_stalls_and_a_script_waits_for_it(hub, tmp_path):
    with MemoryStore(tmp_path / "memory.db") as store, ThreadPoolExecutor(1) as server:
        dana = store.as_user("dana")
        server.submit(dana.remember, "Adopted a puppy in May").result(60)
        assert [len(server.submit(dana.recall, query).result(60)) for query in ("puppy", "dog")] == [1, 0]
        Archivist(store, agent="helper", close_reading=False)
        assert server.submit(store.maintain).result(60).embedded == 0
        assert "still being downloaded" in store.status().message
        with pytest.raises(model_files.StillDownloading):
            MiniLMEmbedder(wait=0).embed(["hello"])

        threading.Timer(0.3, hub.flowing.set).start()
        assert (len(dana.recall("dog")), store.status().search) == (1, "hybrid")
        server.submit(store.maintain).result(120)
    assert hub.revisions == {model_files.EMBEDDER.revision}


def test_other_bytes_are_refused_and_a_damaged_cache_is_mended(hub):
    hub.flowing.set()
    genuine = hub.files["tokenizer.json"]
    hub.files["tokenizer.json"] = genuine + b" "
    with pytest.raises(model_files.ModelUnavailable, match=r"tokenizer\.json .* wrong checksum"):
        model_files.from_hub()
    hub.files["tokenizer.json"] = genuine
    assert model_files.from_hub()[0].read_bytes() == genuine
