"""How a changed fact reads."""

from datetime import timedelta

import pytest

from memory_manager.agent.understanding import dates
from memory_manager.agent.understanding.changes import rewording
from tests.agent.reading import NOW


@pytest.mark.parametrize(
    ("known", "said", "then"),
    [
        ("I play every |Monday| at noon", "It is on |Thursdays| now", "I play every Thursday at noon"),
        ("We milk |twice| a day", "We go to |once a| day", "We milk once a day"),
        ("I am on a |J-1| visa", "I got an |H-1B|", "I am on an H-1B visa"),
        ("I drive an |Audi|", "Bought the |Skoda|", "I drive a Skoda"),
        ("I aim for |under 4 hours|", "Make it |3:45|", "I aim for under 3:45"),
        ("I work |night shifts|", "It is |day| shifts now", "I work day shifts"),
    ],
)
def test_a_new_value_fits_the_words_round_it(known, said, then):
    assert rewording.spliced(*known.split("|"), *said.split("|")) == then


@pytest.mark.parametrize(
    ("known", "ended"),
    [
        ("I wear braces", "I no longer wear braces"),
        ("We're converting the loft", "We're no longer converting the loft"),
        ("My gym is FitFirst", "My gym is no longer FitFirst"),
        ("I think chess is dull", "I no longer think chess is dull"),
        ("I don't eat fish", None),
        ("I moved to Leeds", None),
        ("I swim and I run", None),
    ],
)
def test_only_a_plain_present_fact_is_said_to_hold_no_longer(known, ended):
    assert rewording.no_longer(known) == ended


@pytest.mark.parametrize(
    ("state", "days"),
    [
        ("I'm on crutches for the next fortnight", 14),
        ("I'm picking grapes for two months", 62),
        ("I'm at the gym for two hours a day", None),
        ("We're in Lahore in December for a month", None),
    ],
)
def test_a_state_that_has_begun_ends_with_its_while(state, days):
    words = dates.while_in(state)
    assert (words and dates.end_of(words, NOW) - NOW) == (days and timedelta(days))
