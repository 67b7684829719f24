"""Changing, deleting, restoring and erasing many memories at once."""

from datetime import timedelta

import pytest
from sqlalchemy import Engine, event

from memory_manager import HashedEmbedder, InvalidInput, MemoryStore, NewMemory, NotAllowed, NotFound
from memory_manager.agent import Archivist
from memory_manager.storage.database import Database
from tests.durability.contents import all_rows, texts
from tests.quotes.talking import Chat


@pytest.fixture
def ids(dana):
    return [memory.id for memory in dana.remember_many(["Likes tea", "Owns a kayak", "Plays chess"])]


def test_many_are_deleted_restored_and_erased(dana, ids):
    assert dana.delete_many([*ids[:2], ids[0]]) == 2
    assert (texts(dana), dana.delete_many(ids[:2])) == (["Plays chess"], 0)
    assert [memory.id for memory in dana.restore_many(ids[::-1])] == ids[::-1]
    assert [entry.action for entry in dana.history(ids[0])] == ["learned", "deleted", "restored"]
    assert [entry.action for entry in dana.history(ids[2])] == ["learned"]
    assert (dana.erase_many(ids[1:]), dana.erase_many(ids[1:])) == (2, 0)
    assert (texts(dana), dana.recently_deleted()) == (["Likes tea"], [])


@pytest.mark.parametrize("verb", ["delete_many", "restore_many", "erase_many", "update_many"])
@pytest.mark.parametrize(
    ("other", "refusal"), [("unknown", NotFound), ("private", NotFound), ("shared", NotAllowed)]
)
def test_one_refusal_changes_nothing(store, dana, ids, verb, other, refusal):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam = store.as_user("sam", "acme")
    others = {"private": sam.remember("Rows").id, "shared": sam.remember("Lunch is free", audience="org").id}
    if verb == "restore_many":
        dana.delete_many(ids)
    before = all_rows(store)
    with pytest.raises(refusal):
        getattr(dana, verb)(
            [*ids, others.get(other, other)], **({"pinned": True} if "update" in verb else {})
        )
    assert all_rows(store) == before


def test_an_agent_may_only_delete(store, dana, ids):
    agent = store.as_user("dana", "acme", agent="milky")
    agent.delete_many(ids)
    assert {memory.removed_reason for memory in dana.recently_deleted()} == {"agent_choice"}
    for refused in (agent.restore_many, agent.erase_many):
        with pytest.raises(NotAllowed):
            refused(ids)


def test_a_lone_id_is_not_taken_letter_by_letter(dana, ids):
    with pytest.raises(InvalidInput, match="must be a list"):
        dana.delete_many(ids[0])


def test_quotes_go_with_facts(dana, ids):
    turn = dana.past_turn(Chat(dana, "milky", "c1").say("Any film tips?", "Try a western"))
    both = [ids[0], turn.question.id]
    assert dana.delete_many(both) == 2
    assert [memory.state for memory in dana.restore_many(both)] == ["live", "live"]
    assert dana.erase_many(both) == 2
    assert (dana.past_turns("film").items, len(texts(dana))) == ([], 2)


def test_updating_many_leaves_alone_what_is_so_already(dana, ids):
    dana.update(ids[0], category="Hobbies")
    assert {memory.category for memory in dana.update_many(ids, category="Hobbies")} == {"Hobbies"}
    assert [len(dana.history(id_)) for id_ in ids] == [2, 2, 2]


def test_restoring_many_lifts_only_an_expiry_that_has_passed(dana, clock):
    soon, later = clock() + timedelta(days=1), clock() + timedelta(days=9)
    ran_out, deleted = dana.remember_many([NewMemory(text=str(at), expires_at=at) for at in (soon, later)])
    dana.delete(deleted.id)
    clock.advance(days=2)
    assert [memory.id for memory in dana.recently_deleted()] == [ran_out.id, deleted.id]
    assert [memory.expires_at for memory in dana.restore_many([ran_out.id, deleted.id])] == [None, later]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_erasing_many_scrubs_once(dana, ids, monkeypatch):
    scrubs, scrub = [], Database.scrub
    monkeypatch.setattr(Database, "scrub", lambda self: scrubs.append(scrub(self)))
    dana.erase_many(ids)
    assert len(scrubs) == 1


def test_the_statements_do_not_grow_with_the_memories(postgres, clock):
    def statements(person, size):
        ids, sent = [m.id for m in person.remember_many([f"w{size}x{n}" for n in range(size)])], []

        def note(*arguments):
            sent.append(arguments[2])

        event.listen(Engine, "before_cursor_execute", note)
        person.delete_many(ids)
        person.erase_many(ids)
        event.remove(Engine, "before_cursor_execute", note)
        return len(sent)

    with postgres.empty_database() as url, MemoryStore(url, HashedEmbedder(), clock) as store:
        assert 0 < statements(store.as_user("sam"), 60) <= statements(store.as_user("dana"), 3)


def test_recently_deleted_is_searched_as_the_list_is(dana, ids):
    dana.remember("Zoë is the vet", category="Pets", source="Call notes")
    dana.clear_all()
    found = {
        query: [m.text for m in dana.recently_deleted(query=query)]
        for query in ("KAY", "ayak", "zoe pet call")
    }
    assert found == {"KAY": ["Owns a kayak"], "ayak": [], "zoe pet call": ["Zoë is the vet"]}
    assert len(dana.recently_deleted(query="tea", limit=1)) == 1


def test_only_the_person_opens_a_fact_to_their_other_agents(store, dana):
    milky, other = (store.as_user("dana", "acme", agent=name) for name in ("milky", "other"))
    seats = milky.remember("Northfield has 25 seats", agent_only=True)
    other.remember("Northfield has 40 seats", agent_only=True)
    with pytest.raises(NotAllowed):
        milky.update(seats.id, agent_only=False)
    assert dana.update(seats.id, agent_only=False).agent is None
    assert (other.get(seats.id).id, len(dana.conflicts())) == (seats.id, 1)
    assert dana.update(seats.id, agent_only=True).agent == "milky"
    with pytest.raises(InvalidInput):
        dana.update(dana.remember("Likes tea").id, agent_only=True)


def test_unarchiving_brings_back_only_what_archiving_ended(store, dana):
    archivist, here = Archivist(store, agent="milky"), store.as_user("dana", "acme", conversation="c1")
    for text in ("Ended with the first session", "Ended by archiving"):
        archivist.end(dana, conversation="c1", wait=True)
        archivist.prepare(dana, "Hello", conversation="c1")
        here.remember(text, scope="conversation", lifetime="conversation")
    dana.update_conversation("c1", archived=True)
    assert texts(dana) == []
    dana.update_conversation("c1", archived=False)
    assert [(m.text, m.lifetime) for m in dana.browse().items] == [("Ended by archiving", "conversation")]
