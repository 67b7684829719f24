"""Correcting wins: what was taken back does not return as a quote, by whatever route it went."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from memory_manager.service.conversations import notices
from memory_manager.service.runtime import handles
from tests.quotes.talking import Chat, sides

TAUGHT = {"Home is by the Leie these days", "How lovely"}
RELIED = {"Try the Saturday market"}
ASKED = {"I live where? Name a market"}
OTHER = {"My sister lives in Leeds", "Send her my regards"}


@pytest.fixture
def ghent(chat, dana, clock):
    """Neither the turn that taught it nor the reply that relied on it has any of its words."""
    fact = dana.remember("I live in Ghent")
    chat.say("Home is by the Leie these days", "How lovely", teaches=[fact])
    Chat(dana, conversation="c2").say(*ASKED, *RELIED, recalls=True)
    Chat(dana, conversation="c3").say("My sister lives in Leeds", "Send her my regards")
    assert chat.audible() == TAUGHT | RELIED | ASKED | OTHER
    clock.advance(hours=1)
    return fact


def keep_the_other(dana, fact):
    dana.keep_this(dana.remember("I live in Porto").id, fact.id)


@pytest.mark.parametrize(
    "remove",
    [lambda dana, fact: dana.delete(fact.id), lambda dana, fact: dana.retract(fact.id), keep_the_other],
)
def test_a_deletion_silences_and_restoring_brings_back(open_store, chat, dana, ghent, remove):
    remove(open_store().as_user("dana", "acme"), ghent)
    assert chat.audible() == ASKED | OTHER == Chat(open_store().as_user("dana", "acme")).audible()
    assert dana.past_turns("Leie").total == 0
    assert dana.past_turns("Leie", deleted=True).items[0].question.silenced
    dana.restore(ghent.id)
    assert chat.audible() == TAUGHT | RELIED | ASKED | OTHER


def test_an_edit_silences_until_the_old_text_is_back(chat, dana, ghent):
    dana.update(ghent.id, category="Home", pinned=True)
    assert chat.audible() >= TAUGHT
    dana.edit(ghent.id, "I live in Porto")
    assert chat.audible() == ASKED | OTHER
    [turn] = dana.past_turns("Leie").items
    assert (turn.question.silenced, turn.answer.silenced, chat.handle.past_turns("Leie").total) == (
        True,
        True,
        0,
    )
    dana.edit(ghent.id, "I live in Ghent")
    assert chat.audible() == TAUGHT | RELIED | ASKED | OTHER


def test_the_turn_that_corrects_keeps_its_quote_until_it_is_undone(chat, dana, ghent):
    said = "I no longer live in Ghent but in Porto"
    dana.edit(ghent.id, "I live in Porto")
    with handles.writing(chat.handle) as step:
        notices.add(step, "r9", "updated", ghent.id, was=1)
    chat.say(said, "Changed from “I live in Ghent”", response_id="r9")
    assert chat.audible() == {said} | ASKED | OTHER
    dana.act_on(dana.notices("r9")[0].id)
    assert chat.audible() == TAUGHT | RELIED | ASKED | OTHER


def test_so_does_one_that_ends_a_fact_or_wins_a_conflict(chat, dana):
    smoke, jazz, no_jazz = dana.remember_many(["I smoke", "I like jazz", "I don't like jazz"])
    chat.say("I no longer smoke", response_id="r1")
    chat.say("I don't like jazz", teaches=[no_jazz])
    dana.delete(smoke.id)
    with handles.writing(chat.handle) as step:
        notices.add(step, "r1", "removed", smoke.id)
    dana.keep_this(no_jazz.id, jazz.id)
    assert chat.audible() == {"I no longer smoke", "I don't like jazz"}
    dana.restore(smoke.id)
    assert chat.audible() == {"I don't like jazz"}


def test_what_was_said_before_the_fact_or_after_its_deletion_is_silenced_too(chat, dana, clock):
    rex = Chat(dana, "rex", "c2")
    rex.say("Busy week. Northfield Dental now has 25 seats. Any film tips?", "Try Alien")
    chat.say("Northfield has 25 seats")
    chat.say("Northfield Dental has 40 seats")
    clock.advance(days=1)
    fact = dana.remember("Northfield Dental has 25 seats")
    dana.delete(fact.id)
    clock.advance(days=1)
    chat.say("Remind me", "Northfield Dental has 25 seats")
    chat.say("As I said, Northfield Dental has 25 seats")
    assert (rex.audible(), chat.audible()) == (set(), {"Northfield Dental has 40 seats", "Remind me"})
    dana.remember("Northfield Dental has 25 seats.")
    assert (len(rex.audible()), len(chat.audible())) == (2, 5)


def test_deleting_a_fact_of_one_word_does_not_ban_the_word(chat, dana, clock):
    dana.delete(dana.remember("I am vegetarian").id)
    clock.advance(days=1)
    chat.say("As you know, I'm vegetarian")
    chat.say("Suggest a vegetarian recipe for my guests")
    assert chat.audible() == {"Suggest a vegetarian recipe for my guests"}


def test_a_merged_duplicate_falls_with_the_fact_that_stayed(store, chat, dana):
    stays, twin = dana.remember("Likes tea"), dana.edit(dana.remember("Likes coffee").id, "Likes tea")
    chat.say("Nothing beats a cuppa", teaches=[twin])
    assert (store.maintain().merged, chat.audible()) == (1, {"Nothing beats a cuppa"})
    dana.delete(stays.id)
    assert chat.audible() == set()


def test_silence_follows_replies_that_drew_on_a_silenced_one(chat, dana, ghent):
    Chat(dana, conversation="c4").say("Which Saturday did you mean?", "The one with the stalls", recalls=True)
    last = Chat(dana, conversation="c5").say("What stalls?", "Cheese, mostly", recalls=True)
    dana.discard_trail(last)
    assert "Cheese, mostly" in chat.audible()
    dana.delete(ghent.id)
    assert chat.audible() == {"Which Saturday did you mean?", "What stalls?"} | ASKED | OTHER


def test_a_reply_that_repeats_its_own_conversation_falls_with_what_it_repeats(chat, dana):
    first = chat.say("We are off to Zanzibar")
    chat.say("What should I pack?", "For Zanzibar, linen")
    chat.say("What is a neap tide?", "A weak one")
    dana.delete_turn(first)
    assert chat.audible() == {"What should I pack?", "What is a neap tide?", "A weak one"}


def test_a_standing_fact_silences_only_the_replies_that_show_it(chat, dana):
    fact = dana.remember("Allergic to peanuts")
    for response_id, answer in (("r1", "Skip the satay: peanuts"), ("r2", "Lima")):
        dana.record_preloaded(response_id, dana.recall("peanuts"))
        chat.say("", answer, response_id=response_id)
    dana.delete(fact.id)
    assert chat.audible() == {"Lima"}


def test_a_fact_that_fades_leaves_its_quote_and_one_that_expires_does_not(store, chat, dana, clock):
    chat.say("I am reading Dune", teaches=[dana.remember("Reading Dune", lifetime="short")])
    chat.say("I am in Berlin", teaches=[dana.remember("In Berlin", expires_at=clock() + timedelta(days=1))])
    chat.say("Call me Captain", teaches=[chat.handle.remember("Is called Captain", scope="conversation")])
    assert chat.audible() == {"I am reading Dune", "I am in Berlin"}
    clock.advance(days=100)
    assert chat.audible() == {"I am reading Dune"}
    assert store.maintain().pruned == 2
    assert chat.audible() == {"I am reading Dune"}


@pytest.mark.parametrize("loss", ["retract", "narrow", "leave"])
def test_losing_a_shared_fact_hides_the_replies_that_relied_on_it(store, chat, dana, loss):
    acme, sam = store.workspace("acme"), store.as_user("sam", "acme")
    for user in ("dana", "sam"):
        acme.add_member(user, teams=["sales"])
    fact = sam.remember("The discount ceiling is 35 percent", audience="team")
    reply = chat.say("What is the discount ceiling?", "About a third", recalls=True)
    assert len(chat.audible()) == 2
    lose, regain = {
        "retract": (lambda: sam.retract(fact.id), lambda: sam.restore(fact.id)),
        "narrow": (lambda: sam.set_audience(fact.id, "me"), lambda: sam.set_audience(fact.id, "team")),
        "leave": (lambda: acme.remove_member("dana"), lambda: acme.add_member("dana", teams=["sales"])),
    }[loss]
    lose()
    assert "About a third" not in chat.audible()
    assert dana.past_turn(reply).answer is None
    assert "About a third" not in repr([sides(dana.past_turns(deleted=flag)) for flag in (False, True)])
    regain()
    assert len(chat.audible()) == 2


def test_somebody_elses_private_fact_silences_nothing(store, chat):
    chat.say("I live in Ghent")
    for other in (store.as_user("sam", "acme"), store.as_user("dana", "home")):
        other.delete(other.remember("I live in Ghent").id)
    assert chat.audible() == {"I live in Ghent"}


def test_corrections_that_race_with_turns_leave_every_process_agreeing(open_store, dana):
    facts = dana.remember_many([f"Locker{number} has code{number}" for number in range(6)])

    def talk(conversation):
        chat = Chat(dana, conversation=conversation)
        for fact in facts:
            chat.say(f"About {fact.text.split()[0]}?", fact.text, recalls=True)

    def correct():
        elsewhere = open_store().as_user("dana", "acme")
        for fact in facts[:3]:
            elsewhere.delete(fact.id)
            elsewhere.past_turns()

    with ThreadPoolExecutor() as pool:
        for work in [pool.submit(talk, "c1"), pool.submit(talk, "c2"), pool.submit(correct)]:
            work.result()
    audible = Chat(dana).audible()
    assert audible == Chat(open_store().as_user("dana", "acme")).audible()
    assert audible.isdisjoint(fact.text for fact in facts[:3])
    assert "About Locker5?" in audible
