import pytest

from benchmarks import dialogues
from benchmarks.bench import RememberingMiniLM
from memory_manager import MemoryStore
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat
from tests.agent.provider import provider_server
from tests.agent.reading import reader


@pytest.fixture(scope="session", params=["meaning", "fallback"])
def read(request):
    return reader(request.param)


@pytest.fixture
def archivist(store):
    return Archivist(store, agent="Milky")


@pytest.fixture
def chat(archivist, dana):
    return Chat(archivist, dana)


@pytest.fixture(scope="module")
def reading_archivist(tmp_path_factory):
    """With the default embedder, and so with close reading."""
    with MemoryStore(tmp_path_factory.mktemp("reading") / "memory.db", RememberingMiniLM()) as store:
        yield Archivist(store, agent="Milky")
        assert store.check() == []


@pytest.fixture
def player_after(reading_archivist, request):
    def say(*messages):
        player = dialogues.Player(reading_archivist, dialogues.Clock(), f"person-{hash(request.node.name)}")
        for message in messages:
            player.say(message)
        return player

    return say


@pytest.fixture
def after(player_after):
    """Gives the facts, and the number of conflicts."""

    def say(*messages):
        player = player_after(*messages)
        return sorted(player.facts()), len(player.person.conflicts())

    return say


@pytest.fixture(scope="module")
def _provider_server():
    with provider_server() as server:
        yield server


@pytest.fixture
def provider(_provider_server, monkeypatch):
    """A loopback server that the real Anthropic and OpenAI clients are pointed at."""
    for name, value in _provider_server.environment.items():
        monkeypatch.setenv(name, value)
    yield _provider_server
    _provider_server.reset()
