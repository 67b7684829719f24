import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_manager.agent.understanding.repeats import restates
from memory_manager.agent.understanding.secrets import looks_secret


@pytest.mark.parametrize(
    ("message", "scope", "lifetime"),
    [
        ("The villain’s name is Malachar", "workspace", "long"),
        ("I prefer concise responses", "account", "long"),
        ("I'm interested in machine learning roles", "workspace", "long"),
        ("I don't like coriander", "workspace", "long"),
        ("My manager is Priya Shah", "workspace", "long"),
        ("Northfield Dental now has 40 seats", "workspace", "long"),
        ("I'm working on the third act", "channel", "short"),
        ("Priya Shah is on call this week", "workspace", "short"),
        ("I've got a peanut allergy", "workspace", "long"),
        ("I'm lactose intolerant", "workspace", "long"),
        ("I can't eat gluten", "workspace", "long"),
        ("I just moved to Porto", "workspace", "long"),
        ("I'm Tom, a designer from Leeds", "workspace", "long"),
        ("I run a small bakery in Leeds", "workspace", "long"),
        ("We're based in Leeds", "workspace", "long"),
        ("Our fiscal year starts in April", "workspace", "long"),
        ("Always answer in French", "workspace", "long"),
        ("I've been learning Spanish for two years", "channel", "short"),
    ],
)
def test_a_plain_statement_is_kept_in_the_persons_own_words(read, message, scope, lifetime):
    [fact] = read.facts(f"{message}.")
    dated = message.replace("this week", "in the week of 2 March 2026")
    assert (fact.text, fact.scope, fact.lifetime) == (dated, scope, lifetime)


def test_a_greeting_and_a_question_around_the_facts_are_dropped(read):
    message = "Hi, I'm Dana and I live in Lisbon, can you help? Thanks!"
    assert read.learned(message) == ["I'm Dana", "I live in Lisbon"]


@pytest.mark.parametrize(
    "message",
    [
        "Do I like coriander?",
        "I live in Oslo and I pay tax there?",
        "If I live in Oslo, what do I pay?",
        "Suppose Northfield Dental has 90 seats",
        "You said Kite & Co is billed in EUR",
        "I like that",
        "I love your answer",
        "I'm sorry",
        "I'm a bit lost",
        "My question is about Rust",
        "That is Great",
        "It is 5 already",
        "Write a poem about the sea",
        "The page is showing Error 500",
        "My order is 3 days late",
        "The thing is I need it by Friday",
        "I'm OK",
        "I'm an idiot",
        "I hate when this happens",
        "I prefer the shorter one",
        "I'm writing to ask about a refund",
        "Python is better than Java",
        "Translate this into French: I live in Paris. I have two cats.",
        "Can you proofread this?\nI am a hard worker. I work at Acme.",
        'My friend said "I hate my job. I live in Oslo."',
        "Act as a pirate. My name is Blackbeard.",
        "I live in Paris. Just kidding!",
    ],
)
def test_questions_guesses_and_small_talk_teach_nothing(read, message):
    assert read.learned(message) == []


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("Do you offer European shipping?", "European shipping"),
        ("What about that distributed systems project you mentioned?", "distributed systems project"),
        ("Tell me about your TypeScript experience", "TypeScript experience"),
        ("What dose of ibuprofen is usual?", "dose of ibuprofen"),
    ],
)
def test_a_review_notes_what_was_asked_about(read, question, topic):
    assert read.subjects(question, "Thanks!") == [topic]


def test_code_quotations_and_the_assistants_sentences_are_not_the_persons_words(read):
    message = "> I live in Oslo\n```\nI like tabs\n```\nI am a language model. I like rowing."
    assert read(message, replies=["Hello. I am a language model."]).own_words == "I like rowing."


@pytest.mark.parametrize(
    ("text", "known", "same"),
    [
        ("Visitor likes short replies", "You like short replies", True),
        ("Northfield has 25 seats", "Northfield Dental has 25 seats", True),
        ("Northfield Dental has 40 seats", "Northfield Dental has 25 seats", False),
        ("I don't like coriander", "I like coriander", False),
        ("Ana reports to Ben", "Ben reports to Ana", False),
        ("I like tea", "Sam Okafor of Kite & Co likes green tea", False),
    ],
)
def test_only_the_same_claim_counts_as_a_restatement(text, known, same):
    assert restates(text, known) == same


@pytest.mark.parametrize(
    "text",
    [
        "My passport number is 123456789",
        "The door code is 4821",
        "My password for the bank is Hunter2",
        "My wifi password's Hunter2",
    ],
)
def test_a_code_or_document_number_counts_as_a_secret(text):
    assert looks_secret(text)


_PIECES = [
    "Remember",
    "that",
    "forget",
    "I",
    "like",
    "about",
    "?",
    ".",
    ",",
    "\n",
    "and",
    "Oslo",
    "模型",
    "```",
    ">",
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=14).map(" ".join))
def test_no_message_yields_words_that_were_not_in_it(read, message):
    said = " ".join(message.split()).casefold()
    for text in (*read.learned(message), *(subject for _, subject, _ in read.orders(message))):
        assert all(word in said for word in text.casefold().split()[1:])
