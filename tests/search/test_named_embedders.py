"""Embedders by name, against a loopback stand-in for a hosted service, and the scale that each gets."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from benchmarks.quality import natural_questions, off_topic_questions
from memory_manager import (
    HashedEmbedder,
    HostedEmbedder,
    InvalidInput,
    MemoryStore,
    MiniLMEmbedder,
    StoreUnavailable,
)
from memory_manager.cli.app import run
from memory_manager.search import cache, calibration
from memory_manager.search.calibration import Calibration, calibrate
from memory_manager.search.function_words import query_keywords
from memory_manager.search.hints import translations
from memory_manager.search.named_embedders import embedder_for
from memory_manager.search.words import keywords

E5 = "openai:e5-small-v2"


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.texts += texts
        vectors = HashedEmbedder(64).embed([text.partition(": ")[2] or text for text in texts])
        rows = [{"index": at, "embedding": row.tolist()} for at, row in enumerate(vectors)]
        body = json.dumps({"data": rows, "model": "e5", "usage": {"prompt_tokens": 1, "total_tokens": 1}})
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.texts, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_hosted_model_gets_its_prefixes_and_an_outage_stops_nothing(service, tmp_path):
    with MemoryStore(tmp_path / "m.db", E5) as store:
        store.as_user("dana").remember("Rides a bicycle")
        assert store.as_user("dana").recall("Which bicycle?")
    assert {"passage: Rides a bicycle", "query: Which bicycle?"} <= set(service.texts)

    service.status = 401
    with MemoryStore(tmp_path / "m.db", E5) as store:
        assert store.as_user("dana").recall("bicycle")
        assert "HTTP 401" in store.status().message
    with pytest.raises(StoreUnavailable, match="HTTP 401"):
        HostedEmbedder(E5)


def test_another_prefix_for_documents_is_another_embedder(service):
    given = ({}, {"query_prefix": "ask: "}, {"document_prefix": "passage: "}, {"document_prefix": ""})
    assert [HostedEmbedder(E5, dim=64, **some).name == E5 for some in given] == [True, True, True, False]
    with pytest.raises(InvalidInput):
        HostedEmbedder("nobody:model")


def test_the_command_line_moves_a_store_and_sends_no_text_unasked(service, tmp_path, capsys):
    store = ["--db", str(tmp_path / "m.db")]
    recall = ["recall", "bicycle", *store, "--user", "dana"]
    assert run(["add", "Rides a bicycle", *store, "--user", "dana"]) == 0
    assert run(["maintain", "--reembed", "--embedder", E5, *store]) == 0
    assert "embedded 1," in capsys.readouterr().out

    service.texts.clear()
    assert (run(recall), service.texts) == (0, [])
    assert (run([*recall, "--embedder", E5]), service.texts[-1]) == (0, "query: bicycle")
    assert capsys.readouterr().out.count("Rides a bicycle") == 2


def test_a_switch_reports_its_progress_and_search_works_throughout(tmp_path):
    with MemoryStore(tmp_path / "m.db", HashedEmbedder(8)) as old:
        old.as_user("sam").remember_many([f"Note {number}" for number in range(299)])
        old.as_user("dana").remember("Rides a bicycle")
        with MemoryStore(tmp_path / "m.db", HashedEmbedder()) as new:
            seen = []

            def progress(done, total):
                seen.append((done, total, *(len(s.as_user("dana").recall("bicycle")) for s in (old, new))))

            new.reembed(progress=progress)
    assert seen == [(0, 300, 1, 1), (256, 300, 1, 1), (300, 300, 1, 1)]


def test_a_store_cannot_name_a_folder_or_a_download(tmp_path):
    for name in (tmp_path, "nobody/no-such-model"):
        assert isinstance(embedder_for(None, f"sentence-transformers:{name}/384"), MiniLMEmbedder)


class Crowded:
    """The default model with every cosine above 0.7, as E5's are."""

    name, dim = "crowded", 385

    def embed(self, texts):
        return np.hstack([MiniLMEmbedder().embed(texts), np.full((len(texts), 1), 2, np.float32)])


def test_a_hosts_embedder_gets_a_floor_that_fits(tmp_path):
    natural, off_topic = list(natural_questions().items())[::3], off_topic_questions()[::4]
    with MemoryStore(tmp_path / "m.db", Crowded()) as store:
        dana = store.as_user("dana")
        dana.remember_many(sorted(set(natural_questions().values())))
        found = [fact in [hit.memory.text for hit in dana.recall(asked)] for asked, fact in natural]
        silent = [not dana.recall(question) for question in off_topic]
        assert dana.explain("seats")[0].score == pytest.approx(dana.recall("seats")[0].score)
    assert (np.mean(found) >= 0.9, np.mean(silent) >= 0.85) == (True, True)


def test_a_floor_that_a_host_tuned_on_its_own_cosines_holds(tmp_path):
    def scores(name, **attributes):
        with MemoryStore(tmp_path / name, type("Own", (Crowded,), attributes)()) as store:
            dana = store.as_user("dana")
            dana.remember_many(["Adopted a puppy in May", "Invoices are sent in GBP"])
            return [round(hit.score, 4) for hit in dana.recall("dog", min_score=0.58)]

    assert scores("own.db") == scores("plain.db", calibrated=True) != []
    assert scores("common.db", calibrated=False) == []


def test_only_a_multilingual_embedder_reads_the_other_languages_examples_and_only_once(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_MANAGER_CACHE", str(tmp_path))

    def in_a_new_process(understood):
        monkeypatch.setattr(cache, "_loaded", {})
        seen = []

        def embed(texts):
            seen.extend(texts)
            vectors = Crowded().embed([understood.get(text, text) for text in texts])
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

        found = calibrate(embed, embed)
        return "Ich wohne in Kassel" in seen, found.aimed(embed(["What is my job?"]))

    multilingual = dict.fromkeys(translations(), translations()[0])
    (english, _), (first, fitted), (again, loaded) = map(in_a_new_process, ({}, multilingual, multilingual))
    assert (english, first, again) == (False, True, False)
    assert loaded == pytest.approx(fitted)


def test_scores_are_lifted_only_where_off_topic_questions_leave_room():
    facts = np.array([[1, 0]], np.float32)

    def offset(likeness):
        asked = np.array([likeness, (1 - likeness**2) ** 0.5], np.float32)
        found = calibration._lifted(Calibration(), lambda texts: np.tile(asked, (len(texts), 1)), facts)
        return found.queries.offset

    assert [offset(likeness) for likeness in (0.04, 0.22, 0.5)] == pytest.approx([0.1, 0, 0])


def test_the_default_is_the_yardstick_and_noise_gets_no_scale():
    def noise(texts):
        return np.random.default_rng(len(texts[0])).normal(size=(len(texts), 8)).astype(np.float32)

    assert (
        calibrate(MiniLMEmbedder().embed, MiniLMEmbedder().embed) == calibrate(noise, noise) == Calibration()
    )


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("Was ist mein Beruf?", "Beruf"),
        ("¿Tengo mascota?", "mascota"),
        ("Какая у меня машина?", "машина"),
        ("私の猫の名前は何ですか？", "猫 名前"),
        ("Какая моя любимая книга?", "книга"),
        ("好きな映画は何ですか？", "映画"),
        ("my favourite film", "favourite film"),
        ("Wer bin ich?", "Wer bin ich"),
        ("son’s birthday", "son birthday"),
        ("41 y/o", "41 y o"),
    ],
)
def test_a_query_loses_the_function_words_of_its_own_language(query, kept):
    assert query_keywords(query) == keywords(kept)
