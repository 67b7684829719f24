"""Forgetting a turn or fixing a typo silences what it must, and no more."""

import pytest

from benchmarks.bench import RememberingMiniLM
from memory_manager.agent import Archivist
from memory_manager.service.conversations.quotes.typos import misspelt
from tests.agent.chatting import Chat, sqlite_only

MODEL = RememberingMiniLM()
KYOTO = ("Can you plan four days in Kyoto around the Fushimi shrine?", "Stay at the Tanabe guesthouse.")


@pytest.fixture
def store(open_store):
    return open_store(embedder=MODEL)


@pytest.fixture
def chat(store, dana):
    return Chat(Archivist(store, agent="Milky", past_conversations=True), dana)


def silent(person):
    turns = [*person.past_turns().items, *person.past_turns(deleted=True).items]
    sides = (side for turn in turns for side in (turn.question, turn.answer) if side)
    return {side.text for side in sides if side.silenced or side.state == "deleted"}


@sqlite_only
@pytest.mark.parametrize(
    ("message", "reply", "drew_on_it"),
    [
        ("Can you plan four days in Rome?", "See the Forum, then the Vatican.", False),
        ("Is Japan expensive?", "Less than it was.", False),
        ("Is Japan expensive?", "Not at the Tanabe.", True),
        ("Is Japan expensive?", "Not if you stick to your guesthouse and to free sights.", True),
        ("Which shrine was the plan for?", "The one with the red gates.", True),
        ("Where in Japan did I want to go?", "The old capital.", True),
    ],
)
def test_a_reply_falls_with_a_quote_in_its_prompt_only_if_it_drew_on_it(
    chat, dana, message, reply, drew_on_it
):
    first = chat.say(*KYOTO).response_id
    second = chat.another("c2").say(message, reply, min_score=0)
    assert KYOTO[0] in second.prompt
    ids = dana.delete_turn(first)
    assert silent(dana) == {*KYOTO, *[reply] * drew_on_it}
    dana.erase_quotes(ids)
    assert (dana.past_turn(second.response_id).answer is None) == drew_on_it


@sqlite_only
def test_pleasantries_a_facts_words_and_an_older_turns_tie_no_replies_together(chat, dana):
    dana.remember("My name is Dana", category="About you")
    opening = chat.say("Is Rome hot in June?", "Very.")
    doomed = [
        ("Thanks", "You are welcome. I hope it helps."),
        ("Which varnish suits oak?", "Hard wax oil, Dana."),
        ("What should I eat there?", "In Rome, carbonara."),
    ]
    replies = [chat.say(*turn).response_id for turn in doomed]
    last = "Good question, Dana. In Rome, the Forum. I hope it helps."
    chat.say("And what should I see?", last)
    for reply in replies:
        dana.delete_turn(reply)
    assert silent(dana) == {side for turn in doomed for side in turn}
    dana.delete_turn(opening.response_id)
    assert last in silent(dana)


def tell(chat, dana, clock, text):
    chat.say(text, "A lovely city.")
    [fact] = dana.browse().items
    chat.another("c2").say("Where do I live?", "You live in Lisbon.")
    chat.another("c3").say("Any tips for where I live?", "Ride tram 28.")
    chat.another("c4").say("Lisbon has been home since 2019", "Nice.")
    clock.advance(hours=1)
    return fact


@sqlite_only
def test_fixing_a_typo_silences_only_what_has_the_typo(open_store, chat, dana, clock):
    fact = tell(chat, dana, clock, "I live in Lisbn")
    chat.another("c5").say("Which city is my home?", "Lisbn, in Portugal.")
    dana.edit(fact.id, "I live in Lisbon")
    elsewhere = open_store(embedder=MODEL).as_user(dana.user, dana.workspace)
    assert silent(dana) == silent(elsewhere) == {"I live in Lisbn", "Lisbn, in Portugal."}
    assert "Lisbn" not in chat.another("c6").prepare("Where do I live?").prompt
    dana.edit(fact.id, "I live in Porto")
    assert silent(dana) >= {"I live in Lisbn", "A lovely city.", "You live in Lisbon.", "Ride tram 28."}
    dana.edit(fact.id, "I live in Lisbn")
    assert silent(dana).isdisjoint({"I live in Lisbn", "A lovely city.", "Ride tram 28."})


@sqlite_only
def test_a_typo_that_is_a_word_is_not_silenced_elsewhere(chat, dana, clock):
    chat.say("Which tax form is due?", "The blue form.")
    fact = dana.remember("I come form Leeds")
    clock.advance(hours=1)
    dana.edit(fact.id, "I come from Leeds")
    assert silent(dana) == set()


@sqlite_only
def test_a_change_that_looks_like_a_typo_follows_the_old_word_down_a_chain(open_store, chat, dana, clock):
    chat.say("My son is called Julian", "A fine name.")
    [fact] = dana.browse().items
    clock.advance(hours=1)
    chain = [
        "Julian may enjoy the Zephyr kite.",
        "The Zephyr flies best at Dunmore.",
        "Take Julian to Dunmore.",
    ]
    chat.another("c2").say("What present would suit my son?", chain[0])
    later = chat.another("c2")
    later.say("Where does it fly best?", chain[1])
    later.say("Is it far?", chain[2])
    clock.advance(hours=1)
    dana.edit(fact.id, fact.text.replace("Julian", "Julia"))
    elsewhere = open_store(embedder=MODEL).as_user(dana.user, dana.workspace)
    assert silent(dana) == silent(elsewhere) == {"My son is called Julian", chain[0], chain[2]}


@sqlite_only
@pytest.mark.parametrize("text", ["I live in Lisbon.", "I live in LISBON", "I live in Lísbon"])
def test_case_accents_and_punctuation_silence_nothing_until_the_fact_is_deleted(chat, dana, clock, text):
    fact = tell(chat, dana, clock, "I live in lisbon")
    dana.edit(fact.id, text)
    assert silent(dana) == set()
    dana.delete(fact.id)
    assert silent(dana) >= {"I live in lisbon", "A lovely city.", "You live in Lisbon.", "Ride tram 28."}


@pytest.mark.parametrize(
    ("old", "new", "typos"),
    [
        ("I live in Lisbom", "I live in Lisbon", {"lisbom"}),
        ("Works at teh Lisbonn office", "Works at the Lisbon office.", {"teh", "lisbonn"}),
        ("I dont eat meat", "I don't eat meat", set()),
        ("Born in Iran", "Born in Iraq", None),
        ("Born in Austria", "Born in Australia", None),
        ("Born in Gambia", "Born in Zambia", None),
        ("Married to Maria", "Married to Mario", None),
        ("Owns a horse", "Owns a house", None),
        ("Lives in Leeds", "Lived in Leeds", None),
        ("Locker 12345", "Locker 12354", None),
        ("Is now a member", "Is not a member", None),
        ("Likes jazz", "Never likes jazz", None),
        ("Has there kids", "Has three kids", None),
        ("Tôi thích cá", "Tôi thích cà", None),
        ("Codes in C", "Codes in C++", None),
        ("Balance is 50", "Balance is -50", None),
    ],
)
def test_what_counts_as_a_typo(old, new, typos):
    assert misspelt(old, new) == typos
