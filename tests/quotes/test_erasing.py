"""Erasure leaves no byte of a quote: not its words, its vector, or a reply that repeated it."""

import gc

import pytest

from memory_manager import NotFound
from memory_manager.agent import Archivist
from memory_manager.service.conversations.quotes import removal
from memory_manager.service.conversations.quotes.index import QuoteIndex
from memory_manager.service.runtime import handles
from tests.durability.contents import all_rows
from tests.quotes.talking import Chat
from tests.service.test_erasure import stored_bytes

KEPT = {"What is a neap tide?", "A weak one"}


def indexed(word):
    gc.collect()
    return any(index.holding(frozenset([word])) for index in gc.get_objects() if type(index) is QuoteIndex)


@pytest.fixture
def said(chat, dana):
    """A fact, and the bytes of every quote that has to do with it."""
    fact = dana.remember("Keeps a weevil")
    chat.say("My pet is a zyzzyva", "Is the quokka jealous?", teaches=[fact], response_id="r1")
    chat.say("Not at all")
    Chat(dana, conversation="c2").say("Which pet do I have?", "A zyzzyva, and a wombat", recalls=True)
    Chat(dana, conversation="c3").say("Which wombat?", "You have a zyzzyva", recalls=True)
    Chat(dana, conversation="c4").say("What is a neap tide?", "A weak one")
    assert indexed("zyzzyva")
    stored = [row["vector"] for row in all_rows(dana.store)["mm_quote"]]
    return fact, [b"zyzzyva", b"quokka", *stored[:3]]


ERASURES = {
    "fact": lambda dana, fact: dana.erase(fact.id),
    "quote": lambda dana, _: dana.erase(dana.past_turn("r1").question.id),
    "deleted quotes": lambda dana, _: dana.erase_quotes(dana.delete_turn("r1")),
    "turn": lambda dana, _: dana.erase_turn("r1"),
    "conversation": lambda dana, _: dana.erase_conversation("c1"),
    "account": lambda dana, _: dana.store.erase_user("dana"),
}


@pytest.mark.parametrize("what", ERASURES)
def test_no_byte_is_left(database, store, chat, dana, said, what):
    fact, traces = said
    Chat(store.as_user("sam", "acme")).say("Sam's words stay")
    assert all(trace in stored_bytes(database) for trace in traces)

    ERASURES[what](dana, fact)

    remaining = stored_bytes(database)
    assert [trace for trace in traces if trace in remaining] == []
    assert not indexed("zyzzyva")
    assert b"Sam's words stay" in remaining
    assert (b"dana" not in remaining) if what == "account" else (chat.audible() >= KEPT)
    assert dana.count() == (what not in ("fact", "account"))


def test_erasing_a_fact_reaches_what_only_said_the_same(database, chat, dana):
    Chat(dana, "rex", "c2").say("Busy day. My passport is X1234567, I think", "Noted")
    Chat(dana, conversation="c3").say("When does X1234567 run out?")
    chat.say("What is a neap tide?", "A weak one")
    fact = dana.remember("Passport number X1234567")
    dana.edit(fact.id, "Has a new passport")
    dana.erase(fact.id)
    assert b"1234567" not in stored_bytes(database)
    assert chat.audible() == KEPT


@pytest.mark.parametrize(
    "erase", [lambda sam, fact: sam.erase(fact.id), lambda sam, _: sam.store.erase_user("sam")]
)
def test_erasing_a_shared_fact_reaches_its_readers_replies(database, store, chat, erase):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam = store.as_user("sam", "acme")
    fact = sam.remember("The wifi is called zyzzyva", audience="org")
    chat.say("Which wifi do I join, and how?", "Join zyzzyva", recalls=True)
    erase(sam, fact)
    assert b"zyzzyva" not in stored_bytes(database)
    assert chat.audible() == {"Which wifi do I join, and how?"}


def test_the_log_the_topic_and_the_label_go_with_a_quote(database, store, dana):
    archivist, question = Archivist(store, agent="milky"), "Tell me about the zyzzyva weevil"
    dana.remember("Studies the weevil")
    context = archivist.prepare(dana, question, conversation="c1")
    archivist.observe(context, "The zyzzyva is tropical")
    Chat(dana).say(question, "The zyzzyva is tropical", response_id=context.response_id)
    archivist.end(dana, conversation="c1")
    quote = dana.past_turn(context.response_id).question
    dana.erase(quote.id)
    assert b"zyzzyva" not in stored_bytes(database).lower()
    with pytest.raises(NotFound):
        dana.restore(quote.id)


def test_a_turn_that_was_off_the_record_is_discarded(database, store, chat, dana):
    reply = chat.say("My pet is a zyzzyva", "Nice")
    with handles.writing(chat.handle) as step:
        removal.discard_turn(step, reply)
    assert dana.past_turns(deleted=True).total == dana.past_turns().total == 0
    store.maintain()
    assert b"zyzzyva" not in stored_bytes(database)
