"""Getting and running the close reader's network, and learning without it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.dialogues import Clock, Player
from memory_manager import HashedEmbedder, MemoryStore, MiniLMEmbedder
from memory_manager.agent import Archivist
from memory_manager.agent.understanding.close_reading import layout, reader
from memory_manager.agent.understanding.close_reading.reader import CloseReader
from memory_manager.search import model_files
from memory_manager.search.model_files import Supply
from tests.agent import reading

KNOWN, OBLIQUE = "I bank with Barclays", "They shut our branch, so I took everything to Nationwide"


def after(store, *messages, **options):
    player = Player(Archivist(store, agent="Milky", **options), Clock(), "dana")
    for message in messages:
        player.say(message)
    return sorted(player.facts())


@pytest.fixture
def unfetched(monkeypatch):
    """The embedder is loaded, the network is not, and the hub refuses. Gives the requests."""
    MiniLMEmbedder().embed(["ready"])
    asked = []

    def refuse(repository, *_, **__):
        asked.append(repository)
        raise ConnectionError

    monkeypatch.setattr(reader, "_networks", {})
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    return asked


def test_without_the_network_plain_words_still_work_and_the_host_is_told_once(unfetched, tmp_path, caplog):
    with MemoryStore(tmp_path / "memory.db") as store:
        assert after(store, "I live in Leeds", "Thanks!", "I moved to Bristol") == ["I moved to Bristol"]
    assert unfetched == [layout.BASE.repository]
    assert caplog.text.count("without close reading") == 1
    assert "Bristol" not in caplog.text


@pytest.mark.parametrize(("embedder", "wanted"), [(MiniLMEmbedder(), False), (HashedEmbedder(), True)])
def test_nothing_is_downloaded_if_it_is_turned_off_or_of_no_use(unfetched, tmp_path, embedder, wanted):
    with MemoryStore(tmp_path / "memory.db", embedder) as store:
        assert after(store, "I live in Leeds", close_reading=wanted) == ["I live in Leeds"]
        store.maintain()
    assert unfetched == []


def test_a_request_does_not_wait_for_the_download(unfetched, monkeypatch):
    flowing = threading.Event()
    monkeypatch.setattr(model_files, "_downloads", {})
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: flowing.wait(60))
    with ThreadPoolExecutor(1) as server:
        assert server.submit(CloseReader(Supply()).read, OBLIQUE).result(30) is None
    assert CloseReader(Supply(wait=0)).read(OBLIQUE) is None
    assert model_files.is_downloading(layout.BASE)
    flowing.set()


def test_a_host_with_a_model_folder_is_never_downloaded_for(request, tmp_path, caplog):
    own, base = model_files.from_hub(), model_files.from_hub(source=layout.BASE)
    asked = request.getfixturevalue("unfetched")
    for file in own:
        (tmp_path / file.name).symlink_to(file)
    with MemoryStore(tmp_path / "first.db", MiniLMEmbedder(tmp_path)) as store:
        assert KNOWN in after(store, KNOWN, OBLIQUE)
    assert "close-reading must hold tokenizer.json and model.safetensors" in caplog.text

    (tmp_path / "close-reading").mkdir()
    for file in base:
        (tmp_path / "close-reading" / file.name).symlink_to(file)
    with MemoryStore(tmp_path / "second.db", MiniLMEmbedder(tmp_path)) as store:
        assert after(store, KNOWN, OBLIQUE) == ["I bank with Nationwide"]
    assert asked == []


@given(st.text(max_size=300) | st.just("[SEP] a " * 400), st.none() | st.text() | st.just("x" * 20_000))
def test_any_text_is_read_within_the_limit(message, known):
    marks = CloseReader(Supply()).read(message, known)
    assert all(0 <= likelihood <= 1 for likelihood in marks.whole.values())
    assert len(marks.words) < layout.MOST_TOKENS
    assert all((known if word.side else message)[slice(*word.span)].strip() for word in marks.words)


def test_a_long_message_is_read_a_bounded_number_of_times(monkeypatch):
    readings, read = [], CloseReader.read
    monkeypatch.setattr(CloseReader, "read", lambda *given: readings.append(given) or read(*given))
    reading.reader("meaning")(
        " ".join(f"I keep {n} hens in the far field, {'and so ' * 30}." for n in range(90))
    )
    assert 0 < len(readings) <= 30
