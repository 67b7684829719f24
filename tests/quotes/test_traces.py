"""What else a turn leaves, its topic note and its copy in the log, goes when the turn does."""

from datetime import timedelta

import pytest

from benchmarks.bench import RememberingMiniLM
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored
from tests.durability.contents import all_rows

pytestmark = sqlite_only

MODEL = RememberingMiniLM()
ASKED, NOTE = "Do you offer European shipping?", "Visitor asked about European shipping"
ABOUT_ME = "What do you know about me?"


@pytest.fixture
def store(open_store):
    store = open_store(embedder=MODEL)
    yield store
    assert store.check() == []


@pytest.fixture
def chat(store, dana):
    return Chat(Archivist(store, agent="Milky", past_conversations=timedelta(days=7)), dana)


def hold(chat, conversation, message, reply=None):
    other = chat.another(conversation)
    response_id = other.say(message, reply).response_id
    other.end()
    return response_id


def audible(person):
    sides = (side for turn in person.past_turns().items for side in (turn.question, turn.answer))
    return {side.text for side in sides if side and not side.silenced}


@pytest.fixture
def asked(chat, dana):
    """A question that left a note, two replies that had the note's words, and one that did not."""
    response_id = hold(chat, "c1", ASKED, "Yes, we do.")
    assert NOTE in dana.past_turn(hold(chat, "c2", ABOUT_ME)).answer.text
    hold(chat, "c3", "Hello again", "Welcome back. Is it European shipping again?")
    hold(chat, "c4", "Hello", "Ask me anything.")
    assert stored(dana) == [NOTE]
    return response_id


@pytest.mark.parametrize("what", ["conversation", "turn", "quote"])
def test_a_note_and_the_replies_that_repeat_it_are_deleted_and_restored_with_it(chat, dana, asked, what):
    before, question = audible(dana), dana.past_turn(asked).question.id
    if what == "quote":
        dana.delete(question)
        ids = [question]
    else:
        ids = dana.delete_turn(asked) if what == "turn" else dana.delete_conversation("c1")
    assert (stored(dana), audible(dana)) == ([], {ABOUT_ME, "Hello again", "Hello", "Ask me anything."})
    assert "European" not in chat.another("c5").prepare(ABOUT_ME).prompt
    dana.restore_quotes(ids)
    assert (stored(dana), audible(dana)) == ([NOTE], before)


ERASURES = {
    "conversation": lambda dana, _: dana.erase_conversation("c1"),
    "turn": lambda dana, asked: dana.erase_turn(asked),
    "deleted": lambda dana, _: dana.erase_quotes(dana.delete_conversation("c1")),
    "fact": lambda dana, _: dana.erase(dana.remember("Needs European shipping by May").id),
}


@pytest.mark.parametrize("what", ERASURES)
def test_erasure_reaches_the_replies_that_repeat_a_note(database, dana, asked, what):
    ERASURES[what](dana, asked)
    assert b"european" not in on_disk(database)
    assert audible(dana) >= {ABOUT_ME, "Hello again", "Hello", "Ask me anything."}


def test_a_subject_of_two_letters_is_erased_too(chat, dana):
    asked = hold(chat, "c1", "Can you tell me about the EU?", "It is a union.")
    assert stored(dana) == ["Visitor asked about EU"]
    dana.erase_turn(asked)
    assert stored(dana) == []


def test_a_conversation_whose_quotes_ran_out_still_takes_its_note(database, store, dana, clock, asked):
    clock.advance(days=8)
    store.maintain()
    assert (dana.delete_conversation("c1"), stored(dana)) == ([], [])
    dana.erase_conversation("c1")
    assert b"european" not in on_disk(database)


def test_a_note_goes_with_a_turn_that_is_taken_off_the_record_after_its_review(chat, dana):
    hold(chat, "c1", ASKED, "Yes, we do.")
    chat.say("That was off the record")
    assert (stored(dana), dana.recently_deleted()) == ([], [])


def test_a_note_stays_while_a_kept_question_raises_it_and_may_be_made_again(chat, dana):
    again = "How long does European shipping take?"
    hold(chat, "c1", ASKED, "Yes, we do.")
    hold(chat, "c2", ASKED, "Still yes.")
    dana.delete_conversation("c1")
    assert stored(dana) == [NOTE]
    chat.another("c3").say(again, "A week.")
    dana.delete_conversation("c2")
    assert (stored(dana), again in audible(dana)) == ([], True)
    chat.another("c3").end()
    assert stored(dana) == [NOTE]


def test_deleting_a_turn_leaves_the_notes_of_other_turns_and_an_edited_one(chat, dana):
    first, second = chat.say(ASKED, "Yes."), chat.say("Tell me about the loyalty programme", "It is free.")
    chat.end()
    dana.delete_turn(first.response_id)
    assert stored(dana) == ["Visitor asked about loyalty programme"]
    dana.edit(dana.browse().items[0].id, "Visitor asked about loyalty points")
    dana.delete_turn(second.response_id)
    assert stored(dana) == ["Visitor asked about loyalty points"]


def logged(store):
    return [(row["message"], row["reply"]) for row in all_rows(store)["mm_turn"]]


@pytest.mark.parametrize("how", ["kept", "switched off", "regenerated", "limit lifted"])
def test_the_log_keeps_a_turn_no_longer_than_the_limit(store, chat, dana, clock, how):
    dana.keep_conversations(how != "switched off")
    chat.say(ASKED, "Yes, we do.")
    if how == "regenerated":
        chat.another("c1").say(ASKED, "Of course.", regenerate=True)
    if how == "limit lifted":
        Archivist(store, agent="Milky", past_conversations=True)
    Chat(Archivist(store, agent="Rex"), dana, "c2").say("Is it raining?", "No.")
    clock.advance(days=6)
    chat.another("c3").say("Which varnish suits oak?", "Hard wax oil.")
    store.maintain()
    assert len(logged(store)) == 3
    clock.advance(days=1)
    store.maintain()
    assert logged(store) == [("Is it raining?", "No."), ("Which varnish suits oak?", "Hard wax oil.")]
