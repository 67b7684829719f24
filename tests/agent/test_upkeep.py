"""`memory-manager maintain` has no Archivist, and still reviews what a closed tab left."""

from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from memory_manager import HashedEmbedder, MemoryStore
from memory_manager.agent import Archivist
from memory_manager.agent.upkeep import stand_in
from memory_manager.cli.app import app
from tests.agent.chatting import Chat, sqlite_only, stored
from tests.agent.provider import MODELS

QUESTION = "Do you offer European shipping?"
NOTE = "Visitor asked about European shipping"


@pytest.fixture
def elsewhere(open_store):
    store = open_store()
    stand_in(store)
    return store


def test_the_command_reviews_a_conversation_whose_tab_was_closed(tmp_path):
    an_hour_ago = datetime.now(UTC) - timedelta(hours=1)
    with MemoryStore(tmp_path / "memory.db", HashedEmbedder(), lambda: an_hour_ago) as store:
        dana = store.as_user("dana")
        Chat(Archivist(store, agent="Milky"), dana).say(QUESTION)
        assert CliRunner().invoke(app, ["maintain", "--db", str(tmp_path / "memory.db")]).exit_code == 0
        assert stored(dana) == [NOTE]


def test_each_agent_keeps_its_own_choice_about_sharing(store, dana, elsewhere, clock):
    Chat(Archivist(store, agent="Milky"), dana).say(QUESTION)
    Chat(Archivist(store, agent="Open", agent_only=False), dana, "c2").say("Do you sell gift cards?")
    clock.advance(hours=1)
    elsewhere.maintain()
    assert {m.learned_by: m.agent for m in dana.browse().items} == {"Milky": "Milky", "Open": None}


@sqlite_only
def test_ten_closed_tabs_are_reflected_on(store, archivist, elsewhere, clock):
    for number in range(10):
        Chat(archivist, store.as_user(f"visitor{number}", "acme")).say(QUESTION)
    clock.advance(hours=1)
    elsewhere.maintain()
    living = archivist.living_memory("acme")
    assert ("european shipping" in living.text, living.waiting_characters) == (True, 0)


@sqlite_only
def test_an_agent_with_a_model_has_a_day_to_do_its_own_review(store, dana, elsewhere, provider, clock):
    provider.finds()
    Chat(Archivist(store, agent="Milky", model=MODELS[0]), dana).say(QUESTION)
    clock.advance(hours=23)
    elsewhere.maintain()
    assert stored(dana) == []
    clock.advance(hours=1)
    elsewhere.maintain()
    assert stored(dana) == [NOTE]
