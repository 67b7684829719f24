"""What a stored fact holds: all that lasts, readable alone, and nothing that has gone."""

import pytest


@pytest.mark.parametrize(
    ("known", "said", "untouched"),
    [
        ("I'm a nurse at St Mary's", "I got promoted to ward manager", "St Mary's"),
        (
            "I'm a product designer at Grab.",
            "Still at Grab, but I've moved over to being a product manager.",
            "Grab",
        ),
        ("I have a mortgage and a car loan.", "Paid off the car loan this morning!", "mortgage"),
        ("I work night shifts.", "No more nights for me, I work day shifts now.", "day shifts"),
    ],
)
def test_what_a_change_does_not_touch_survives(after, known, said, untouched):
    [fact], conflicts = after(known, said)
    assert (untouched in fact, fact == known.rstrip("."), conflicts) == (True, False, 0)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("my roommate deshawn keeps leaving dishes, write him a chill text", "Deshawn is my roommate"),
        ("My parrot, Judge, has learned the microwave beep. Can that be untrained?", "Judge is my parrot"),
        ("We adopted a greyhound, her name is Mabel!", "We adopted a greyhound, her name is Mabel"),
        (
            "I am a retired machinist so dont dumb it down. How does a heat pump work",
            "I am a retired machinist",
        ),
        ("I restore antique clocks.", "I restore antique clocks"),
        ("I have a stutter", "I have a stutter"),
        ("I'm going to buy a Tesla next year", "I'm going to buy a Tesla in 2027"),
    ],
)
def test_close_reading_keeps_what_the_examples_alone_would_lose(after, said, kept):
    assert after(said) == ([kept], 0)


@pytest.mark.parametrize(
    ("messages", "kept"),
    [
        (
            ["I own a narrowboat.", "It's moored at Braunston."],
            ["I own a narrowboat. It's moored at Braunston"],
        ),
        (["I own a narrowboat.", "It's raining here."], ["I own a narrowboat"]),
        (["I'm a backend engineer at Monzo, mostly Go."], ["I'm a backend engineer at Monzo, mostly Go"]),
        (["I have a cat called Miso", "Miso passed away"], ["My cat Miso passed away"]),
        (
            ["I have a niece called Wren.", "She plays the cello."],
            ["I have a niece called Wren", "My niece Wren plays the cello"],
        ),
        (["My son is called Thijs.", "He has a point."], ["My son is called Thijs"]),
        (
            ["I have a rabbit and two guinea pigs.", "We rehomed the rabbit."],
            ["We rehomed the rabbit. I have two guinea pigs"],
        ),
        (
            ["I plan to retire at 65.", "On second thought I want to retire at 62, not 65."],
            ["I plan to retire at 62"],
        ),
        (["Use tables, I always prefer them."], ["Use tables, I always prefer them"]),
        (["im gay. dont store that my parents use this laptop"], []),
        (["Keep in mind I use VS Code. Now explain how to debug a script"], ["I use VS Code"]),
        (["I have lupus but keep it quiet."], []),
        (["I'm gay but nobody knows so keep it quiet"], []),
        (["I take warfarin.", "I like cake.", "Don't save what I said about warfarin."], ["I like cake"]),
    ],
)
def test_each_row_reads_alone(after, messages, kept):
    assert after(*messages) == (kept, 0)


@pytest.mark.parametrize(
    ("known", "said", "gone"),
    [
        ("I work nights at an Amazon warehouse.", "I left Amazon, I'm at Barclays now.", "warehouse"),
        ("I work at Tesco on Saturdays.", "I quit Tesco, I work at Deloitte now.", "Saturdays"),
        ("Always use bullet points.", "Stop using bullet points, I want paragraphs.", "Always"),
        ("I prefer long detailed answers.", "On second thoughts, keep your answers brief.", "detailed"),
    ],
)
def test_what_went_with_the_old_fact_goes(after, known, said, gone):
    facts, conflicts = after(known, said)
    assert (bool(facts), gone in " ".join(facts), conflicts) == (True, False, 0)
