"""Searching, reading and deleting past conversations, and quotes on an answer's trail."""

import pytest

from memory_manager import InvalidInput, NotFound
from memory_manager.service.conversations.quotes import removal
from memory_manager.service.runtime import handles
from tests.quotes.talking import Chat, record, sides


def test_turns_are_paged_newest_first_across_agents_and_searched_by_both_sides(chat, dana):
    rex = Chat(dana, "rex", "c2")
    for number in range(5):
        (rex if number % 2 else chat).say(f"Question {number}", f"Café answer {number}")
    dana.update_conversation("c2", name="Boats")
    first = dana.past_turns(limit=3)
    chat.say("Question 5")
    rest = dana.past_turns(limit=3, cursor=first.next_cursor)
    assert [turn.question.text[-1] for turn in (*first.items, *rest.items)] == list("43210")
    assert (first.total, rest.next_cursor) == (5, None)
    assert [(t.agent, t.conversation_name) for t in dana.past_turns(conversation="c2").items] == [
        ("rex", "Boats")
    ] * 2
    assert sides(dana.past_turns("cafe quest 3")) == [("Question 3", "Café answer 3")]
    assert (dana.past_turns("swer").total, rex.handle.past_turns().total) == (0, 2)
    for bad in ({"cursor": "x"}, {"limit": 0}, {"query": None}, {"deleted": "yes"}):
        with pytest.raises(InvalidInput):
            dana.past_turns(**bad)


def test_undo_restores_only_what_that_deletion_took(chat, dana):
    first, second = chat.say("One", "Uno"), chat.say("Two", "Dos")
    Chat(dana, conversation="c2").say("Three", "Tres")
    dana.delete_turn(first)
    deleted = dana.delete_conversation("c1")
    assert (chat.audible(), dana.past_turn(second)) == ({"Three", "Tres"}, None)
    assert sides(dana.past_turns(deleted=True)) == [("Two", "Dos"), ("One", "Uno")]
    with pytest.raises(NotFound):
        dana.restore_quotes([*deleted, "unknown"])
    dana.restore_quotes(deleted)
    assert sides(dana.past_turns()) == [("Three", "Tres"), ("Two", "Dos")]
    for call in (dana.delete_turn, dana.delete_conversation, dana.erase_turn, dana.erase_conversation):
        with pytest.raises(NotFound):
            call("unknown")


def test_the_trail_shows_a_quote_until_it_is_removed_from_the_reply(store, chat, dana):
    chat.say("I bought a red kayak")
    before = store.revisions([dana])
    reply = chat.say("Which kayak?", "A red one", recalls=True)
    assert store.revisions([dana]) != before
    [hit] = dana.recalled_for(reply)
    assert (hit.via, hit.since, hit.memory.actions) == ("quote", "unchanged", ("delete", "erase"))

    dana.delete(hit.memory.id)
    assert [(h.since, h.current, h.memory.state) for h in dana.recalled_for(reply)] == [
        ("removed", None, "deleted")
    ]
    assert chat.audible() == {"Which kayak?"}
    assert dana.restore(hit.memory.id) == hit.memory
    assert dana.recalled_for(reply) == [hit]

    dana.remove_from_reply(reply, hit.memory.id)
    assert (dana.recalled_for(reply), record(chat.handle, reply, [hit])) == ([], [])
    assert hit.memory.text not in chat.finds("kayak", exclude=dana.removed_from_reply(reply))


def test_a_fact_that_was_removed_from_a_reply_does_not_come_back_as_its_quote(chat, dana):
    fact = dana.remember("Owns a kayak")
    chat.say("I bought a red kayak", "Enjoy the kayak", teaches=[fact])
    chat.say("Kayak lessons are dear")
    assert chat.finds("kayak", exclude=[fact.id]) == ["Kayak lessons are dear"]


def test_a_reply_has_a_label_without_quotes(dana, clock):
    dana.remember("Likes tea")
    dana.recall("tea", response_id="r1", label="drinks")
    assert (dana.reply_label("r1").label, dana.reply_label("r1").at) == ("drinks", clock())
    assert (dana.past_turn("r1"), dana.reply_label("r2")) == (None, None)


def test_clear_all_reaches_every_quote_and_a_restored_fact_brings_back_its_own(chat, dana):
    fact = dana.remember("Owns a kayak")
    chat.say("I bought a red boat", "Enjoy it", teaches=[fact])
    Chat(dana, "rex", "c2").say("What is a neap tide?", "A weak one")
    assert dana.clear_all() == 1
    assert (chat.audible(), dana.past_turns().total, dana.has_past_turns) == (set(), 0, False)
    dana.restore(fact.id)
    assert sides(dana.past_turns()) == [("I bought a red boat", "Enjoy it")]


def test_a_subject_reaches_quotes_that_never_became_facts(chat, dana):
    chat.say("Is Whitby nice in May?", "Very")
    chat.say("Suggest a harbour", "Many like Whitby")
    chat.say("What is a neap tide?", "A weak one")
    dana.pause()
    found = removal.about(chat.handle, "Whitby")
    with handles.writing(chat.handle) as step:
        assert len(removal.sweep(step, [quote.id for quote in found])) == 2
    dana.resume()
    assert chat.audible() == {"Suggest a harbour", "What is a neap tide?", "A weak one"}
