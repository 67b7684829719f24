from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from memory_manager.agent import Archivist
from memory_manager.agent.living import reflection
from memory_manager.domain.conversations import Turn
from tests.agent.chatting import Chat, on_disk, sqlite_only, stored, visit
from tests.durability.contents import all_rows
from tests.service.test_erasure import stored_bytes

SHIPPING = "Do you offer European shipping?"


def crowd(archivist, count=10, message=SHIPPING, reply="Here you are.", first=0):
    for number in range(first, first + count):
        visit(archivist, f"visitor{number}", message, reply)


def test_it_reflects_after_ten_conversations_and_not_before(archivist, clock):
    crowd(archivist, 6)
    crowd(archivist, 3, "Can I pay by bank transfer?", "I don't know.", first=6)
    waiting = archivist.living_memory("acme")
    assert (waiting.text, waiting.waiting_conversations) == ("", 9)
    crowd(archivist, 1, first=9)
    living = archivist.living_memory("acme")
    assert living.text.splitlines() == [
        "Frequent topics:",
        "- european shipping (7 visitors)",
        "- bank transfer (3 visitors)",
        "- pay (3 visitors)",
        "Hard questions:",
        "- bank transfer (3 visitors)",
        "- pay (3 visitors)",
        "Patterns:",
        "- messages per conversation: 1.0",
        "- messages that ask a question: 100%",
        "- replies that had no answer: 30%",
    ]
    assert (living.conversations, living.method, living.reflected_at) == (10, "extractive", clock.now)
    assert (living.waiting_conversations, living.waiting_characters) == (0, 0)


def test_it_reflects_at_ten_thousand_characters_even_in_an_open_conversation(chat, archivist, dana):
    chat.say(SHIPPING, "x" * (9_998 - len(SHIPPING)))
    chat.say("A", "")
    assert archivist.living_memory("acme").waiting_characters == 9_999
    chat.say("B", "")
    living = archivist.living_memory("acme")
    assert (living.conversations, living.waiting_characters, living.text) == (1, 0, "")
    assert stored(dana) == ["Visitor asked about European shipping"]


@pytest.mark.parametrize("by_maintenance", [False, True])
def test_a_turn_that_sets_off_a_reflection_leaves_other_peoples_reviews_for_later(
    chat, archivist, store, dana, by_maintenance
):
    visitors = [store.as_user(f"visitor{number}", "acme") for number in range(3)]
    for visitor in visitors:
        Chat(archivist, visitor).say(SHIPPING, "Yes.")

    def reviewed():
        return sum(stored(one) == ["Visitor asked about European shipping"] for one in (dana, *visitors))

    chat.say(SHIPPING, "x" * 10_000, wait=False)
    assert ("european shipping" in archivist.living_memory("acme").text, dana.count(), reviewed()) == (
        True,
        1,
        1,
    )
    if by_maintenance:
        store.maintain()
    else:
        for so_far in (2, 3, 4):
            chat.say("Thanks.", "", wait=False)
            assert reviewed() == so_far
    assert (reviewed(), [row for row in all_rows(store)["mm_turn"] if row["reflected"]]) == (4, [])


@sqlite_only
def test_each_reflection_replaces_the_last_and_the_raw_log_is_dropped(archivist, store, database):
    crowd(archivist, message=f"Well, thanks so very much. {SHIPPING}", reply="Certainly, by zeppelin.")
    crowd(archivist, message="Where are gift cards?", first=10)
    text = archivist.living_memory("acme").text
    assert "gift cards" in text
    assert "shipping" not in text
    store._core.database.scrub()
    assert b"zeppelin" not in on_disk(database)
    assert b"thanks so very much" not in on_disk(database)


@sqlite_only
def test_it_carries_no_one_visitors_details(archivist):
    for number in range(4):
        visit(
            archivist,
            "dana",
            "Is my Quetzal insulin order 5512 late?",
            "I don't know.",
            conversation=f"c{number}",
        )
    crowd(archivist, 2, "Is Fennimore in stock?")
    crowd(archivist, 4, f"{SHIPPING} My code is 77310.", first=2)
    text = archivist.living_memory("acme").text.lower()
    assert "european shipping" in text
    for detail in ("dana", "quetzal", "insulin", "5512", "fennimore", "77310", "visitor0"):
        assert detail not in text


def test_it_is_never_longer_than_two_thousand_characters():
    log = [Turn(0, f"v{n}", "acme", "c", "Milky", "r", "", "", True, 0, False, 0, 0) for n in range(3)]
    points = [reflection.Point(text="shipping", visitors=[1, 2, 3])] * 100
    everything = reflection.Reflection(frequent_topics=points, hard_questions=points, patterns=points)
    text = reflection.vetted(everything, log)
    assert 1_950 < len(text) <= 2_000
    assert "Patterns:" in text


@sqlite_only
def test_it_reaches_every_visitor_of_that_agent_and_workspace_and_the_drawer_discloses_it(
    archivist, dana, store
):
    crowd(archivist)
    context = Chat(archivist, dana).say("Hello")
    assert "european shipping" in context.prompt
    assert [hit.via for hit in dana.recalled_for(context.response_id)] == ["living_memory"]
    assert "Do not say that you remember" in context.prompt
    assert "european shipping" in archivist.prepare(None, "Hello", workspace="acme").prompt
    assert archivist.prepare(None, "Hello", workspace="other").hits == []
    assert Archivist(store, agent="B").prepare(None, "Hello", workspace="acme").hits == []


@sqlite_only
def test_another_worker_caches_it_for_five_minutes_and_a_reset_is_immediate_here(
    archivist, open_store, clock
):
    def sees(worker):
        return bool(worker.prepare(None, "Hello", workspace="acme").hits)

    other = Archivist(open_store(), agent="Milky")
    crowd(archivist)
    assert sees(other)
    archivist.reset_living_memory("acme")
    assert not sees(archivist)
    clock.advance(minutes=4, seconds=59)
    assert sees(other)
    clock.advance(seconds=1)
    assert not sees(other)


def test_several_workers_make_one_reflection_and_one_review_each(
    archivist, store, open_store, clock, monkeypatch
):
    reflections = []
    extractive = reflection.extractive
    monkeypatch.setattr(reflection, "extractive", lambda log: reflections.append(len(log)) or extractive(log))
    for number in range(10):
        Chat(archivist, store.as_user(f"visitor{number}", "acme")).say(SHIPPING)
    clock.advance(hours=1)
    workers = [Archivist(open_store(), agent="Milky").store for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda worker: worker.maintain(), workers))
    assert reflections == [10]
    assert [user.memories for user in store.users()] == [1] * 10


def test_no_part_of_an_address_becomes_a_topic():
    said = "Can bob@corp.com get refunds from shop.example.org?"
    log = [Turn(0, f"v{n}", "acme", "c", "Milky", "r", said, "", True, 0, False, 0, 0) for n in range(3)]
    assert reflection.extractive(log).startswith("Frequent topics:\n- refunds (3 visitors)\nPatterns:")


@sqlite_only
def test_one_visitors_long_chat_does_not_wipe_it(chat, archivist):
    crowd(archivist, 3, reply="x" * 3_400)
    before = archivist.living_memory("acme")
    assert "european shipping" in before.text
    chat.say("Write at length", "x" * 10_000)
    assert archivist.living_memory("acme") == before
    assert "european shipping" in chat.prepare("Hello").prompt


def living_in(person, response_id):
    return [hit.memory.text for hit in person.recalled_for(response_id) if hit.via == "living_memory"]


def test_turns_refer_to_one_copy_and_a_reset_leaves_none(archivist, database, open_store):
    crowd(archivist)
    first = archivist.living_memory("acme").text
    elsewhere = Archivist(open_store(), agent=archivist.agent)
    dana = elsewhere.store.as_user("dana", "acme")
    for reply in ("r1", "r2"):
        elsewhere.prepare(dana, "Hello", conversation="c", response_id=reply)
    crowd(archivist, message="Can I pay by bank transfer?", first=10)
    assert archivist.living_memory("acme").text != first
    assert living_in(dana, "r1") == living_in(dana, "r2") == [first]
    assert str(all_rows(dana.store)).count("european shipping (10 visitors)") == 1

    archivist.reset_living_memory("acme")
    # Its cache is behind.
    elsewhere.prepare(dana, "Hello", conversation="c", response_id="r3")

    assert living_in(dana, "r1") == living_in(dana, "r3") == []
    assert b"(10 visitors)" not in stored_bytes(database)


@sqlite_only
def test_retention_drops_a_replaced_reflection_with_the_last_trail_that_shows_it(open_store, clock):
    store = open_store(trail_retention=timedelta(days=1))
    archivist = Archivist(store, agent="Milky")
    crowd(archivist)
    clock.now += timedelta(minutes=1)
    crowd(archivist, message="Can I pay by bank transfer?", first=10)
    assert len(all_rows(store)["mm_reflection"]) == 2
    clock.now += timedelta(days=2)
    store.maintain()
    assert [row["text"] for row in all_rows(store)["mm_reflection"]] == [archivist.living_memory("acme").text]
