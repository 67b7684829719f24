"""Everyday wordings, without a store. Each test reports every message that it gets wrong."""

from memory_manager.agent import rules
from memory_manager.agent.asking import Asking
from memory_manager.agent.commands import parse
from memory_manager.agent.extraction import Finding, looks_secret


def wrong(messages, read, expected):
    return {message: read(message) for message in messages if read(message) != expected}


def orders(message):
    return [(order.name, order.subject, order.everything) for order in parse(message, "Milky").commands]


def learned(message):
    return [fact.text for fact in rules.observe([message]).facts]


def test_ways_to_ask_for_a_fact_to_be_kept():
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
    assert wrong(messages, orders, [("remember", "The gate is green", False)]) == {}


def test_each_item_of_a_list_is_a_fact():
    messages = ["Remember:\n- I row\n- I swim", "Remember the following:\n1. I row\n2. I swim"]
    assert wrong(messages, orders, [("remember", "I row", False), ("remember", "I swim", False)]) == {}


def test_ways_to_ask_for_something_to_be_forgotten():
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
    assert wrong(named, orders, [("forget", "my cats", False)]) == {}
    everything = [
        "Clear your memory",
        "Erase all my memories",
        "Wipe your memory of me",
        "Forget everything you know. Let's start over.",
    ]
    assert wrong(everything, orders, [("forget", "", True)]) == {}
    latest = [
        "Delete that memory",
        "Please don't save that",
        "Ugh. Forget that.",
        "Forget the last thing I said",
    ]
    assert wrong(latest, lambda message: parse(message).commands, parse("Forget that").commands) == {}


def test_ways_to_ask_what_is_known():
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
    assert wrong(messages, lambda message: [(o[0], o[2]) for o in orders(message)], [("recall", True)]) == {}


def test_ordinary_chat_gives_no_order():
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
    assert wrong(messages, orders, []) == {}


def test_what_is_said_in_confidence_is_not_kept_and_deletes_nothing_else():
    def read(message):
        asking = Asking.of(None, message, {})
        return asking.own_words, [order.same_message for order in asking.commands]

    messages = [
        "Off the record, I work at Globex",
        "Don't remember this, but I work at Globex. I live in Oslo.",
        "Don't save this. I work at Globex.",
        "I work at Globex, but don't remember that",
        "My therapist thinks so too. Don't remember that.",
        "Sorry, I was diagnosed in May. Forget that.",
    ]
    assert wrong(messages, read, ("", [True])) == {}
    assert Asking.of(None, "Off the record, who approves refunds?", {}).query == "who approves refunds?"


def test_everyday_facts_are_learned():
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
    assert [fact for fact in facts if learned(fact) != [fact]] == []
    asides = [
        "I live in Lisbon, any good restaurants?",
        "Since I live in Lisbon, which plan applies?",
        "I live in Lisbon and I would like a tip",
        "Please note that I live in Lisbon",
    ]
    assert wrong(asides, learned, ["I live in Lisbon"]) == {}


def test_remarks_on_the_work_in_hand_and_other_peoples_words_are_not():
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
    assert wrong(messages, learned, []) == {}


def test_a_review_names_the_subject_and_skips_questions_about_the_reply():
    questions = [
        "Can you make it shorter?",
        "Is it safe to take ibuprofen with warfarin?",
        "Does that add up?",
    ]
    assert [fact.text for fact in rules.review(questions).facts] == [
        "Visitor asked about ibuprofen with warfarin"
    ]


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


def test_a_category_that_a_model_invents_does_not_lose_the_fact():
    assert Finding.model_validate_json('{"text": "Lives in Oslo", "category": "Place"}').category == "General"
