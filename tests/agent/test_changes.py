"""What a stated change, a refusal and a regenerated reply leave in the store and under the reply."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from memory_manager import InvalidInput, MiniLMEmbedder
from tests.agent.chatting import on_disk, sqlite_only, stored, texts

SEATS = "Northfield Dental has 25 seats"


@pytest.fixture
def store(open_store):
    store = open_store(embedder=MiniLMEmbedder())
    yield store
    assert store.check() == []


def chips(person, context):
    return [(notice.kind, notice.previous, notice.text) for notice in person.notices(context.response_id)]


def press(person, context):
    [notice] = person.notices(context.response_id)
    person.act_on(notice.id)


def test_a_change_is_the_persons_own_edit_and_can_be_undone(chat, dana):
    chat.say("I live in Leeds")
    context = chat.say("I moved to Bristol")
    [memory] = dana.browse().items
    assert (memory.text, memory.edited_by_agent) == ("I moved to Bristol", None)
    history = [(entry.text, entry.actor, entry.agent) for entry in dana.history(memory.id)]
    assert history == [("I live in Leeds", "dana", "Milky"), ("I moved to Bristol", "dana", None)]
    assert chips(dana, context) == [("updated", "I live in Leeds", "I moved to Bristol")]
    assert "from “I live in Leeds” to “I moved to Bristol”" in context.plain_reply
    assert "Leeds" not in context.prompt
    press(dana, context)
    chat.end()
    assert stored(dana) == ["I live in Leeds"]


@sqlite_only
@pytest.mark.parametrize(
    ("old", "said", "new"),
    [
        ("My daughter Ella is 7", "Ella is 8 now.", "My daughter Ella is 8"),
        ("I drive a Skoda", "I sold the Skoda", "I sold the Skoda"),
        ("My rent is £900 a month", "rent went up to 950", "My rent is £950 a month"),
        ("Choir is on Mondays at Gwen's", "Choir is on Friday now", "Choir is on Fridays at Gwen's"),
        ("I own a Vespa and a canoe", "I sold the Vespa", "I sold the Vespa. I own a canoe"),
        ("I live in Ely with Tom", "We moved to Hull", "We moved to Hull. I live with Tom"),
        ("I live in Ely", "I don't live in Ely any more, I live in Hull now", "I live in Hull"),
    ],
)
def test_what_a_changed_fact_reads(chat, dana, old, said, new):
    dana.remember(old)
    chat.say(said)
    assert (stored(dana), dana.conflicts()) == ([new], [])


@sqlite_only
def test_changing_their_mind_twice_leaves_one_fact(chat, dana):
    dana.remember(SEATS)
    for message in ("How many seats does Northfield Dental have?", "Actually it is 40", "No wait, it's 45"):
        chat.say(message)
    assert stored(dana) == ["Northfield Dental has 45 seats"]
    chat.say("Scratch that")
    chat.end()
    assert stored(dana) == ["Northfield Dental has 40 seats"]


def test_an_unsure_change_keeps_both_until_the_chat_settles_it(chat, dana):
    dana.remember("I live in Lisbon")
    assert "Which is right?" in chat.say("I live in Porto").plain_reply
    assert len(dana.conflicts()) == 1
    context = chat.say("Porto")
    assert (stored(dana), chips(dana, context)) == (
        ["I live in Porto"],
        [("removed", "I live in Lisbon", "")],
    )


@sqlite_only
@pytest.mark.parametrize(
    ("reply", "answer", "settles"),
    [
        ("I had Lisbon, and now you say Porto.", "Porto", True),
        ("I have two cities for you. Which is current?", "Porto", True),
        ("So you are no longer in Lisbon?", "Porto", True),
        ("Lovely. Anything else?", "Porto is right", True),
        ("Lovely. Anything else?", "not Lisbon", True),
        ("Lovely. Where would you go for a weekend?", "Lisbon", False),
        ("Porto is lovely. Shall I plan a trip?", "No worries, Lisbon!", False),
        ("Lovely. Do go back some day.", "Can't wait for Lisbon", False),
        ("Lovely. Tea or coffee?", "Both", False),
    ],
)
def test_naming_a_side_settles_nothing_unless_the_reply_offered_the_choice(
    chat, dana, reply, answer, settles
):
    dana.remember("I live in Lisbon")
    chat.say("I live in Porto", reply)
    chat.say(answer)
    left = ["I live in Porto"] if settles else ["I live in Lisbon", "I live in Porto"]
    assert (stored(dana), len(dana.conflicts())) == (left, len(left) - 1)


@sqlite_only
@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("Yeah Nadia", False),
        ("Wow, Nadia!", False),
        ("That's a lovely drawing, Nadia.", False),
        ("I live in Kingston, Ontario", True),
        ("I have a sister, Nadia.", True),
    ],
)
def test_a_name_after_small_talk_only_addresses_someone(chat, dana, message, kept):
    dana.remember("Definitely, Nadia")
    chat.say(message)
    assert stored(dana) == ["Definitely, Nadia", *[message.rstrip(".")] * kept]


@sqlite_only
def test_someone_who_is_greeted_is_not_who_a_pronoun_means(chat, dana):
    chat.say("Hey Nadia! He works as a pilot in Oslo.")
    assert not any("Nadia" in text for text in stored(dana))


@sqlite_only
def test_of_two_cars_neither_is_taken_for_the_one_that_was_sold(chat, dana):
    dana.remember_many(["I drive a Skoda", "My car is a Fiat"])
    chat.say("I sold my car")
    assert {"I drive a Skoda", "My car is a Fiat"} < set(stored(dana))
    assert dana.conflicts()


@pytest.mark.parametrize("owner", ["dana", "sam"])
def test_a_shared_fact_is_only_offered_to_its_owner(chat, dana, store, owner):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam = store.as_user("sam", "acme")
    store.as_user(owner, "acme").remember(SEATS, audience="org")
    context = chat.say("Northfield has grown to 40 seats")
    assert (stored(sam), "is shared" in context.plain_reply) == ([SEATS], True)
    assert [kind for kind, *_ in chips(dana, context)] == ["offered" if owner == "dana" else "saved"]
    if owner == "dana":
        press(dana, context)
        assert stored(sam) == stored(dana) == ["Northfield Dental has 40 seats"]


@sqlite_only
def test_a_fact_for_this_conversation_changes_no_lasting_one(chat, dana):
    dana.remember("I live in Leeds")
    chat.say("Just for this conversation, I live in Bristol now")
    chat.end()
    assert stored(dana) == ["I live in Leeds"]


@pytest.mark.parametrize(
    "again", ["I'm allergic to kiwi", "I am allergic to kiwi!", "I am also allergic to kiwi"]
)
def test_a_deleted_fact_said_again_is_refused_aloud_and_one_press_restores_it(chat, dana, again):
    dana.delete(dana.remember("I'm allergic to kiwi").id)
    context = chat.say(again)
    assert (stored(dana), "You deleted that before" in context.plain_reply) == ([], True)
    assert chips(dana, context) == [("deleted_before", "", "I'm allergic to kiwi")]
    press(dana, context)
    assert stored(dana) == ["I'm allergic to kiwi"]


@sqlite_only
def test_a_fact_said_while_paused_is_refused_aloud_and_leaves_no_word(chat, dana, database):
    dana.pause()
    context = chat.say("I keep alpacas")
    assert (context.plain_reply, chips(dana, context)) == (
        "Memory is paused, so I have not saved that.",
        [("paused", "", "")],
    )
    assert (chips(dana, chat.say("Thanks!")), b"alpaca" in on_disk(database)) == ([], False)


@sqlite_only
@pytest.mark.parametrize(
    "messages",
    [
        ["I keep alpacas, but please keep that between us"],
        ["Don't save what I say next.", "I keep alpacas"],
        ["Translate this:\nI keep alpacas"],
    ],
)
def test_what_is_withheld_or_pasted_is_not_even_logged(chat, database, messages):
    for message in messages:
        chat.say(message, "Fine.")
    assert b"alpaca" not in on_disk(database)


@sqlite_only
def test_a_doubtful_deletion_asks_and_yes_does_it(chat, dana):
    dana.remember("I go to salsa classes")
    context = chat.say("delete the bit about salsa")
    assert (dana.count(), chips(dana, context)) == (1, [("asked", "I go to salsa classes", "")])
    assert texts(chat.say("yes please").forgotten) == ["I go to salsa classes"]
    dana.remember("I row")
    assert chat.say("yes please").forgotten == []


@sqlite_only
def test_yes_does_not_delete_what_the_person_chose_to_keep(chat, dana):
    dana.remember("I go to salsa classes")
    [question] = dana.notices(chat.say("delete the bit about salsa").response_id)
    dana.decline_notice(question.id)
    assert (chat.say("yes please").forgotten, dana.count()) == ([], 1)


@pytest.mark.parametrize("shown_by", ["regenerate", "response_id", "exclude"])
def test_a_regenerated_message_is_neither_obeyed_nor_learned_again(chat, dana, shown_by):
    seats = dana.remember(SEATS)
    first = chat.say("I play the cello")
    asked = chat.say("How many seats has Northfield Dental?")
    dana.remove_from_reply(asked.response_id, seats.id)
    order = chat.say("Forget that")
    chat.say("I speak Welsh")
    if shown_by != "response_id":
        dana.erase(dana.browse("cello").items[0].id)

    def again(context):
        ways = {"regenerate": True, "response_id": context.response_id, "exclude": [seats.id]}
        return chat.say(context.messages[-1]["content"], **{shown_by: ways[shown_by]})

    before = stored(dana)
    assert (again(order).forgotten, again(first).saved, chat.learned) == ([], [], [])
    chat.end()
    assert stored(dana) == before
    assert "I speak Welsh" in before


@sqlite_only
def test_tomorrow_is_the_persons_own(chat, dana, clock):
    clock.now = clock.now.replace(hour=2)
    chat.say("Remember that my eye test is tomorrow", timezone=ZoneInfo("America/Denver"))
    assert stored(dana) == ["My eye test is on Thursday 1 October 2026"]
    with pytest.raises(InvalidInput, match="timezone"):
        chat.say("Hello", timezone="Denver")


@sqlite_only
@pytest.mark.parametrize(
    ("limit", "hours"), [("Just for today", 15), ("For the next 2 days", 48), ("For this week only", 168)]
)
def test_a_limit_in_time_sets_the_expiry(chat, dana, clock, limit, hours):
    chat.say(f"{limit}, I'm in room 12")
    [memory] = dana.browse().items
    assert (memory.text, memory.expires_at) == ("I'm in room 12", clock.now + timedelta(hours=hours))


@sqlite_only
def test_small_talk_leaves_no_note_name_or_channel(chat, dana):
    for conversation in ("c1", "c2"):
        talk = chat.another(conversation)
        talk.say("Hey! What are you looking forward to?")
        talk.say("How was your lovely weekend?")
        talk.end()
    assert (stored(dana), dana.channels()) == ([], ["general"])
    assert {conversation.name for conversation in dana.conversations()} == {"Untitled"}
