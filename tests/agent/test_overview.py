"""The overview holds what `prepare` puts in every prompt, and nothing else."""

import io

import pytest

from memory_manager.agent import Archivist
from memory_manager.agent.prompt.overview import overview
from memory_manager.transfer import import_memories
from tests.agent.chatting import Chat, sqlite_only, texts

HABITS = [
    f"Likes habit number {number} of a list, each told at such length that it fits in no gap"
    for number in range(40)
]


def in_every_prompt(archivist, person):
    """A match takes the room that background facts have in a prompt which nothing matches."""
    known = texts(person.browse(limit=1000).items)
    chat = Chat(archivist, person)
    prompts = [
        chat.prepare(message).prompt for message in ("Hello", "What is in the quarterly zeppelin report?")
    ]
    return {text for text in known if all(text in prompt for prompt in prompts)}


@pytest.fixture
def known(store, dana):
    for part in ("north", "south", "east", "west"):
        dana.remember(f"The quarterly zeppelin report for the {part} says " + "much " * 500, category="Work")
    dana.remember("Kite & Co is billed in GBP", category="Customers", pinned=True)
    dana.remember("Northfield Dental has 25 seats", category="Customers")
    dana.remember("Works from Lisbon", category="about you")
    for habit in HABITS:
        dana.remember(habit, category="Preferences")
    for agent in ("Milky", "Editor"):
        acting = store.as_user("dana", "acme", agent=agent)
        acting.remember(f"Told {agent} a secret", category="Private", agent_only=True, pinned=True)
        acting.remember(f"{agent} heard of a merger" + ", and more" * 10, category="Work", agent_only=True)


@pytest.mark.usefixtures("known")
@pytest.mark.parametrize("settings", [{}, {"budget": 0}, {"budget": 600, "load_all": True}])
def test_it_holds_each_agents_standing_facts_here_and_in_another_process(store, open_store, dana, settings):
    archivists = [Archivist(store, agent="Milky", **settings), Archivist(store, agent="Editor", budget=300)]
    for archivist in archivists:
        Chat(archivist, dana).prepare("Hello")
    for archivist in archivists:
        always = in_every_prompt(archivist, dana)
        for person in (dana, open_store().as_user("dana", "acme")):
            shown = overview(person, preferred=archivist.agent)
            assert (shown.agent, shown.agents) == (archivist.agent, ["Editor", "Milky"])
            assert set(texts(shown.loaded)) == always
            assert {*texts(shown.loaded), *texts(shown.left_out)} >= {*HABITS, "Works from Lisbon"}
            assert shown.left_out
            assert not always & set(texts(shown.left_out))


@sqlite_only
def test_an_imported_profile_stands_and_a_pause_empties_it(open_store, archivist, dana):
    import_memories(dana, io.StringIO("- I am allergic to sesame\n- The printer is on floor 3"))
    assert "allergic to sesame" in Chat(archivist, dana).prepare("Hello").prompt
    for person in (dana, open_store().as_user("dana", "acme")):
        assert texts(overview(person).loaded) == ["I am allergic to sesame"]
    dana.pause()
    assert overview(dana).loaded == []


@sqlite_only
def test_it_names_no_agent_that_the_person_has_not_met(store, dana):
    for habit in HABITS[:5]:
        dana.remember(habit, category="Preferences")
    Chat(Archivist(store, agent="Another tenant's", budget=400), store.as_user("sam")).say("Hello")
    shown = overview(dana, preferred="Another tenant's")
    assert (shown.agent, shown.agents, len(shown.loaded), len(shown.left_out)) == (None, [], 2, 3)
