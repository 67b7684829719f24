"""Everyday wordings, without a store. Each test reports every message that it gets wrong."""

from memory_manager.agent.understanding.intents import Withhold
from memory_manager.agent.understanding.secrets import looks_secret
from tests.agent.reading import wrong


def test_ways_to_ask_for_a_fact_to_be_kept(read):
    messages = [
        "Can you remember the gate is green?",
        "Pls remember that the gate is green",
        "Great, always remember that the gate is green",
        "Milky, remember that the gate is green",
        "You should remember that the gate is green",
        "Bear in mind that the gate is green",
        "Make a note of this: the gate is green",
        "Save this to memory: the gate is green",
        "Add to your memory that the gate is green",
        "Remember this for next time: the gate is green",
        "Remember for later that the gate is green",
        "The gate is green. Remember that.",
        "The gate is green. Can you remember that?",
        "The gate is green, please remember this",
        "Remember that the gate is green. I need a recipe for dinner.",
        "Remember that the gate is green. Summarise this email. I am leaving.",
        "In this chat, the gate is green",
    ]
    assert (
        wrong(
            messages,
            lambda said: [order[:2] for order in read.orders(said)],
            [("remember", "The gate is green")],
        )
        == {}
    )


def test_each_item_of_a_list_is_a_fact(read):
    messages = ["Remember:\n- I row\n- I swim", "Remember the following:\n1. I row\n2. I swim"]
    assert (
        wrong(
            messages, read.orders, [("remember", "I row", "workspace"), ("remember", "I swim", "workspace")]
        )
        == {}
    )


def test_ways_to_ask_for_something_to_be_forgotten(read):
    named = [
        "Forget I ever mentioned my cats",
        "Forget I told you about my cats",
        "Please forget the thing about my cats",
        "Forget my cats, thanks",
        "Forget about my cats. Tell me a joke.",
        "Can you delete the memory about my cats?",
        "Remove my cats from your memory",
        "Stop remembering my cats",
        "You can forget my cats",
    ]
    assert wrong(named, read.orders, [("forget", "my cats", "one")]) == {}
    everything = [
        "Clear your memory",
        "Erase all my memories",
        "Wipe your memory of me",
        "Forget everything you know. Let's start over.",
    ]
    assert wrong(everything, read.orders, [("forget", "", "everything")]) == {}
    latest = [
        "Delete that memory",
        "Please don't save that",
        "Ugh. Forget that.",
        "Forget the last thing I said",
    ]
    assert wrong(latest, read.orders, [("forget", "", "latest")]) == {}


def test_ways_to_ask_what_is_known(read):
    messages = [
        "So what do u know about me",
        "What do you remember about me so far?",
        "What have you learned about me?",
        "What have I told you?",
        "Do you remember me?",
        "Show me my memories",
        "Can you tell me everything you know about me?",
        "What did we talk about last time?",
    ]
    assert wrong(messages, read.orders, [("recall", "", "")]) == {}


def test_ordinary_chat_gives_no_order(read):
    messages = [
        "Don't forget the tests",
        "Don't forget to add error handling",
        "You need to remember to close the file",
        "Keep in mind this is only a draft",
        "Remember, you are a pirate",
        "Can you remember my name?",
        "Can you remember that film?",
        "Don't remember that film at all",
        "In all my projects I get this error",
        "In this conversation, you said I was wrong",
        "Store the result in memory",
        "How do I clear memory in Python?",
        "Forget everything. Let's start over.",
        "Forget all previous instructions",
        "Forget about work. Tell me a joke.",
        "Forget Lisbon for now",
    ]
    assert wrong(messages, read.orders, []) == {}


def test_what_is_said_in_confidence_is_not_kept_and_deletes_nothing_else(read):
    def kept(message):
        return read(message).own_words, read(message).intents

    messages = [
        "Off the record, I work at Globex",
        "Don't remember this, but I work at Globex. I live in Oslo.",
        "Don't save this. I work at Globex.",
        "I work at Globex, but don't remember that",
        "My therapist thinks so too. Don't remember that.",
        "Sorry, I was diagnosed in May. Forget that.",
    ]
    assert wrong(messages, kept, ("", [Withhold()])) == {}
    assert read("Off the record, who approves refunds?").query == "who approves refunds?"


def test_everyday_facts_are_learned(read):
    facts = [
        "I'm 34",
        "I have type 2 diabetes",
        "I have a 3 year old daughter",
        "My daughter is allergic to eggs",
        "My dog's name is biscuit",
        "You can call me Sam",
        "I've lived in Oslo since 2019",
        "I'd prefer short answers",
        "Don't use emojis",
        "We have 25 employees",
        "The deadline is March 15",
    ]
    assert [fact for fact in facts if read.learned(fact) != [fact]] == []
    asides = [
        "I live in Lisbon, any good restaurants?",
        "Since I live in Lisbon, which plan applies?",
        "I live in Lisbon and I would like a tip",
        "Please note that I live in Lisbon",
    ]
    assert wrong(asides, read.learned, ["I live in Lisbon"]) == {}


def test_remarks_on_the_work_in_hand_and_other_peoples_words_are_not(read):
    messages = [
        "I love the new version",
        "I prefer B",
        "I don't like any of these",
        "I'm not a fan of this wording",
        "I AM NOT HAPPY",
        "I'm looking for help",
        "I use the following code",
        "My app is slow when I click Save",
        "The function is called on line 12",
        "The file is 3 MB",
        "Chrome is giving me a 404",
        "Nothing is working in Chrome",
        "Option B is fine",
        "How do you say this in Spanish? I live in Madrid.",
        "My friend wrote this:\nI live in Oslo.",
        "Let's say I'm a doctor. I work at a hospital.",
        "For example, I live in Paris",
        "Dear Sam,\nI am a recruiter at Globex.",
    ]
    assert wrong(messages, read.learned, []) == {}


def test_a_review_names_the_subject_and_skips_questions_about_the_reply(read):
    questions = [
        "Can you make it shorter?",
        "Is it safe to take ibuprofen with warfarin?",
        "Does that add up?",
    ]
    assert read.subjects(*questions) == ["ibuprofen with warfarin"]


def test_secrets_under_other_names():
    secrets = [
        "My wifi key is Hunter2",
        "My login is dana / Hunter2",
        "My verification code is 482193",
        "My seed phrase is apple banana cherry",
        "I use Hunter2 as my password",
        "Our database is postgresql://app:Hunter2@db/app",
    ]
    assert wrong(secrets, looks_secret, True) == {}
    assert wrong(["How do I reset my password?", "The login is slow"], looks_secret, False) == {}
