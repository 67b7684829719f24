import pytest

from tests.agent.chatting import Chat, sqlite_only, stored, texts

THORNE = "Magistrate Thorne is secretly allied with the rebels"


def test_remember_that_is_stored_for_the_workspace(chat, dana, store):
    context = chat.say(f"Remember that {THORNE}.")
    [memory] = dana.browse().items
    assert (memory.text, memory.scope, memory.lifetime) == (THORNE, "workspace", "long")
    assert (memory.learned_by, memory.source.label) == ("Milky", "Chat with Milky")
    assert (context.command, texts(context.saved)) == ("remember", [THORNE])
    assert context.plain_reply == "I will remember that."
    assert stored(store.as_user("dana", "other")) == []


def test_across_all_my_projects_travels_to_another_workspace(chat, archivist, store):
    chat.say("Across all my projects, I prefer third-person limited POV.")
    elsewhere = Chat(archivist, store.as_user("dana", "other")).say("Draft the opening scene")
    assert [(h.memory.text, h.memory.scope) for h in elsewhere.hits] == [
        ("I prefer third-person limited POV", "account")
    ]


def test_for_this_conversation_holds_in_every_turn_and_ends_with_it(chat, dana):
    focus = "We’re focusing on The Shattered Spire plotline"
    chat.say("For this conversation, we’re focusing on The Shattered Spire plotline.")
    assert stored(dana, scope="conversation") == [focus]
    assert focus in chat.say("Go on").prompt
    assert focus not in chat.another("c2").say("Which plotline are we focusing on?").prompt
    chat.end()
    assert stored(dana, scope="conversation") == []
    [ended] = dana.recently_deleted()
    assert ended.removed_reason == "conversation_ended"
    assert dana.restore(ended.id).lifetime == "long"


@sqlite_only
def test_what_do_you_know_about_recalls(chat, dana):
    politics = "The politics of the Northern Provinces turn on the grain tax"
    dana.remember_many([politics, "Kite & Co is billed in GBP"])
    context = chat.say("What do you know about the politics of the Northern Provinces?")
    assert (context.command, texts(context.hits)) == ("recall", [politics])
    assert context.plain_reply == f"Here is what I remember:\n“{politics}”"
    everything = chat.say("What do you know about me?")
    assert "Kite & Co" in everything.plain_reply


def test_forget_deletes_restorably_and_the_agent_does_not_learn_it_again(chat, dana):
    chat.say("I live in Lisbon. I like rowing.")
    context = chat.say("Forget that I live in Lisbon")
    assert texts(context.forgotten) == ["I live in Lisbon"]
    assert "“I live in Lisbon”" in context.plain_reply
    chat.end()
    chat.another("c2").say("I live in Lisbon")
    assert stored(dana) == ["I like rowing"]
    assert "You deleted that before" in chat.say("Remember that I live in Lisbon").plain_reply
    assert dana.restore(context.forgotten[0].id).text == "I live in Lisbon"


@sqlite_only
def test_forget_asks_when_several_match_and_deletes_nothing_that_is_merely_near(chat, dana):
    facts = ["Kite & Co has 12 seats", "Kite & Co is billed in GBP", "Northfield Dental has 25 seats"]
    dana.remember_many(facts)
    assert "Which should I forget?" in chat.say("Forget Kite & Co").plain_reply
    assert "not forgotten anything" in chat.say("Forget that Northfield Dental has 40 seats").plain_reply
    assert "nothing like that" in chat.say("Forget Oslo").plain_reply
    assert stored(dana) == facts
    assert len(chat.say("Forget everything about Kite & Co").forgotten) == 2
    assert stored(dana) == facts[2:]


@sqlite_only
def test_forget_that_takes_back_the_latest_and_forget_everything_spares_what_the_person_added(
    chat, dana, clock
):
    dana.remember("Kite & Co is billed in GBP")
    for fact in ("I like rowing", "I live in Lisbon", "I speak Welsh"):
        clock.advance(seconds=1)
        chat.say(fact)
    assert texts(chat.say("Actually, forget that.").forgotten) == ["I speak Welsh"]
    chat.say("Please forget everything about me")
    assert stored(dana) == ["Kite & Co is billed in GBP"]


@sqlite_only
def test_forget_leaves_a_colleagues_shared_fact(chat, dana, store):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    store.as_user("sam", "acme").remember("Refunds go to Sam Okafor", audience="org")
    assert "Someone else shared that" in chat.say("Forget that refunds go to Sam Okafor").plain_reply
    assert dana.count() == 1


@sqlite_only
def test_a_question_after_a_command_is_answered_too(chat, dana):
    dana.remember("Kite & Co is billed in GBP")
    assert chat.say("Remember that I row. How is Kite & Co billed?").plain_reply.splitlines() == [
        "I will remember that.",
        "Here is what I remember:",
        "“Kite & Co is billed in GBP”",
    ]


@sqlite_only
def test_a_command_that_stores_nothing_says_why(chat, dana):
    dana.remember("Kite & Co is billed in GBP")
    assert chat.say("Remember that Kite & Co is billed in GBP").plain_reply == "I already remember that."
    assert "too long" in chat.say("Remember that " + "word " * 5000).plain_reply
    dana.pause()
    context = chat.say(f"Remember that {THORNE}")
    assert context.plain_reply.startswith("Memory is paused")
    assert "Nothing was saved" in context.prompt
    assert dana.count() == 1


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("please remember: the door is blue", ("remember", "The door is blue", "workspace")),
        ("Can you remember that I row?", ("remember", "I row", "workspace")),
        ("Don't forget that Dr. Ito is away.", ("remember", "Dr. Ito is away", "workspace")),
        ("Remember to sign off as Dee", ("remember", "Remember to sign off as Dee", "workspace")),
        (
            "Remember that iOS is first. Web is next. Is that OK?",
            ("remember", "iOS is first. Web is next", "workspace"),
        ),
        ("Remember that I use metric across all my projects.", ("remember", "I use metric", "account")),
        ("For this chat only, remember that I am Bob", ("remember", "I am Bob", "conversation")),
        ("In this channel, Ria is the narrator", ("remember", "Ria is the narrator", "channel")),
        ("Could you forget my address, please?", ("forget", "my address", "one")),
        ("Forget what I said about Oslo", ("forget", "Oslo", "one")),
        ("Remember that I row. Thanks!", ("remember", "I row", "workspace")),
        ("Remember I'm vegan. Now write me a menu.", ("remember", "I'm vegan", "workspace")),
        ("Remember that I'm vegan, what should I cook?", ("remember", "I'm vegan", "workspace")),
        ("I'd like you to remember that I row", ("remember", "I row", "workspace")),
        ("I want you to forget my address", ("forget", "my address", "one")),
        ("Delete what you know about my job", ("forget", "my job", "everything")),
        ("Don't remember that", ("forget", "", "latest")),
        ("Forget everything I just said", ("forget", "", "latest")),
        ("Forget everything, let's start over", None),
        ("Delete everything in the second column", None),
        ("Remember that time we talked about Oslo", None),
        ("Never forget who you are", None),
        ("In every project there is a README", None),
        ("Hi, remember that I row, what should I eat?", ("remember", "I row", "workspace")),
        ("For this chat only, what is the plan?", None),
        ("Forget that, what time is it?", None),
        ("Forget it", None),
        ("Forget about it, never mind", None),
        ("I always forget my keys", None),
        ("Forgetting is human", None),
        ("Remember when we talked about Oslo?", None),
        ("Do you remember that film?", None),
        ("Remember that.", None),
        ("Across all my projects, how many pages are there?", None),
    ],
)
def test_what_counts_as_a_command(read, message, expected):
    assert read.orders(message) == ([expected] if expected else [])


@sqlite_only
@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Remember that I row. Remember that I swim.", ["I live in Lisbon", "I row", "I swim"]),
        ("Remember that I row and remember that I swim", ["I live in Lisbon", "I row", "I swim"]),
        ("Forget Lisbon. Remember that my flat is in Porto.", ["My flat is in Porto"]),
        ("Forget that I live in Lisbon, I moved to Porto", ["I moved to Porto"]),
        ("I like jazz. Actually, forget that.", ["I live in Lisbon"]),
        ("Sorry, that was wrong. Forget that.", []),
    ],
)
def test_all_of_a_message_is_obeyed(chat, dana, message, left):
    chat.say("I live in Lisbon")
    chat.say(message)
    chat.end()
    assert stored(dana) == left


@sqlite_only
def test_forget_that_takes_back_the_last_message_and_nothing_older(chat, dana, clock):
    for message in ("I like rowing", "Write a poem", "Forget that", "I live in Lisbon. I speak Welsh."):
        clock.advance(seconds=1)
        chat.say(message)
    assert sorted(texts(chat.say("Forget that").forgotten)) == ["I live in Lisbon", "I speak Welsh"]
    chat.say("Forget that")
    assert stored(dana) == ["I like rowing"]


@sqlite_only
def test_forget_shows_a_near_miss_and_takes_the_exact_words_as_the_answer(chat, dana):
    dana.remember_many(["I like green tea", "I don't like green tea"])
    near = chat.say("Forget that I like hot green tea")
    assert ("“I like green tea”" in near.plain_reply, near.forgotten) == (True, [])
    assert texts(chat.say("Forget that I like green tea").forgotten) == ["I like green tea"]


@sqlite_only
def test_forget_takes_each_thing_named_and_every_wording_but_not_the_opposite(chat, dana):
    dana.remember_many(["I live in Oslo", "Visitor lives in Oslo", "I like jazz", "I have two cats", "I row"])
    assert chat.say("Forget that I don't like jazz").forgotten == []
    assert len(chat.say("Forget that I said I live in Oslo").forgotten) == 2
    chat.say("Forget about jazz and my cats")
    assert stored(dana) == ["I row"]


@sqlite_only
def test_forget_this_conversation_spares_the_others(chat, dana):
    chat.another("c0").say("I like rowing")
    chat.say("I live in Lisbon. Do you offer European shipping?")
    chat.say("Forget this conversation")
    chat.end()
    assert stored(dana) == ["I like rowing"]
    chat.say("Clear your memory")
    assert chat.say("What do you know about me?").plain_reply == "I have no memories of you."


@sqlite_only
def test_nothing_is_learned_between_going_off_the_record_and_coming_back(chat, dana):
    chat.say("I live in Leeds.")
    assert "rest of this conversation" in chat.say("Let's go off the record.").plain_reply
    assert chat.say("I work at Globex.").plain_reply == "I will not remember that."
    chat.say("Remember that I like tea")
    chat.say("Back on the record.")
    chat.say("I have a cat called Miso.")
    chat.end()
    assert stored(dana) == ["I have a cat called Miso", "I like tea", "I live in Leeds"]


@sqlite_only
@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Don't save anything from this chat.", []),
        ("Is this chat private?", ["I live in Leeds"]),
        ("Translate this:\nDon't save anything from this chat.", ["I live in Leeds"]),
    ],
)
def test_only_their_own_request_about_the_whole_chat_deletes_what_it_taught(chat, dana, message, left):
    chat.say("I live in Leeds.")
    chat.say(message)
    assert stored(dana) == left


@sqlite_only
def test_a_request_not_to_save_looks_past_a_thank_you(chat, dana):
    chat.say("I work at Globex.")
    chat.say("Thanks")
    assert "I work at Globex" in chat.say("Don't save that").plain_reply
    chat.say("yes")
    assert stored(dana) == []
