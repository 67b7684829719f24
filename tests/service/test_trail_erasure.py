"""What erasure and `trail_retention` take out of answers' trails."""

import random
from datetime import timedelta

import pytest

from memory_manager import InvalidInput, Knowledge
from memory_manager.agent import Archivist
from memory_manager.domain import mentions
from tests.durability.contents import all_rows
from tests.quotes.talking import Chat
from tests.service.test_erasure import stored_bytes


def team(store):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user, teams=["sales"])
    return store.as_user("dana", "acme"), store.as_user("sam", "acme")


@pytest.mark.parametrize("whole_account", [False, True])
def test_an_answers_label_goes_from_every_memory_that_it_used(database, store, whole_account):
    dana, sam = team(store)
    shared = dana.remember("Northfield has 25 seats", audience="team")
    own = sam.remember("Northfield renews in March")
    for person, reply in ((dana, "r1"), (sam, "r1"), (sam, "r2")):
        assert person.recall("Northfield", response_id=reply, label="xylograph", min_score=0)
    sam.remove_from_reply("r2", shared.id)
    sam.recall(own.text, k=1, response_id="r3", label="renewal prep")
    sam.recall(own.text, k=1, response_id="r4", label="those 25 seats")

    store.erase_user("dana") if whole_account else dana.erase(shared.id)

    assert b"xylograph" not in stored_bytes(database)
    labels = {use.response_id: use.label for use in sam.usages(own.id)}
    assert labels == {"r1": None, "r2": None, "r3": "renewal prep", "r4": None}
    assert sam.get(own.id).uses == 4


def test_a_fact_that_was_handed_on_loses_the_names_that_an_erased_owner_gave_it(database, store):
    dana, sam = team(store)
    chatting = store.as_user("dana", "acme", conversation="xylograph chat")
    fact = chatting.remember("Kickoff is in July", audience="team", key="xylograph")
    own = sam.remember("Demos are on Fridays", audience="team", key="demos")
    dana.transfer(fact.id, "sam")

    store.erase_user("dana")

    assert b"xylograph" not in stored_bytes(database)
    assert [(m.id, m.key) for m in (sam.get(fact.id), sam.get(own.id))] == [
        (fact.id, None),
        (own.id, "demos"),
    ]


def test_retention_drops_old_trails_and_keeps_the_counts(database, open_store, clock):
    store = open_store(trail_retention=timedelta(days=30))
    dana = store.as_user("dana")
    fact = dana.remember("Has 25 seats")
    chat = Chat(dana)
    chat.say("We bought 25 seats", "Good")
    for round_ in range(2):
        old = chat.say("Has 25 seats?", recalls=True)
        dana.recall("seats", response_id=f"old{round_}", label="xylograph")
        dana.attach_knowledge(f"old{round_}", [Knowledge(text="xylograph chunk")])
        assert {hit.via for hit in dana.recalled_for(old)} == {"match", "quote"}
        clock.now += timedelta(days=31)
        dana.recall("seats", response_id=f"new{round_}")
        store.maintain()
        assert dana.recalled_for(old) == dana.recalled_for(f"old{round_}") == []

    assert [use.response_id for use in dana.usages(fact.id)] == ["new1"]
    assert dana.get(fact.id).uses == dana.history(fact.id)[0].uses == 6
    assert "xylograph" not in str(all_rows(store))
    store.erase_user("dana")
    assert b"dana" not in stored_bytes(database)


def test_an_erasure_still_reaches_a_teammate_whose_trail_has_been_dropped(database, open_store, clock):
    store = open_store(trail_retention=timedelta(days=1))
    dana, sam = team(store)
    fact = dana.remember("The vault word is xylograph", audience="team")
    archivist = Archivist(store, agent="milky")
    archivist.observe(
        archivist.prepare(sam, "What is the vault word?", conversation="c"), fact.text, wait=True
    )
    clock.now += timedelta(days=2)
    store.maintain()
    assert sam.usages(fact.id) == []
    assert "xylograph" in str(all_rows(store)["mm_turn"])

    dana.erase(fact.id)

    assert b"xylograph" not in stored_bytes(database)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_retention_must_be_a_span_of_time(open_store):
    for bad in (30, timedelta(0), timedelta.max):
        with pytest.raises(InvalidInput, match="trail_retention"):
            open_store(trail_retention=bad)


def test_looking_up_mentions_finds_what_reading_every_fact_would():
    chance = random.Random(1)
    words = ["the", "a", "7", "東京都", *(f"w{n}x" for n in range(25))]

    def phrase():
        return " ".join(chance.choices(words, k=chance.randint(1, 8)))

    def mentioned(text, fact):
        ours, theirs = mentions.words_of([text]), mentions.words_of([fact])
        return fact in text or 2 * len(ours & theirs) >= max(1, min(len(ours), len(theirs)))

    for _ in range(100):
        facts = [phrase() for _ in range(chance.randint(0, 5))]
        indexed = mentions.Mentions(facts)
        for text in (phrase() for _ in range(20)):
            assert (text in indexed) == any(mentioned(text, fact) for fact in facts)
            assert indexed.raise_topic(text) == any(mentions.raises_topic(fact, text) for fact in facts)
