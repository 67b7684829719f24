import pytest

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
