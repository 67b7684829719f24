import random

import pytest

from benchmarks.conflicts import labelled_pairs
from memory_manager import contradiction

TUNING = labelled_pairs("tuning")


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("Northfield Dental has 25 seats", "Northfield now has forty seats", "number"),
        ("Acme has 25 seats and renews in October", "Acme renews in March", "date"),
        ("The standup is at 9:30", "The standup was moved to 10am", "date"),
        ("Kite & Co is billed in GBP", "Kite & Co is billed in euros", "currency"),
        ("Dana lives in Berlin", "Dana moved to Lisbon", "place"),
        ("Priya is on call for billing bugs", "Tom is on call for billing bugs", "name"),
        ("Ben's manager is Carla", "Ben now reports to Diego", "name"),
        ("Dana prefers email over phone", "Dana prefers phone over email", "value"),
        ("Leo is vegetarian", "Leo eats steak every week", "value"),
        ("The user has no pets", "I have a dog", "negation"),
        ("The door is red", "The door is green", "value"),
        ("Omar smokes", "Omar quit smoking", "change"),
        ("Globex uses Slack", "Globex moved from Slack to Teams", "change"),
    ],
)
def test_a_contradiction_comes_with_its_reason(first, second, reason):
    assert contradiction(first, second) == reason


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Mia likes tea", "Mia likes coffee"),
        ("My name is Margaret", "I have a cat named Joey"),
        ("I have a dog called Rex", "My name is Sam"),
        ("Northfield Dental has 25 seats", "Southfield Dental has 40 seats"),
        ("Northfield Dental has 25 seats", "Northfield Dental may grow to 40 seats"),
        ("Invoice 1041 is for $300", "Invoice 1042 is for $450"),
        ("Acme had 25 seats in 2023", "Acme had 40 seats in 2024"),
        ("Jake weighs 80 kg", "Jake weighs 176 lb"),
        ("The budget is $50,000", "The budget is $50k"),
        ("Dana lives in Berlin", "Dana lives in Germany"),
        ("Dana lives in Berlin", "Dana grew up in Lisbon"),
        ("Dana lives in Berlin", "Does Dana live in Lisbon?"),
        ("The user has no car", "The user has a car seat"),
        ("Sara has 2 cats and has 3 cats at work", "Sara has 2 cats and has 3 cats at work."),
    ],
)
def test_facts_that_can_both_be_true_are_left_alone(first, second):
    assert contradiction(first, second) is None


def test_the_tuning_pairs_stay_caught_and_stay_clear():
    wrong = [pair for pair in TUNING if bool(contradiction(pair.first, pair.second)) != pair.conflict]
    assert sum(pair.conflict for pair in wrong) <= 18, wrong
    assert sum(not pair.conflict for pair in wrong) <= 7, wrong


def test_no_fact_contradicts_itself():
    assert [text for pair in TUNING for text in pair[1:] if contradiction(text, text.upper())] == []


def test_mangled_text_never_raises():
    chance = random.Random(1)
    odd = [
        "",
        "²",
        "½",
        "٣:٣٣",
        "9" * 400,
        "\u0301",
        "1,2,3",
        "2025-13-45",
        ":",
        "?",
        "'",
        "not",
        "to",
        "from",
    ]

    def mangled(text):
        words = text.split()
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(words) + 1)
            words[place : place + chance.randint(0, 3)] = [chance.choice(odd)]
        return " ".join(words)

    reasons = {contradiction(mangled(pair.first), mangled(pair.second)) for pair in TUNING * 8}
    assert None in reasons
    assert reasons <= {None, "number", "date", "currency", "place", "name", "value", "negation", "change"}
