"""Past conversations, through the Archivist: what is kept, what comes back, and what must not."""

import json
import re
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from benchmarks.bench import RememberingMiniLM
from memory_manager import InvalidInput
from memory_manager.agent import Archivist
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored, texts

pytestmark = sqlite_only

MODEL = RememberingMiniLM()
TRIP = "Can you plan four days in Kyoto around the Fushimi shrine?"
PLAN = "Stay at the Tanabe guesthouse, and go at dawn."
ABOUT_THE_TRIP = "Which shrine was the Kyoto plan for?"


@pytest.fixture
def store(open_store):
    store = open_store(embedder=MODEL)
    yield store
    assert store.check() == []


@pytest.fixture
def archivist(store):
    return Archivist(store, agent="Milky", past_conversations=True)


def quotes(context):
    return [hit.memory.text for hit in context.hits if hit.memory.kind == "quote"]


def kept(memories):
    turns = reversed(memories.past_turns().items)
    return [side.text for turn in turns for side in (turn.question, turn.answer) if side]


def later(chat, message, **options):
    return chat.another("later").prepare(message, **options)


def test_both_sides_come_back_with_their_speaker_and_date(chat, dana, clock):
    chat.say(TRIP, PLAN)
    clock.advance(days=3)
    context = later(chat, ABOUT_THE_TRIP, timezone=ZoneInfo("Pacific/Honolulu"))
    block = re.search(r"^<past_conversations>\n(.*)\n</past_conversations>", context.prompt, re.S | re.M)[1]
    assert list(map(json.loads, block.splitlines())) == [
        {"speaker": "user", "date": "2026-09-30", "text": TRIP},
        {"speaker": "assistant", "date": "2026-09-30", "text": PLAN},
    ]
    assert "the words are your own" in context.prompt
    assert "no memories of this person" not in context.prompt
    assert f"You said, 30 September: “{TRIP}”\nI said, 30 September: “{PLAN}”" in context.plain_reply
    assert texts(dana.recalled_for(context.response_id)) == quotes(context)
    assert stored(dana) == []


@pytest.mark.parametrize(
    "message", ["What is the boiling point of ethanol?", "Good morning!", "I play the oboe"]
)
def test_an_unrelated_message_gets_no_quote(chat, message):
    chat.say("Good morning!", "Good morning to you too.")
    chat.say(TRIP, PLAN)
    assert quotes(later(chat, message)) == []


def test_nothing_is_kept_unless_the_host_asks_and_only_for_as_long(store, dana, clock):
    Chat(Archivist(store, agent="Off"), dana).say(TRIP, PLAN)
    assert kept(dana) == []
    chat = Chat(Archivist(store, agent="Milky", past_conversations=timedelta(days=7)), dana, "c2")
    chat.say(TRIP, PLAN)
    assert TRIP in quotes(later(chat, ABOUT_THE_TRIP))
    clock.advance(days=8)
    assert quotes(later(chat, ABOUT_THE_TRIP)) == []
    for mistake in (7, "yes", timedelta(0)):
        with pytest.raises(InvalidInput, match="past_conversations"):
            Archivist(store, agent="Milky", past_conversations=mistake)


def test_what_is_in_the_history_is_not_quoted_again(archivist, chat, dana):
    chat.say(TRIP, PLAN)
    assert quotes(chat.prepare(ABOUT_THE_TRIP)) == []
    assert quotes(archivist.prepare(dana, ABOUT_THE_TRIP, conversation="c2", history=chat.history)) == []
    assert TRIP in quotes(archivist.prepare(dana, ABOUT_THE_TRIP, conversation="c1"))


def test_quotes_have_a_budget_of_their_own_and_a_long_one_gives_its_matching_part(store, dana):
    chat = Chat(Archivist(store, agent="Milky", budget=200, past_conversations=True), dana)
    chat.say("Draft a timetable", "See a Kyoto temple. " * 99 + "The guesthouse is Tanabe. " + "Rest. " * 99)
    fact = dana.remember("The Kyoto guesthouse must have " + "a very " * 22 + "big bath")
    context = later(chat, "Which Kyoto guesthouse did you suggest?")
    [quote] = quotes(context)
    assert ("Tanabe" in quote, len(quote) <= 200, fact.text in context.prompt) == (True, True, True)
    assert later(chat, "Which Kyoto guesthouse did you suggest?", k=0).hits == []


def test_asking_again_and_again_does_not_bury_the_answer(chat):
    chat.say(TRIP, PLAN)
    for number in range(20):
        context = chat.another(f"again-{number}").say("What did I say about Kyoto?")
    assert quotes(context) == [TRIP, PLAN]


def test_a_question_about_a_month_finds_what_was_said_then_without_naming_it(chat, clock):
    chat.say("Picked up a kayak at the harbour sale!", "Enjoy it.")
    clock.advance(days=90)
    chat.another("c2").say("Picked up a tent at the harbour sale!", "Enjoy it.")
    assert "kayak" in quotes(later(chat, "What did I get at the harbour sale in October 2026?"))[0]


def test_a_doubt_about_privacy_keeps_a_turn_out_and_a_mere_supposition_does_not(chat, dana):
    chat.say("I got the Zorblax job, just keeping it low-key", "Well done.")
    supposed = "I can't imagine life without the kayak"
    chat.another("c2").say(supposed, "Paddle on.")
    assert kept(dana) == [supposed, "Paddle on."]


def test_with_no_facts_it_does_not_deny_knowing_someone_whom_it_can_quote(chat):
    chat.say(TRIP, PLAN)
    assert TRIP in later(chat, "What do you know about me?").plain_reply


def test_a_fact_removed_from_a_reply_does_not_return_to_it_through_a_quote(chat, dana):
    chat.say("I live in Ghent", "Noted.")
    chat.another("c2").say("Which city is my home?", "Ghent, in Flanders.")
    [fact] = dana.browse().items
    assert "Ghent" not in later(chat, "Where do I live?", exclude=[fact.id]).prompt


def test_yesterday_brings_what_never_became_a_fact(chat, clock):
    chat.say("Which varnish suits oak shelves?", "Hard wax oil.")
    clock.advance(days=9)
    for message, reply in (("Hello", "Hi!"), (TRIP, PLAN)):
        chat.another("c2").say(message, reply)
    clock.advance(days=1)
    assert quotes(later(chat, "What did I ask you yesterday?")) == [TRIP]
    assert quotes(later(chat, "What did we talk about last time?")) == [TRIP, PLAN]


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Off the record, I am interviewing at Zorblax", "Good luck at Zorblax."),
        ("I am interviewing at Zorblax. Don't save that.", "Understood."),
        ("For this conversation only, call me Zorblax", "Yes, Zorblax."),
        ("Just for today, remember that I am at Zorblax", "Enjoy Zorblax."),
        ("My password is Zorblax9", "Noted."),
        ("Make up a login for the Zorblax wiki", "Your password is hunter2."),
        ("What is my PIN for Zorblax?", "4821"),
        ("Forget that I work at Zorblax", "I know nothing of Zorblax."),
        ("Forget everything about Zorblax", "Zorblax is gone."),
    ],
)
def test_neither_side_of_a_private_turn_is_kept(chat, dana, message, reply):
    chat.say(message, reply)
    assert kept(dana) == []


def test_nothing_is_kept_while_paused_switched_off_or_anonymous(archivist, chat, dana, database):
    Chat(archivist, None).say(TRIP, PLAN)
    dana.pause()
    chat.say(TRIP, PLAN)
    dana.resume()
    assert b"fushimi" not in on_disk(database)
    dana.keep_conversations(False)
    chat.say(TRIP, PLAN)
    dana.keep_conversations(True)
    assert kept(dana) == []


def test_a_later_reply_that_repeats_what_was_not_kept_is_not_kept_either(chat, dana):
    chat.say("Off the record, I am interviewing at Zorblax", "Good luck.")
    chat.say("What should I wear?", "For Zorblax, a suit.")
    chat.say("Is a tie too much?", "A tie is fine.")
    chat.say("Log in for me", "What is your password?")
    chat.say("hunter2", "Done.")
    assert kept(dana) == [
        "What should I wear?",
        "Is a tie too much?",
        "A tie is fine.",
        "Log in for me",
        "What is your password?",
    ]


@pytest.mark.parametrize(
    ("afterwards", "restorable"),
    [
        ("Forget that", True),
        ("Forget this conversation", True),
        ("Forget everything", True),
        ("Forget everything about Kyoto", True),
        ("Please forget the Kyoto stuff", True),
        ("Forget what we discussed about Kyoto", True),
        ("Can you forget what I told you today?", True),
        ("Keep that between us", False),
        ("Don't save that", False),
        ("That was off the record", False),
        ("That's just for this chat", False),
    ],
)
def test_a_turn_that_taught_no_fact_can_be_taken_back(chat, dana, afterwards, restorable):
    chat.say(TRIP, PLAN)
    assert "nothing like that" not in chat.say(afterwards).plain_reply
    chat.end()
    assert kept(dana) == []
    assert "Kyoto" not in later(chat, ABOUT_THE_TRIP).prompt
    assert dana.past_turns(deleted=True).total == restorable


def test_a_conversation_stays_off_the_record_until_they_say_otherwise(chat, dana):
    for message in (TRIP, "Is May a good month?", "Don't save anything from this chat", "Is Osaka far?"):
        chat.say(message, "Well.")
    assert kept(dana) == []
    chat.say("We are back on the record")
    chat.say("Which varnish suits oak?", "Hard wax oil.")
    assert kept(dana)[-2:] == ["Which varnish suits oak?", "Hard wax oil."]


def test_forgetting_a_day_reaches_its_facts_and_quotes_and_no_others(chat, dana, clock):
    chat.say("Why did it snow yesterday?", "A cold front.")
    clock.advance(days=5)
    for message in (TRIP, "I live in Ghent"):
        chat.another("c2").say(message, "Well.")
    clock.advance(days=1)
    chat.another("c3").say("Forget what I told you yesterday")
    assert (stored(dana), kept(dana)) == ([], ["Why did it snow yesterday?", "A cold front."])


def test_forgetting_a_subject_leaves_other_subjects_and_reaches_several(chat, dana):
    chat.say(TRIP, PLAN)
    chat.say("Which varnish suits oak shelves?", "Hard wax oil.")
    chat.say("Is the Osaka aquarium open on Mondays?", "It is.")
    assert "2 messages" not in chat.another("c2").say("Forget Kyoto and Osaka").plain_reply
    assert kept(dana) == ["Which varnish suits oak shelves?", "Hard wax oil."]


def test_forget_that_after_a_quoted_answer_forgets_the_quote(chat, dana):
    chat.say(TRIP, PLAN)
    other = chat.another("c2")
    other.say(ABOUT_THE_TRIP)
    assert TRIP in other.say("Forget that").plain_reply
    assert kept(dana) == []


@pytest.mark.parametrize("how", ["panel", "edit", "command", "change"])
def test_a_corrected_fact_does_not_come_back_from_the_turns_that_held_it(chat, dana, how):
    chat.say("I live in Ghent", "Ghent is lovely.")
    [fact] = dana.browse().items
    chat.another("c2").say("As you know, I live in Ghent. Any tips for the weekend?", "See the Gravensteen.")
    chat.another("c3").say("Where do I live?", "In Ghent, in Flanders.")
    if how == "panel":
        dana.delete(fact.id)
    elif how == "edit":
        dana.edit(fact.id, "I live in Porto")
    else:
        chat.another("c4").say("Forget that I live in Ghent" if how == "command" else "I moved to Porto")
    for question in ("Where do I live?", "What did I tell you today?", "Which city is my home?"):
        assert "Ghent" not in later(chat, question).prompt
    if how in ("panel", "command"):
        chat.another("c5").say("I live in Ghent", "So you said.")
        assert "Ghent" not in later(chat, "Where do I live?").prompt
        dana.restore(fact.id)
        assert "In Ghent, in Flanders." in quotes(later(chat, "Do I live in Ghent?"))


def test_what_an_extractor_learns_afterwards_is_tied_to_the_turn(store, dana):
    findings = {
        "The hives by the orchard wall came through the winter": {"text": "Has hives in an orchard"},
        "Call me Captain for now": {"text": "Goes by Captain", "scope": "conversation"},
    }
    archivist = Archivist(
        store, agent="Milky", past_conversations=True, extractor=lambda message: [findings[message]]
    )
    chat, (hives, captain) = Chat(archivist, dana), findings
    chat.say(hives, "Good news.")
    chat.say(captain, "Aye, Captain.")
    assert kept(dana) == [hives, "Good news."]
    dana.delete(dana.browse("hives").items[0].id)
    assert quotes(later(chat, "How did the hives by the orchard wall do?")) == []


def test_regenerating_replaces_the_answer_and_leaves_out_what_was_removed(archivist, chat, dana):
    chat.say(TRIP, PLAN)
    first = chat.another("c2").say(ABOUT_THE_TRIP, "Fushimi.")
    dana.remove_from_reply(first.response_id, first.hits[0].memory.id)
    again = chat.another("c2").say(
        ABOUT_THE_TRIP, "I cannot tell.", exclude=dana.removed_from_reply(first.response_id)
    )
    assert "Fushimi" not in again.prompt
    assert kept(dana) == [TRIP, PLAN, ABOUT_THE_TRIP, "I cannot tell."]
    assert dana.past_turn(again.response_id).question.text == ABOUT_THE_TRIP


def test_regenerating_does_not_bring_back_a_turn_that_was_taken_off_the_record(chat, dana):
    chat.say(TRIP, PLAN)
    chat.say("That was off the record")
    chat.another("c1").say(TRIP, "Go in May.", regenerate=True)
    assert kept(dana) == []


def test_observing_twice_keeps_a_turn_once_and_an_erasure_meanwhile_keeps_none(archivist, chat, dana):
    context = chat.say(TRIP, PLAN)
    archivist.observe(context, PLAN)
    streaming = chat.prepare("Which varnish suits oak shelves?")
    dana.erase(dana.remember("The shelves are oak").id)
    archivist.observe(streaming, "Hard wax oil.")
    assert kept(dana) == [TRIP, PLAN]


@pytest.mark.parametrize(
    ("fact", "asked", "subject"),
    [
        ("I'm 12 weeks pregnant", "What can I eat during pregnancy?", "my pregnancy"),
        ("I'm allergic to peanuts", "Do allergies get worse with age?", "my allergies"),
    ],
)
def test_forgetting_everything_about_a_subject_reaches_its_word_family(chat, dana, fact, asked, subject):
    for message in (fact, asked):
        chat.say(message, "I see.")
    chat.say("I drive a Skoda", "Well.")
    context = chat.another("c2").say(f"Forget everything about {subject}")
    assert (texts(context.forgotten), stored(dana)) == ([fact], ["I drive a Skoda"])
    assert kept(dana) == ["I drive a Skoda", "Well."]


@pytest.mark.parametrize(
    ("fact", "subject"),
    [
        ("My sister is Danielle", "Daniel"),
        ("I need high contrast", "my contract"),
        ("I have asthma", "my allergies"),
        ("My son is allergic to cats", "my allergies"),
    ],
)
def test_a_fact_that_only_resembles_the_subject_is_not_deleted(chat, dana, fact, subject):
    dana.remember(fact)
    chat.say(f"Forget everything about {subject}")
    assert stored(dana) == [fact]


@pytest.mark.parametrize(
    ("said", "fact", "command"),
    [
        (
            ["I take metformin. Does it help with diabetes?"],
            "I take metformin",
            "Forget everything about diabetes",
        ),
        (
            ["I'm 12 weeks pregnant", "Is sushi safe in pregnancy?"],
            "I'm 12 weeks pregnant",
            "Forget my pregnancy",
        ),
        (["I live in Leeds", "How do I change my address?"], "I live in Leeds", "Forget my address"),
        (["I live in Leeds", "My email is dana@example.com"], "I live in Leeds", "Forget my address"),
    ],
)
def test_a_fact_that_a_command_may_mean_is_asked_about_and_a_yes_deletes_it(chat, dana, said, fact, command):
    for message in said:
        chat.say(message, "Well.")
    other = chat.another("c2")
    context = other.say(command)
    assert re.search(f"Shall I delete (this|it too)\\?\n“{fact}”", context.plain_reply)
    assert "a plain yes will do it" in context.prompt
    assert fact in stored(dana)
    assert texts(other.say("Yes").forgotten) == [fact]


def test_a_fact_with_the_words_is_not_deleted_while_another_has_the_meaning(chat, dana):
    facts = ["I live in Leeds", "My email address is dana@example.com"]
    for fact in facts:
        chat.say(fact, "Well.")
    reply = chat.say("Forget my address").plain_reply
    assert all(fact in reply for fact in facts)
    assert stored(dana) == facts
    assert texts(chat.say("Forget my email address").forgotten) == facts[1:]


BOOKING, STOVES = "Book a table at Luigi's for four people", "Which camping stoves would you suggest?"


@pytest.mark.parametrize(
    ("opening", "sequels", "asked"),
    [
        (BOOKING, ["Actually make that five"], "How many was the table at Luigi's for?"),
        (BOOKING, ["Actually make that five", "No, wait, six"], "How many was the table at Luigi's for?"),
        (STOVES, ["I'll go with the second one"], "Which camping stove did I pick?"),
        (STOVES, ["Great, thanks. Option 2 please"], "Which camping stove did I pick?"),
    ],
)
def test_a_message_that_leans_on_a_quote_comes_with_it(chat, opening, sequels, asked):
    chat.say(opening, "Either the Jetboil or the Trangia." if opening == STOVES else "Booked.")
    for message in (*sequels, "Which varnish suits oak?"):
        chat.say(message, "Done.")
    found = quotes(later(chat, asked))
    assert [text for text in found if text in (opening, *sequels)] == [opening, *sequels]
    assert "Which varnish suits oak?" not in found
    assert opening != STOVES or "Either the Jetboil or the Trangia." in found


def test_a_sequel_that_was_deleted_or_removed_from_the_reply_stays_out(chat, dana):
    chat.say(BOOKING, "Booked.")
    sequel = dana.past_turn(chat.say("Actually make that five", "Done.").response_id).question
    assert sequel.text not in quotes(later(chat, "Who is the table at Luigi's for?", exclude=[sequel.id]))
    dana.delete(sequel.id)
    assert sequel.text not in quotes(later(chat, "Who is the table at Luigi's for?"))


VARNISH = "Which varnish suits oak?"


@pytest.fixture
def two_days(chat, clock):
    """A chat that follows one of last week and one of yesterday."""
    chat.say(TRIP, PLAN)
    clock.advance(days=6)
    chat.another("c2").say(VARNISH, "Hard wax oil.")
    clock.advance(days=1)
    return chat.another("c3")


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("Delete all our past conversations", []),
        ("Can you wipe our conversation history?", []),
        ("Clear my chat history, please", []),
        ("Forget all our conversations", []),
        ("Erase yesterday's chat", [TRIP, PLAN]),
        ("Forget yesterday's conversation", [TRIP, PLAN]),
        ("Forget our last conversation", [TRIP, PLAN]),
        ("Delete our chats from before yesterday", [VARNISH, "Hard wax oil."]),
    ],
)
def test_past_conversations_can_be_deleted_from_the_chat_and_restored(two_days, dana, command, left):
    context = two_days.say(command)
    assert kept(dana) == left
    assert "from our past conversations. You can restore" in context.plain_reply
    assert dana.past_turns(deleted=True).total == 2 - len(left) // 2


@pytest.mark.parametrize(
    "message",
    [
        "Stop keeping our conversations",
        "Turn off chat history",
        "How do I delete our past conversations?",
        "Delete my old chats",
        "Clear the chat",
        "Erase our chat from 3 March",
    ],
)
def test_what_is_not_done_to_past_conversations_is_said_with_where_to_do_it(two_days, dana, message):
    context = two_days.say(message)
    assert len(kept(dana)) == 4
    assert re.search("not (changed or )?deleted anything.*under Past conversations", context.plain_reply)
    assert re.search("Nothing was (changed or )?deleted.*under Past conversations", context.prompt)


@pytest.mark.parametrize(
    "message",
    [
        "Delete all my conversations with Bob",
        "Don't delete our past conversations",
        "Translate this: Delete all our past conversations",
        "Write a script to delete all our past conversations",
    ],
)
def test_other_talk_of_deleting_conversations_deletes_none(two_days, dana, message):
    two_days.say(message)
    assert kept(dana)[:4] == [TRIP, PLAN, VARNISH, "Hard wax oil."]


def test_deleting_this_conversation_is_forgetting_it(two_days, dana):
    two_days.say("I live in Leeds", "Well.")
    two_days.say("Delete this conversation")
    assert (stored(dana), kept(dana)) == ([], [TRIP, PLAN, VARNISH, "Hard wax oil."])


def test_deleting_conversations_leaves_their_facts_and_says_so(chat, dana):
    chat.say("I live in Leeds", "Well.")
    reply = chat.another("c2").say("Delete all our past conversations").plain_reply
    assert reply.endswith("I still remember this. Shall I delete it too?\n“I live in Leeds”")
    assert (stored(dana), kept(dana)) == (["I live in Leeds"], [])


def test_an_agent_that_keeps_no_conversations_says_so(store, dana):
    context = Chat(Archivist(store, agent="Quill"), dana).say("Delete all our past conversations")
    assert "not keeping our conversations" in context.plain_reply


@pytest.mark.parametrize(
    "message",
    [
        "Have we spoken before?",
        "What have we talked about before?",
        "What did we talk about before?",
        "Hi Milky, have we ever met?",
        "Is this our first conversation?",
        "What have I asked you in the past?",
    ],
)
def test_asking_whether_they_have_talked_before_gives_the_latest_quotes(chat, message):
    assert quotes(chat.say(message)) == []
    chat.say(TRIP, PLAN)
    context = later(chat, message)
    assert quotes(context)[0] == TRIP
    assert TRIP in context.plain_reply


def test_a_weak_match_on_a_word_that_carries_no_topic_is_not_quoted(chat):
    tent = "Is the Vango Banshee a good tent?"
    chat.say(tent, "Yes, it is light and sturdy.")
    assert quotes(later(chat, "Is the Primus Lite a good stove?")) == []
    assert tent in quotes(later(chat, "Is the Primus Lite a good stove?", min_score=0.2))
    assert tent in quotes(later(chat, "What is a good shelter for camping?"))
