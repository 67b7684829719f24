from datetime import timedelta

import pytest

from memory_manager import EarlierVersion, NewMemory, NotAllowed, NotFound, NotRemembered, Source


@pytest.fixture
def agent(store):
    return store.as_user("dana", "acme", agent="milky")


def test_a_memory_comes_back_as_it_was_given(dana, clock):
    source = Source(label="Ticket #4630", url="/tickets/4630", at=clock() - timedelta(days=3))
    ends = clock() + timedelta(days=7, microseconds=1)
    saved = dana.remember("  Zoë: 100% 模型\nsecond line ", category="Team", source=source, expires_at=ends)
    assert (saved.text, saved.category, saved.source) == ("Zoë: 100% 模型\nsecond line", "Team", source)
    assert (saved.version, saved.owner, saved.expires_at, saved.created_at) == (1, "dana", ends, clock())
    assert (saved.audience, saved.scope, saved.lifetime, saved.reader_count) == ("me", "workspace", "long", 1)
    assert (saved.uses, saved.last_used) == (0, None)
    assert dana.get(saved.id) == saved


def test_many_come_back_one_for_each_item_in_order(dana):
    known = dana.remember("Known")
    saved = dana.remember_many(["One", NewMemory(text="Two", category="Team"), "known", " ONE"])
    assert [memory.text for memory in saved] == ["One", "Two", "Known", "One"]
    assert (saved[2].id, saved[3].id) == (known.id, saved[0].id)
    assert dana.browse().total == 3
    assert dana.remember_many([]) == []


@pytest.mark.parametrize("again", ["CAFÉ  IN DER\nSTRASSE", "cafe\u0301 in der straße"])
def test_case_spacing_and_unicode_spelling_make_no_new_memory(dana, again):
    first = dana.remember("Café in der Straße")
    assert dana.remember(again).id == first.id
    assert len(dana.history(first.id)) == 1


def test_the_same_text_in_another_scope_or_for_one_agent_is_its_own_memory(dana, agent):
    saved = [
        dana.remember("Tea"),
        dana.remember("Tea", scope="account"),
        agent.remember("Tea", agent_only=True),
    ]
    assert len({memory.id for memory in saved}) == 3


def test_the_longer_life_wins(dana, clock):
    soon, later = clock() + timedelta(days=1), clock() + timedelta(days=9)
    dana.remember("On call", lifetime="short", expires_at=soon)
    longer = dana.remember("On call", expires_at=later)
    assert (longer.lifetime, longer.expires_at) == ("long", later)
    assert dana.remember("On call", lifetime="short", expires_at=soon) == longer
    assert dana.remember("On call").expires_at is None


def test_an_agent_cannot_bring_back_a_deleted_fact_but_the_person_can(dana, agent):
    dana.delete(dana.remember("Door code is 4411").id)
    for options in ({}, {"scope": "account"}, {"agent_only": True}):
        with pytest.raises(NotRemembered) as refusal:
            agent.remember("door  CODE is 4411", **options)
        assert refusal.value.reason == "forgotten"
    other = agent.remember("Something else")
    with pytest.raises(NotRemembered):
        agent.edit(other.id, "Door code is 4411")
    back = dana.remember("Door code is 4411")
    assert agent.remember("Door code is 4411").id == back.id


def test_an_agent_cannot_restore_a_deleted_fact(dana, agent):
    memory = dana.remember("Door code is 4411")
    dana.delete(memory.id)
    with pytest.raises(NotAllowed):
        agent.restore(memory.id)


def test_one_forgotten_item_stops_remember_many_and_is_an_outcome_in_offer(dana, agent):
    dana.delete(dana.remember("Gone").id)
    dana.remember("Known")
    with pytest.raises(NotRemembered):
        agent.remember_many(["New", "Gone"])
    assert dana.count() == 1
    offered = agent.offer(["New", "Gone", "Known", "new"])
    assert [item.outcome for item in offered] == ["added", "forgotten", "duplicate", "duplicate"]
    assert [item.memory and item.memory.text for item in offered] == ["New", None, "Known", "New"]


def test_while_paused_nothing_is_learned_or_recalled(store, dana, agent):
    memory = dana.remember("Likes tea")
    dana.pause()
    for handle in (dana, agent):
        with pytest.raises(NotRemembered) as refusal:
            handle.remember("Likes cake")
        assert refusal.value.reason == "paused"
        assert handle.recall("tea", min_score=0) == []
    assert [item.outcome for item in agent.offer(["Likes cake"])] == ["paused"]
    assert agent.browse().items == []
    with pytest.raises(NotAllowed):
        agent.resume()
    assert (dana.paused, store.as_user("sam", "acme").paused) == (True, False)
    assert dana.edit(memory.id, "Likes green tea").version == 2
    dana.resume()
    assert len(agent.recall("tea")) == 1


def test_past_the_visitor_limit_the_weakest_learned_fact_gives_way(open_store, clock):
    store = open_store(visitor_limit=2)
    dana, agent = store.as_user("dana"), store.as_user("dana", agent="milky")
    dana.remember_many(["Typed one", "Typed two", "Typed three"])
    agent.remember("Likes tea", agent_only=True)
    clock.advance(hours=1)
    unused = agent.remember("Owns a bicycle", agent_only=True)
    agent.recall("tea", response_id="r1")
    agent.remember("Speaks Welsh", agent_only=True)
    assert [(m.id, m.removed_reason) for m in dana.recently_deleted()] == [(unused.id, "over_limit")]
    assert agent.remember("Owns a bicycle", agent_only=True).state == "live"


def test_at_the_visitor_limit_notes_give_way_first_and_the_profile_last(open_store, clock):
    store = open_store(visitor_limit=3)
    dana, agent = store.as_user("dana"), store.as_user("dana", agent="milky")

    def learn(text, category):
        clock.advance(hours=1)
        agent.offer([NewMemory(text=text, category=category, agent_only=True)])
        return {memory.text for memory in dana.browse().items}

    learn("Is called Dana", "About you")
    learn("Owns a bicycle", "General")
    learn("Visitor asked about shipping", "Topics")
    agent.recall("shipping", response_id="r1")
    assert learn("Visitor asked about tax", "Topics") == {
        "Is called Dana",
        "Owns a bicycle",
        "Visitor asked about tax",
    }
    facts = learn("Likes tea", "Preferences")
    assert facts == {"Is called Dana", "Owns a bicycle", "Likes tea"}
    assert learn("Visitor asked about refunds", "Topics") == facts
    assert learn("Is building a shed", "Projects") == {"Is called Dana", "Is building a shed", "Likes tea"}
    assert learn("Speaks Welsh", "About you") == {"Is called Dana", "Speaks Welsh", "Likes tea"}
    assert learn("Lives in Leeds", "About you") == {"Lives in Leeds", "Speaks Welsh", "Likes tea"}


def test_an_import_keeps_history_adds_nothing_twice_and_can_be_undone(dana, clock):
    replaced = clock() - timedelta(days=30)
    items = [
        NewMemory(text="40 seats", earlier=[EarlierVersion(text="25 seats", replaced_at=replaced)]),
        "Tea",
    ]
    own = dana.remember("tea")
    seen = []
    assert dana.preview_import([*items, "40 SEATS"]) == ("added", "duplicate", "duplicate")
    batch = dana.import_memories(items, progress=lambda *counts: seen.append(counts))
    assert (batch.outcomes, seen[-1]) == (("added", "duplicate"), (2, 2))
    history = dana.history(dana.browse("seats").items[0].id)
    assert [(e.action, e.text, e.replaced_at) for e in history] == [
        ("imported", "25 seats", replaced),
        ("edited", "40 seats", None),
    ]
    assert dana.import_memories(items).outcomes == ("duplicate", "duplicate")
    with pytest.raises(NotFound):
        dana.store.as_user("sam", "acme").undo_import(batch.id)
    assert dana.undo_import(batch.id) == 1
    assert dana.browse().items == [own]
    assert dana.import_memories(items).outcomes == ("added", "duplicate")


def test_an_import_brings_back_neither_deleted_nor_corrected_text(dana):
    dana.import_memories(["25 seats", "Door code is 4411"])
    dana.edit(dana.browse("seats").items[0].id, "40 seats")
    dana.delete(dana.browse("door").items[0].id)
    assert dana.import_memories(["25 seats", "Door code is 4411"]).outcomes == ("forgotten", "forgotten")


def test_an_imported_memory_with_history_keeps_the_longer_life_of_its_duplicate(dana, clock):
    brief = NewMemory(
        text="Tea", earlier=[EarlierVersion(text="Coffee")], expires_at=clock() + timedelta(days=1)
    )
    dana.import_memories([brief, "tea"])
    assert [memory.expires_at for memory in dana.browse().items] == [None]
