import pytest

from tests.quotes.talking import Chat


@pytest.fixture
def chat(dana):
    return Chat(dana)
