"""Pinned facts never give way, and `since` and `until` go by when a fact was learned."""

from datetime import timedelta

import pytest

from memory_manager import InvalidInput, NewMemory, Source


def texts(page):
    return sorted(memory.text for memory in page.items)


def test_a_pin_is_set_listed_and_in_the_history(dana):
    german, tea = dana.remember("Answer in German", pinned=True), dana.remember("Likes tea")
    assert (german.pinned, tea.pinned) == (True, False)
    assert texts(dana.browse(pinned=True)) == ["Answer in German"]
    assert dana.remember("Answer in German").pinned
    assert dana.remember_many([NewMemory(text="Likes tea", pinned=True)])[0].pinned
    assert dana.update(tea.id, category="Food").pinned
    assert not dana.update(tea.id, pinned=False).pinned
    assert [entry.pinned for entry in dana.history(tea.id)] == [False, True, True, False]
    assert texts(dana.browse(pinned=False)) == ["Likes tea"]


def test_a_pinned_fact_does_not_fade_and_starts_afresh_when_unpinned(store, dana, clock):
    kept = dana.remember("Parks on level three", lifetime="short", pinned=True)
    [fresh] = dana.recall("Parks on level three")
    clock.advance(days=400)
    assert store.maintain().pruned == 0
    [later] = dana.recall("Parks on level three")
    assert (later.score, later.memory.strength) == (fresh.score, 1)
    assert dana.update(kept.id, pinned=False).strength == 1
    clock.advance(days=400)
    assert store.maintain().pruned == 1


def test_a_pinned_fact_gives_way_neither_to_the_visitor_limit_nor_to_a_duplicate(open_store):
    store = open_store(visitor_limit=1)
    milky = store.as_user("dana", agent="milky")
    milky.remember("Allergic to nuts", agent_only=True, pinned=True)
    milky.remember("Likes tea", agent_only=True)
    milky.remember("Plays chess", agent_only=True)
    assert texts(milky.browse()) == ["Allergic to nuts", "Plays chess"]

    sam = store.as_user("sam")
    sam.remember("Answer in German")
    pinned = sam.edit(sam.remember("Answer in Dutch", pinned=True).id, "Answer in German")
    assert store.maintain().merged == 1
    assert [memory.id for memory in sam.browse().items] == [pinned.id]


def test_a_period_includes_its_start_and_not_its_end(dana, clock):
    start, day = clock(), timedelta(days=1)
    dana.remember("The shelves will be oak", category="Home", source=Source(at=start - 40 * day))
    dana.remember("The logo will be teal")
    clock.advance(days=1)
    dana.remember("The van will be red")

    for period, expected in (
        ({"since": start, "until": start + day}, ["The logo will be teal"]),
        ({"since": start + day}, ["The van will be red"]),
        ({"until": start}, ["The shelves will be oak"]),
        ({"since": start, "until": start}, []),
    ):
        page = dana.browse(**period)
        assert (texts(page), page.total, len(page.counts)) == (expected, len(expected), len(expected))
        assert [hit.memory.text for hit in dana.recall("oak", min_score=0, **period)] == expected
    assert dana.browse("shelves oak colour", since=start).related == []


def test_bad_pins_and_periods_are_refused(dana, clock):
    tea = dana.remember("Likes tea")
    for call in (
        lambda: dana.remember("Likes coffee", pinned="yes"),
        lambda: dana.update(tea.id, pinned=1),
        lambda: dana.browse(since=clock().replace(tzinfo=None)),
        lambda: dana.recall("tea", until="yesterday"),
        lambda: dana.recall("tea", since=clock(), until=clock() - timedelta(days=1)),
    ):
        with pytest.raises(InvalidInput):
            call()
    assert dana.browse().items == [tea]
