"""Erasure reaches the logs, notes, names and queues that a fact came from."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored, visit
from tests.agent.provider import MODELS, Answer, finding


def fact_about(memories, word):
    [memory] = [memory for memory in memories.browse(word).items if memory.kind == "fact"]
    return memory


@sqlite_only
def test_erasing_a_fact_leaves_no_byte_of_it(chat, dana, store, database):
    dana.remember("Kite & Co is billed in GBP")
    context = chat.say("I'm allergic to quokkaberries. Is Kite & Co billed in GBP?", "Quokkaberries, noted.")
    context.memories.set_note("menu", "No quokkaberries in the sauce")
    later = chat.another("c2")
    later.say("Let's talk about quokkaberries")
    later.say("In this channel, dessert comes first")
    later.say("What am I allergic to?", "The little quokkaberries.").memories.set_note(
        "quokkaberries", "Avoid"
    )
    later.say("Is Kite & Co billed in GBP?", label="quokkaberries")
    unrelated = chat.another("c3")
    unrelated.say("Do you offer European shipping?", "Yes, even for quokkaberries.").memories.set_note(
        "n", "Ask DHL"
    )
    assert b"quokkaberr" in on_disk(database)

    dana.erase(fact_about(dana, "quokkaberries").id)

    assert b"quokkaberr" not in on_disk(database)
    for conversation in (chat, later, unrelated):
        conversation.end()
    assert b"quokkaberr" not in on_disk(database)
    assert {"Ask DHL", "Visitor asked about European shipping"} < set(stored(dana))
    assert "Dessert comes first" in later.say("Go on").prompt


def test_erasing_a_fact_takes_the_reviews_notes_that_name_it(chat, dana, database):
    chat.say("What are quetiapine withdrawal symptoms? Do you offer European shipping?")
    chat.say("Remember that I take quetiapine")
    chat.end()
    assert "Visitor asked about quetiapine withdrawal symptoms" in stored(dana)
    [fact] = [memory for memory in dana.browse().items if memory.text == "I take quetiapine"]
    dana.erase(fact.id)
    assert (stored(dana), dana.recently_deleted()) == (["Visitor asked about European shipping"], [])
    if not database.startswith("postgresql"):
        assert b"quetiapine" not in on_disk(database)


@sqlite_only
def test_erasing_a_shared_fact_reaches_the_log_of_a_colleague_who_was_told_it(chat, store, database):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam = store.as_user("sam", "acme")
    fact = sam.remember("The launch codename is Zarquon", audience="org")
    assert "Zarquon" in chat.say("What is the launch codename?").plain_reply
    sam.erase(fact.id)
    assert b"zarquon" not in on_disk(database)


@sqlite_only
def test_erasing_a_person_leaves_no_byte_of_them(archivist, store, database):
    for workspace in ("acme", "other"):
        chat = Chat(archivist, store.as_user("ysolde", workspace), "talk-xq")
        chat.say("Let's talk about marzipan. I live in Tromsdalen.", "Marzipan it is.").memories.set_note(
            "recipe", "Bitter almonds"
        )
    visit(archivist, "sam", "Do you offer European shipping?")
    store.erase_user("ysolde")
    for trace in (b"ysolde", b"talk-xq", b"marzipan", b"tromsdalen", b"almonds"):
        assert trace not in on_disk(database)
    assert archivist.living_memory("acme").waiting_conversations == 1


@pytest.mark.parametrize("erased", ["fact", "person"])
def test_a_reply_that_was_streaming_during_the_erasure_is_not_logged(chat, dana, store, archivist, erased):
    chat.say("I live in Tromsdalen")
    context = chat.prepare("I live in Tromsdalen, as you know")
    dana.erase(fact_about(dana, "Tromsdalen").id) if erased == "fact" else store.erase_user("dana")
    archivist.observe(context, "Tromsdalen, yes.")
    chat.end()
    assert (stored(dana), archivist.living_memory("acme").waiting_characters) == ([], 0)


@pytest.mark.parametrize("removal", ["erase", "erase_user", "forget"])
def test_learning_under_way_cannot_bring_it_back(store, dana, provider, removal):
    chat = Chat(Archivist(store, agent="Milky", model=MODELS[0]), dana)
    provider.finds(finding("I live in Tromsdalen", "I moved to Tromsdalen"))
    chat.say("I moved to Tromsdalen")
    missed = finding("I moved home to Tromsdalen", "I moved to Tromsdalen")
    held = provider.finds(missed, channel="Tromsdalen", hold=threading.Event())
    with ThreadPoolExecutor(1) as pool:
        reviewing = pool.submit(chat.end)
        assert held.arrived.wait(10)
        if removal == "erase":
            dana.erase(fact_about(dana, "Tromsdalen").id)
        elif removal == "forget":
            assert chat.another("c2").prepare("Forget Tromsdalen").forgotten
        else:
            store.erase_user("dana")
        held.hold.set()
        assert reviewing.result() == []
    assert (stored(dana), dana.channels()) == ([], ["general"])


def test_a_reflection_under_way_is_discarded_when_one_of_its_visitors_is_erased(store, provider):
    archivist = Archivist(store, agent="Milky", reflection_model=MODELS[0])
    for number in range(9):
        visit(archivist, f"visitor{number}", "Do you offer European shipping?")
    point = {"text": "European shipping", "visitors": [1, 2, 3]}
    held = provider.structured = Answer(
        {"frequent_topics": [point], "hard_questions": [], "patterns": []}, hold=threading.Event()
    )
    with ThreadPoolExecutor(1) as pool:
        reflecting = pool.submit(visit, archivist, "ysolde", "Hello")
        assert held.arrived.wait(10)
        store.erase_user("ysolde")
        held.hold.set()
        reflecting.result()
    living = archivist.living_memory("acme")
    assert (living.text, living.waiting_conversations) == ("", 9)


@sqlite_only
def test_no_logged_reply_repeats_a_secret_or_a_forgotten_fact(chat, archivist):
    chat.say("I live in Tromsdalen")
    chat.say("Hello", "How is Tromsdalen?")
    chat.say("Forget Tromsdalen. Why?", "Tromsdalen is gone.")
    chat.say("My password is Hunter2. Good?", "Hunter2 is weak.")
    assert archivist.living_memory("acme").waiting_characters == len("Hello" + "Why?" + "Good?")
