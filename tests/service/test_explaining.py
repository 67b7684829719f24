"""Why a question recalls some memories and not others."""

from datetime import timedelta

import pytest

from memory_manager import NotAllowed
from tests.durability.contents import all_rows

QUESTION = "kayak trip"


@pytest.fixture
def scene(store, dana, clock):
    dana.remember_many(["A kayak trip in May", "Owns a kayak for a long trip", "Plays chess"])
    dana.delete(dana.remember("The kayak trip is off").id)
    dana.remember("A kayak trip today", expires_at=clock() + timedelta(hours=1))
    store.as_user("dana", "acme", agent="other").remember("A secret kayak trip", agent_only=True)
    store.as_user("dana", "acme", conversation="c1").remember("This kayak trip", scope="conversation")
    store.as_user("sam", "acme").remember("Sam's kayak trip")
    clock.advance(days=1)


def reasons(candidates):
    return {one.memory.text: one.reason for one in candidates}


def test_each_miss_has_its_reason(store, dana, scene):
    before = all_rows(store)
    assert reasons(dana.explain(QUESTION, k=1, agent="milky")) == {
        "A kayak trip in May": None,
        "Owns a kayak for a long trip": "outside_top_k",
        "Plays chess": "below_floor",
        "The kayak trip is off": "deleted",
        "A kayak trip today": "expired",
        "A secret kayak trip": "other_agent",
        "This kayak trip": "other_scope",
    }
    assert all_rows(store) == before


def test_it_agrees_with_recall_and_the_parts_make_the_score(dana, scene, clock):
    dana.remember("A short kayak trip", lifetime="short")
    clock.advance(days=3)
    hits, candidates = dana.recall(QUESTION), dana.explain(QUESTION)
    assert [(one.memory, one.score) for one in candidates[: len(hits)]] == [(h.memory, h.score) for h in hits]
    assert [one.recalled for one in candidates].count(True) == len(hits)
    assert min(one.strength for one in candidates) < 1
    for one in filter(lambda one: one.meaning, candidates):
        whole = (0.7 * one.meaning + 0.3 * one.keyword) * (0.7 + 0.3 * one.strength)
        assert one.score == pytest.approx(whole, abs=1e-3)


def test_an_agent_is_shown_only_what_it_could_recall(store, dana, scene):
    milky = store.as_user("dana", "acme", agent="milky")
    assert set(reasons(milky.explain(QUESTION, k=1)).values()) == {None, "outside_top_k", "below_floor"}
    with pytest.raises(NotAllowed):
        milky.explain(QUESTION, agent="other")
    dana.pause()
    assert milky.explain(QUESTION) == []
    assert reasons(dana.explain(QUESTION))["A kayak trip in May"] == "paused"


def test_what_was_cleared_is_still_explained_and_what_was_erased_is_not(dana):
    _, erased = dana.remember_many(["A kayak trip", "Another kayak trip"])
    dana.clear_all()
    dana.erase(erased.id)
    [only] = dana.explain(QUESTION)
    assert (only.memory.text, only.reason, only.score > 0.5) == ("A kayak trip", "deleted", True)
    assert dana.explain("  ") == []


def test_it_says_when_restoring_a_memory_would_not_get_it_recalled(dana, scene):
    dana.delete(dana.remember("Speaks Welsh").id)
    weak = {one.memory.text: one.reason for one in dana.explain(QUESTION, k=1) if one.below_floor}
    assert weak == {"Plays chess": "below_floor", "Speaks Welsh": "deleted"}
