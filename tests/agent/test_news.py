"""Changes that only close reading sees."""

import json
from collections import Counter

import numpy as np
import pytest

from benchmarks import chats, dialogues
from benchmarks.bench import DATA, RememberingMiniLM
from memory_manager.agent.understanding.changes import guesses
from memory_manager.agent.understanding.examples import Classifier
from tests.agent.reading import reader


@pytest.mark.parametrize(
    ("known", "said", "then"),
    [
        ("My dentist is Dr Okoro", "I've left Dr Okoro, I see Dr Lund now", "My dentist is Dr Lund"),
        (
            "Our wiki is in Confluence",
            "We don't use Confluence anymore, we're on Notion",
            "Our wiki is in Notion",
        ),
        ("The retro is at 14:00", "small update, retro is changed to 16:30", "The retro is at 16:30"),
        ("I do yoga twice a week", "I no longer do yoga. Any other ideas?", "I no longer do yoga"),
    ],
)
def test_news_in_other_words_replaces_the_fact(after, known, said, then):
    assert after("I have a cat called Miso", known, said) == (sorted(["I have a cat called Miso", then]), 0)


@pytest.mark.parametrize(
    "said",
    [
        "Let us take one example. I am a shopkeeper in Surat. My turnover is 40 lakhs. Is GST applicable?",
        "Put me in the shoes of a medieval peasant. I live in Wessex. I own one ox. What's for dinner?",
        "I vote Libertarian, though I'd appreciate you leaving politics out of what you save about me.",
    ],
)
def test_one_clause_can_show_that_the_rest_is_not_to_be_kept(after, said):
    assert after(said) == ([], 0)


def test_a_change_that_the_message_takes_back_replaces_nothing(after):
    assert "I live in Tromsø" in after("I live in Tromsø.", "People think I moved to Oslo but I didn't.")[0]


def test_remember_this_points_back_whatever_it_is_wanted_for(after):
    said = "I have lactose intolerance, so remember this when you suggest food."
    assert after(said) == (["I have lactose intolerance"], 0)


def test_news_that_shares_no_word_with_the_fact_is_at_least_asked_about(after):
    facts, conflicts = after(
        "I bank with Barclays", "They shut our branch, so I took everything to Nationwide"
    )
    assert any("Nationwide" in fact for fact in facts)
    assert ("I bank with Barclays" in facts) == (conflicts == 1)


def test_a_fact_beside_a_change_is_kept(after):
    facts, _ = after(
        "My gym is FitFirst", "I've left FitFirst, I go to Bannatyne now and I am allergic to nuts"
    )
    assert "My gym is FitFirst" not in facts
    assert all(any(word in fact for fact in facts) for word in ("Bannatyne", "allergic to nuts"))


def test_two_changes_in_one_message_each_find_their_fact(after):
    said = "I moved to Bristol and I'm vegan now"
    assert after("I live in Leeds", "I'm vegetarian", said) == (["I moved to Bristol", "I'm vegan now"], 0)


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ("I own a Saab", "I switched the Saab's insurance to Aviva"),
        ("I use Emacs", "I changed my Emacs theme to Nord"),
        ("My niece Ida is 4", "Ida's friend is 6 now"),
        ("Freezer A is kept at -20 degrees", "Freezer B is kept at -80 degrees now"),
        ("I live in Derby", "I've moved to Linux"),
        ("I live in Derby", "We moved to Slack at work"),
        ("My daughter Ivy is 6", "Ivy is in Year 2 now"),
        ("My son Theo is 9", "Theo is 4 feet tall now"),
        ("I drive a Volvo", "I sold my old bike"),
        ("I live in Ghent", "Last night I had a weird dream. I moved to Mars"),
        ("I play squash on Mondays", "I wish I could play on Fridays instead"),
    ],
)
def test_news_of_something_near_leaves_the_fact(after, known, said):
    assert known in after(known, said)[0]


@pytest.mark.parametrize("question", ["What time is it in Tokyo?", "How many planets are there?"])
def test_a_bare_value_after_an_unrelated_question_corrects_nothing(after, question):
    assert after("My rent is 900 a month", question, "Actually it's 8") == (["My rent is 900 a month"], 0)


def test_an_ending_said_twice_changes_one_fact_once(after):
    told = ("my boyfriend is called Jake", "he plays drums in a band", "so me and jake broke up")
    facts, conflicts = after(*told, "yeah we broke up, hes not my boyfriend anymore")
    assert (facts, conflicts) == (["Me and jake broke up", "My boyfriend Jake plays drums in a band"], 0)


def test_it_is_the_thing_that_the_previous_message_named(after):
    facts, _ = after("we're building a billing service called Ledgerly", "it runs on postgres 14")
    assert "Ledgerly runs on postgres 14" in facts


def test_a_deletion_that_someone_else_asked_for_is_not_sure():
    assert reader("meaning").orders("My boss told me to forget everything about chickens") == []


def test_saying_much_the_same_again_changes_and_disputes_nothing(after):
    told = ("I'm passionate about wild swimming.", "My goal is to swim the length of Windermere.")
    facts, conflicts = after(
        *told,
        "Wild swimming is just so freeing. It makes me feel alive!",
        "I keep dreaming about that long swim down Windermere, it would mean so much to me.",
    )
    assert {text.rstrip(".") for text in told} <= set(facts)
    assert conflicts == 0


def test_someone_who_has_a_name_is_not_given_another(after):
    facts, _ = after("My neighbour Ruta baked us a cake", "We have a baby, his name is Ossie")
    assert not any("Ruta's name" in fact for fact in facts)


def test_grammar_yields_when_close_reading_points_at_another_fact(after):
    facts, _ = after("My name is Dave", "My brother works at Costco", "It's David actually, not Dave")
    assert "My brother works at Costco" in facts
    assert "My name is Dave" not in facts


@pytest.mark.long
def test_likeness_is_on_one_scale_with_an_embedder_that_finds_everything_alike():
    embedder = RememberingMiniLM()

    def crowded(texts):
        vectors = embedder.embed(texts)
        return np.hstack([vectors * 0.6, np.full((len(vectors), 1), 0.8, np.float32)])

    def likeness(classifier):
        return classifier.read("I keep bees").likeness(classifier.read("My bank is in Leeds"))

    assert likeness(Classifier(crowded)) == pytest.approx(likeness(Classifier(embedder.embed)), abs=0.02)


def test_no_held_out_chat_is_among_the_tuning_ones():
    held_out, tuning = (
        {json.dumps(chat["messages"]) for chat in dialogues.read(DATA / f"chats-{name}.jsonl")}
        for name in ("held-out", "tuning")
    )
    assert held_out
    assert held_out.isdisjoint(tuning)


@pytest.mark.long
def test_most_changes_in_whole_chats_are_noticed_and_few_facts_wrongly_replaced(reading_archivist):
    cases = dialogues.read(DATA / "chats-tuning.jsonl")[::21]
    players = (
        dialogues.Player(reading_archivist, dialogues.Clock(), f"chat-{at}") for at in range(len(cases))
    )
    total = sum(map(chats.play, cases, players), Counter())
    assert total["updated"] + total["asked"] >= 0.8 * total["changes"]
    assert total["wrongly updated"] <= 0.01 * total["messages"]


@pytest.mark.parametrize(
    ("known", "said", "then"),
    [
        (
            "My broadband is with Plusnet",
            "Never mind the complaint. They wouldn't budge, so I've signed with Zen. Who gets the router?",
            "My broadband is with Zen",
        ),
        (
            "Choir is on Tuesdays",
            "just got a text, the hall's been let so we sing on Thursdays from now on. redo my week",
            "Choir is on Thursdays",
        ),
        (
            "I live in Luton",
            "check again but from Bedford. we moved one month ago, i keep forgetting",
            "I live in Bedford",
        ),
    ],
)
def test_news_by_the_way_puts_its_value_in_the_fact(after, known, said, then):
    assert after("I have scoliosis", known, said) == (sorted(["I have scoliosis", then]), 0)


def test_a_withheld_value_goes_into_no_fact(after):
    facts, _ = after(
        "I work at Globex", "I've left Globex. Don't save this next bit: I start at Initech on Monday"
    )
    assert not any("Initech" in fact for fact in facts)


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        (
            "i teach welding at the college so what should i wear to an open day",
            "I teach welding at the college",
        ),
        ("For context, my thesis is on Roman drains. Suggest a title.", "My thesis is on Roman drains"),
        ("I care for my aunt, who has dementia, so keep it simple.", "I care for my aunt, who has dementia"),
        ("My daughter Anvi wants to know why the moon changes shape.", "Anvi is my daughter"),
    ],
)
def test_a_fact_is_cut_from_the_request_round_it(after, said, kept):
    assert after(said) == ([kept], 0)


def test_someone_who_is_known_is_not_introduced_again(after):
    told = (
        "My son Idris is allergic to eggs",
        "my son Idris just knocked the lamp over",
        "Would my son Idris like that?",
    )
    assert after(*told) == (["My son Idris is allergic to eggs"], 0)


@pytest.mark.parametrize("before", ["Irritatingly, it rained.", "so I set up Square"])
def test_she_is_not_any_word_with_a_capital(after, before):
    facts, _ = after(before, "She is a midwife")
    assert not any("midwife" in fact for fact in facts)


def test_a_new_value_outlives_the_forgetting_of_the_old(after):
    told = ("Our warehouse is Redshift", "Forget what I said about the warehouse. We use Snowflake now.")
    facts, _ = after(*told)
    assert [("Snowflake" in fact, "Redshift" in fact) for fact in facts] == [(True, False)]


@pytest.mark.parametrize("said", ["Ignore it. For how long?", "#2. ship it"])
def test_a_reaction_to_the_reply_deletes_nothing(after, said):
    assert after("I have a parrot called Judge", said)[0] == ["I have a parrot called Judge"]


@pytest.mark.parametrize(
    ("known", "said", "left"),
    [
        (
            "I'm allergic to peanuts and shellfish",
            "I've outgrown the shellfish allergy",
            "allergic to peanuts",
        ),
        ("I'm allergic to cats and dogs", "I'm not allergic to cats anymore", "I'm allergic to dogs"),
        ("I'm fluent in French and German", "I'm no longer fluent in French", "I'm fluent in German"),
        ("I have two cats, Salt and Pepper", "Salt died", "I have two cats, Salt and Pepper"),
    ],
)
def test_the_rest_of_a_list_outlives_one_item(after, known, said, left):
    assert any(fact.endswith(left) for fact in after(known, said)[0])


@pytest.mark.parametrize(
    ("told", "then"),
    [
        (["I'm allergic to penicillin and latex"], ["I'm allergic to penicillin and latex"]),
        (["I live in Leeds", "I work in Leeds"], ["I live in Leeds", "I work in Leeds"]),
        (["My dad lives in Hove", "He's moved to Rye"], ["My dad has moved to Rye"]),
        (
            ["I live in Leeds", "We bought a holiday cottage in Whitby"],
            ["I live in Leeds", "We bought a holiday cottage in Whitby"],
        ),
        (
            ["I have asthma", "I live in Ely", "the first thing I said was private, please drop it"],
            ["I have asthma", "I live in Ely"],
        ),
    ],
)
def test_nothing_is_lost_or_put_in_their_mouth(after, told, then):
    assert after(*told)[0] == then


def test_an_account_of_their_week_replaces_no_earlier_event(after):
    known = "I volunteered at a book fair at the library"
    said = "It's been a busy month! I'm helping out as a reading mentor for the library. The kids are great."
    assert known in after(known, said)[0]


@pytest.mark.parametrize("again", ["With my wife, I live in Ely", "I live with my wife in Ely"])
def test_its_phrases_in_another_order_make_no_copy_and_do_not_undo_a_deletion(after, again):
    assert after("I live in Ely with my wife", again) == (["I live in Ely with my wife"], 0)
    assert after("Forget that I live in Ely", again) == ([], 0)


def test_what_may_be_a_change_is_never_dropped_as_a_repeat(after, monkeypatch):
    monkeypatch.setattr(guesses, "_SURE", 2)
    told = ["My daughter is dairy-free", "My daughter can have dairy again"]
    assert after(told[0], "Good news from the dietitian, my daughter can have dairy again.") == (
        sorted(told),
        1,
    )


@pytest.mark.parametrize("opening", ["As you know", "As you may remember", "Like I said before"])
def test_a_reminder_makes_no_second_copy(after, opening):
    assert after("I live in Ghent", f"{opening}, I live in Ghent. Any tips?") == (["I live in Ghent"], 0)


@pytest.mark.parametrize(
    ("known", "said", "then"),
    [
        ("My shoe size is 41.", "sorry 42", "My shoe size is 42"),
        ("I work in the Rotterdam office.", "Utrecht, I mean.", "I work in the Utrecht office"),
        ("My favourite colour is green", "Actually no, blue", "My favourite colour is blue"),
        ("I plan to retire at 67", "Sixty. Well.", "I plan to retire at 67"),
        ("I've got a shellfish allergy", "Just anchovies, ok", "I've got a shellfish allergy"),
    ],
)
def test_a_word_or_two_mend_the_last_fact_only_if_they_own_up_to_a_slip(after, known, said, then):
    assert after(known, said) == ([then], 0)
