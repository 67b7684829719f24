import re

from memory_manager import Knowledge, NewMemory
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored, texts


def test_a_recruiter_who_returns_a_week_later_picks_up_the_thread(chat, open_store, clock):
    chat.say("I'm interested in machine learning roles. Tell me about your TypeScript experience.")
    chat.say("Have you done a distributed systems project?")
    chat.end()
    clock.advance(days=7)
    restarted = open_store()
    archivist = Archivist(restarted, agent="Milky")
    restarted.maintain()
    context = Chat(archivist, restarted.as_user("dana", "acme"), "c2").say(
        "What about that distributed systems project you mentioned?"
    )
    assert (context.familiarity, len(context.messages)) == ("returning", 1)
    assert {hit.memory.text: hit.via for hit in context.hits} == {
        "Visitor asked about distributed systems project": "match",
        "Visitor asked about TypeScript experience": "preloaded",
        "I'm interested in machine learning roles": "preloaded",
    }


@sqlite_only
def test_agent_b_does_not_know_about_the_conversation_with_agent_a(chat, dana, store):
    chat.say("I live in Lisbon. Do you offer European shipping?")
    chat.say("Across all my projects, I prefer Lisbon time")
    chat.end()
    context = Chat(Archivist(store, agent="B"), dana, "c2").say("Do I live in Lisbon? European shipping?")
    assert (context.hits, context.familiarity) == ([], "first-time")
    assert [memory.agent for memory in dana.browse().items] == ["Milky"] * 3


@sqlite_only
def test_agents_can_be_set_to_share_what_they_learn(dana, store):
    Chat(Archivist(store, agent="A", agent_only=False), dana).say("I live in Lisbon")
    assert texts(Chat(Archivist(store, agent="B"), dana, "c2").say("Do I live in Lisbon?").hits) == [
        "I live in Lisbon"
    ]


@sqlite_only
def test_the_201st_fact_pushes_out_the_weakest_and_a_host_may_load_all_200(chat, dana, store, clock):
    dana.remember("Added by hand")
    chat.say("I'm looking for a dentist")
    agent = store.as_user("dana", "acme", agent="Milky")
    agent.remember_many(
        NewMemory(text=f"Order {number} was shipped", agent_only=True) for number in range(199)
    )
    clock.advance(days=1)
    assert dana.count() == 201
    chat.say("My city is Lisbon")
    [pushed_out] = dana.recently_deleted()
    assert (pushed_out.text, pushed_out.removed_reason) == ("I'm looking for a dentist", "over_limit")
    assert len(chat.another("c2").say("Hello").hits) == 5
    assert len(Chat(Archivist(store, agent="Milky", load_all=True), dana, "c3").say("Hello").hits) == 200
    dana.restore(pushed_out.id)
    assert pushed_out.text in stored(dana)


def test_what_the_person_asked_to_be_remembered_neither_counts_nor_gives_way(open_store, clock):
    store = open_store(visitor_limit=2)
    dana = store.as_user("dana", "acme")
    chat = Chat(Archivist(store, agent="Milky"), dana)
    for message in (
        "Remember that I am allergic to penicillin",
        "I speak Welsh",
        "Remember that I speak Welsh",
        "I like tea",
        "I like rowing",
        "Across all my projects, I use metric",
    ):
        clock.advance(minutes=1)
        chat.say(message)
    assert dana.recently_deleted() == []
    chat.say("I like jazz")
    assert texts(dana.recently_deleted()) == ["I like rowing"]
    assert dana.count() == 5
    assert {memory.agent for memory in dana.browse().items} == {"Milky"}
    assert store.check() == []


@sqlite_only
def test_nothing_is_stored_or_logged_for_an_anonymous_visitor(store, database, caplog):
    caplog.set_level("DEBUG", "memory_manager")
    archivist = Archivist(store, agent="Milky", search=lambda *_: [Knowledge(text="We ship to Europe.")])
    before = on_disk(database)
    chat = Chat(archivist, None)
    context = chat.say("I live in Lisbon. Do you offer European shipping?")
    assert (context.familiarity, texts(context.hits)) == ("anonymous", ["We ship to Europe."])
    assert "not signed in" in chat.say("Remember that I row").plain_reply
    assert len(chat.say("Thanks").messages) == 5
    chat.end()
    assert on_disk(database) == before
    assert {record.module for record in caplog.records} == {"tracing"}
    assert not re.search("Lisbon|Europe|row|Thanks", caplog.text)


@sqlite_only
def test_who_they_are_and_what_came_last_is_still_in_the_prompt_after_the_greeting(chat, dana):
    chat.say("Remember that I carry an EpiPen. Do you offer European shipping?")
    chat.say("Always answer in French")
    chat.end()
    later = chat.another("c2")
    later.say("Hi")
    context = later.say("Suggest a recipe")
    assert texts(context.hits) == [
        "I carry an EpiPen",
        "Always answer in French",
        "Visitor asked about European shipping",
    ]
    assert {memory.uses for memory in dana.browse().items} == {0}
    assert "This message deleted no memory" in context.prompt
