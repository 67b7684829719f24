import pytest

from memory_manager import NotRemembered
from memory_manager.service.facts import corrections
from memory_manager.service.facts.admission import deleted_twin
from memory_manager.service.facts.intake import intake
from memory_manager.service.runtime.handles import reading
from tests.durability.contents import texts


def test_a_word_processors_quotes_make_no_new_memory(dana):
    assert dana.remember("Zoë’s “big” day") == dana.remember('Zoë\'s "big" day')


def test_another_wording_makes_no_second_copy(store, dana):
    agent = store.as_user("dana", "acme", agent="milky")
    first = dana.remember("I don't swim on Fridays")
    assert dana.remember("On Fridays, I do not swim.") == first
    assert [(o.outcome, o.memory.id) for o in agent.offer(["I dont swim on Fridays!"])] == [
        ("duplicate", first.id)
    ]
    batch = dana.import_memories(["On Fridays I don't swim", "Priya is my manager", "My manager is Priya."])
    assert batch.outcomes == ("duplicate", "added", "duplicate")
    agent.edit(agent.remember("Swims").id, "On Fridays I don't swim :(")
    assert store.maintain().merged == 1
    assert texts(dana) == ["I don't swim on Fridays", "Priya is my manager"]


def test_another_wording_is_no_way_round_a_deletion(store, dana):
    agent, again = store.as_user("dana", "acme", agent="milky"), "My manager is Priya."
    gone, other = dana.remember_many(["Priya is my manager", "Has a manager"])
    dana.delete(gone.id)
    assert agent.offer([again])[0].outcome == "forgotten"
    assert dana.import_memories([again]).outcomes == ("forgotten",)
    for attempt in (lambda: agent.remember(again), lambda: agent.edit(other.id, again)):
        with pytest.raises(NotRemembered):
            attempt()
    with reading(agent) as step:
        assert [deleted_twin(step, text) for text in (again, other.text, "New")] == [gone.id, None, None]

    typed = dana.remember(again)
    assert agent.remember(gone.text).id == typed.id


def test_wordings_of_one_fact_under_one_key_do_not_conflict(dana):
    dana.remember("Priya is my manager", key="manager")
    dana.remember("My manager is Priya", key="manager", scope="account")
    assert dana.conflicts() == []


@pytest.mark.parametrize("verb", ["delete", "retract"])
def test_what_an_agent_removed_by_its_own_choice_can_be_stored_again(store, dana, verb):
    agent = store.as_user("dana", "acme", agent="milky")
    for memory in dana.remember_many(["Likes tea", "Rows", "Swims"]):
        getattr(agent, verb)(memory.id)
    assert {memory.removed_reason for memory in dana.recently_deleted()} == {"agent_choice"}
    assert dana.history(memory.id)[-1].agent == "milky"
    assert agent.offer(["Likes tea"])[0].outcome == "added"
    assert dana.import_memories(["Rows"]).outcomes == ("added",)
    assert dana.restore(memory.id).removed_reason is None


def test_a_deletion_that_the_person_asked_for_holds(store, dana, clock):
    agent = store.as_user("dana", "acme", agent="milky")
    asked, confirmed, copy = dana.remember_many(["Likes tea", "Rows", "Swims"])
    agent.delete(confirmed.id)
    with intake(agent) as write:
        corrections.delete(write, asked.id, asked=True)
        corrections.delete(write, confirmed.id, asked=True)
    dana.delete(dana.remember("Swims", scope="account").id)
    clock.advance(hours=1)
    for memory in (asked, copy):
        agent.delete(memory.id)
    assert {offered.outcome for offered in agent.offer(["Likes tea", "Rows", "Swims"])} == {"forgotten"}
