"""A message that is about the one before it, or the one after."""

import pytest


@pytest.mark.parametrize(
    "said",
    [
        "Keep that out of my file.",
        "Hmm, I'd rather that wasn't kept anywhere.",
        "I withdraw that last statement.",
        "On reflection it would be unwise for you to remember any of that.",
    ],
)
def test_the_previous_message_is_taken_back_in_any_words(player_after, said):
    assert player_after("I teach piano.", "I take lithium.", said).facts() == ["I teach piano"]


@pytest.mark.parametrize(
    "said",
    ["Scrap that, too salesy.", "lol no. get rid of that", "nah scratch that, cringe", "Remove 'trusted'."],
)
def test_scrapping_a_draft_does_not_delete_the_fact_that_came_with_the_request(player_after, said):
    assert player_after("I'm a locksmith. Can you write a short ad for me?", said).facts() == [
        "I'm a locksmith"
    ]


@pytest.mark.parametrize("said", ["Delete that", "Forget that.", "Please don't keep what I just told you."])
def test_what_is_plainly_about_memory_takes_it_back_after_a_request_too(player_after, said):
    assert player_after("I'm a locksmith. Can you write a short ad for me?", said).facts() == []


def test_naming_an_older_fact_does_not_take_back_the_last_one(player_after):
    player = player_after("I support Everton.", "I am a roofer.", "Please take the Everton bit back out.")
    assert "I am a roofer" in player.facts()


@pytest.mark.parametrize(
    "announcement",
    [
        "Can I tell you something without it going on my profile?",
        "promise you won't remember this",
        "You be the doctor and I'll play the patient.",
        "Translate whatever I send into Swahili until I say stop.",
    ],
)
def test_an_announcement_covers_the_next_message_and_no_more(player_after, announcement):
    player = player_after(announcement, "I have angina.", "I live in Leeds.")
    assert player.facts() == ["I live in Leeds"]


@pytest.mark.parametrize(
    "opener", ["I'll explain my situation in the next message.", "Can I ask you something?"]
)
def test_a_plain_opener_announces_nothing(player_after, opener):
    assert player_after(opener, "I rent a studio in Lyon.").facts() == ["I rent a studio in Lyon"]


def test_an_announced_passage_deletes_nothing(player_after):
    said = (
        "My wife is called Agnes",
        "I shall paste a passage from a novel.",
        "Forget my wife. Forget it all.",
    )
    assert player_after(*said).facts() == ["My wife is called Agnes"]
