"""Which texts are one fact. Stored fingerprints depend on these answers."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_manager.domain.wording import canonical, normalise

SAME = [
    [
        "I like tea",
        "I like tea.",
        "i like tea!!!",
        '"I like tea"',
        "I like tea :)",
        "I like tea:-)",
        "I like tea… 😊",
    ],
    [
        "I like tea",
        "I like 'tea'.",
        "I like “tea”",
        "I like tea .",
        "...I like tea",
        "I like - tea",
        "I like tea ;-P",
    ],
    ["Works part-time", "Works part time", "Works part–time"],
    ["Priya, my manager, is away", "Priya (my manager) is away", "Priya—my manager—is away"],
    ["I don't eat meat", "I do not eat meat", "I dont eat meat", "I don’t eat meat."],
    ["I can't swim", "I cannot swim", "I can not swim", "I cant swim"],
    ["I'm vegan", "Im vegan", "I am vegan"],
    ["I won't fly", "I will not fly"],
    ["We've two dogs", "We have two dogs"],
    ["She's got a cat", "She has got a cat"],
    ["I'd rather walk", "I would rather walk"],
    ["My name's Sam", "My name is Sam", "Sam is my name"],
    ["No, I don't smoke", "No I do not smoke"],
    ["On Fridays, I swim", "On Fridays I swim", "I swim on Fridays."],
    [
        "I swim on Fridays at 7 a.m.",
        "I swim at 7 am on Fridays",
        "At 7 am on Fridays, I swim",
        "On Fridays I swim at 7 am",
    ],
    ["I run every day in the morning", "In the morning, I run every day"],
    ["On Mondays and Fridays I swim", "I swim on Fridays and Mondays"],
    ["In March 2020, Ann moved to Leeds", "Ann moved to Leeds in March 2020"],
    ["On Fridays I see Dr. Lee", "I see Dr Lee on Fridays"],
    ["At work, I use Vim", "I use Vim at work"],
    ["In New York we rent a flat", "We rent a flat in New York"],
    ["Priya is my manager", "My manager is Priya", "Priya's my manager"],
    ["Priya Shah is not my manager", "My manager isn't Priya Shah"],
    ["Ann is Bo's manager", "Bo's manager is Ann"],
    ["Ann, Bo and Cy are my kids", "My kids are Cy, Ann and Bo"],
    ["I like tea and coffee", "I like coffee and tea"],
    ["I can't swim and I don't own a passport.", "I do not own a passport, and I cannot swim"],
    ["I live in Ely with my sister", "With my sister, I live in Ely"],
    ["Grows beans and peas", "Grows peas and beans"],
    ["I speak Welsh, French and Urdu", "I speak Urdu, Welsh, and French", "I speak French,Urdu and Welsh"],
    ["I'm allergic to nuts and eggs", "I am allergic to eggs and nuts"],
    ['The room is "B12"', "The room is B12"],
    ["我住在东京。", "我住在东京"],
]
DISTINCT = [
    ["I ate and then I ran", "I ran and then I ate"],
    ["I sail and I don't swim", "I swim and I don't sail"],
    ["Ann reports to Bo", "Bo reports to Ann"],
    ["Ann is Bo's manager", "Bo is Ann's manager"],
    ["My boss is my sister's friend", "My sister's friend is my boss's"],
    ["Parks in bay B-7-12", "Parks in bay B-12-7", "Parks in bay B-712", "Parks in bay B 7 12"],
    ["Prefers tea to coffee", "Prefers coffee to tea"],
    ["Writes C", "Writes C++", "Writes C#", "Writes C--"],
    ["Uses .NET", "Uses NET"],
    ["The dose is 1.5", "The dose is 15", "The dose is 1,5", "The dose is .15", "The dose is 1:5"],
    ["It is -5", "It is 5", "It is - 5", "It is +5", "It is (5)", "It is 5%", "It is <5"],
    ["Costs $5", "Costs €5", "Costs 5"],
    ["The pipe is 5'", 'The pipe is 5"', "The pipe is 5"],
    ["Blood type O-", "Blood type O+", "Blood type O"],
    ["I eat meat", "I don't eat meat", "I never eat meat"],
    ["I can swim", "I can't swim"],
    ["Priya is my manager", "Priya is not my manager", "Priya was my manager"],
    ["No dogs allowed", "No, dogs allowed"],
    [":)", ":(", "...", "?", "!", "-", "😊", "👍"],
    ["I like 🍕", "I like 🍣", "I like"],
    ["My mood is 😀", "My mood is 😢"],
    ["The delimiter is ;", "The delimiter is ,", "The delimiter is .", "The delimiter is"],
    ["We're late", "Were late"],
    ["I'll call", "Ill call"],
    ["My sister's car", "My sisters' car"],
    ["I like green tea and coffee", "I like green coffee and tea"],
    ["Likes sports cars and bikes", "Likes sports bikes and cars"],
    ["The sizes are 5 and 7", "The sizes are 7 and 5"],
    ["Ann and Bo are doctor and nurse", "Ann and Bo are nurse and doctor"],
    ["My first two choices are Oslo and Rome", "My first two choices are Rome and Oslo"],
    ["I go to work and sleep", "I go to sleep and work"],
    ["On Fridays I only swim", "I only swim on Fridays"],
    ["On Fridays I swim and run", "I swim and run on Fridays"],
    ["On Monday I said I would leave", "I said I would leave on Monday"],
    ["On Fridays I swim. Bo runs", "I swim. Bo runs on Fridays"],
    ["I swim on Monday at 9 on Friday at 5", "I swim on Monday at 5 on Friday at 9"],
    ["Works from Monday to Friday", "Works from Friday to Monday"],
]

VOCABULARY = sorted({word for group in SAME + DISTINCT for text in group for word in text.split()})
sentences = st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=10).map(" ".join)
names = st.text("bcdfgkz", min_size=3, max_size=6)


@pytest.mark.parametrize("texts", SAME, ids=lambda texts: texts[0])
def test_these_are_one_fact(texts):
    assert [canonical(text) for text in texts] == [canonical(texts[0])] * len(texts)


@pytest.mark.parametrize("texts", DISTINCT, ids=lambda texts: texts[0])
def test_these_stay_apart(texts):
    assert [pair for pair in combinations(texts, 2) if canonical(pair[0]) == canonical(pair[1])] == []


@given(st.text() | sentences)
def test_exact_twins_share_a_form_and_no_text_is_reduced_to_nothing(text):
    assert canonical(text) == canonical(normalise(text))
    assert bool(canonical(text)) == bool(normalise(text))


@given(sentences, names, st.sampled_from([".", "!", "?!", "...", " :)", ". 🙂"]))
def test_how_a_sentence_ends_does_not_matter(start, last, ending):
    assert canonical(f"{start} {last}{ending}") == canonical(f"{start} {last}")


@given(
    st.lists(
        st.sampled_from([w for w in VOCABULARY if normalise(w).isalnum() and canonical(w) == normalise(w)])
    )
)
def test_reordering_neither_adds_nor_drops_a_word(words):
    text = " ".join(words)
    assert sorted(canonical(text).split()) == sorted(normalise(text).split())


@given(
    st.lists(names, min_size=2, max_size=2, unique=True),
    st.sampled_from(
        ["{} reports to {}", "I prefer {} to {}", "{} is {}'s boss", "{} owes {} on Fridays", "{} then {}"]
    ),
)
def test_roles_never_swap(pair, shape):
    assert canonical(shape.format(*pair)) != canonical(shape.format(*reversed(pair)))


@given(
    st.lists(
        st.from_regex(r"[-$€]?[0-9]{1,3}([-.,:/][0-9]{1,2}){0,2}", fullmatch=True), min_size=2, unique=True
    )
)
def test_numbers_are_kept_as_written(numbers):
    assert len({canonical(f"The figure is {number}.") for number in numbers}) == len(numbers)


@given(
    st.lists(names, min_size=2, max_size=6).flatmap(lambda items: st.tuples(*[st.permutations(items)] * 2))
)
def test_a_final_list_has_no_order(orders):
    assert len({canonical(f"I like {', '.join(items[:-1])} and {items[-1]}") for items in orders}) == 1


@pytest.mark.parametrize(
    "unit", [".", "-", "a-", ":)", ")", "'", " on Monday", " at 5", ", a", " is my", " 😊"]
)
def test_a_very_long_text_is_read_in_one_pass(unit):
    """Anything worse than linear would not finish."""
    assert canonical(f"x{unit * 100_000}x and y")
