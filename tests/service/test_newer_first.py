"""Of two facts that disagree, recall gives the newer first."""

from datetime import timedelta

from memory_manager import Source

OLD, NEW = "Northfield Dental has 25 seats", "Northfield now has forty seats"


def recalled(memories, **options):
    return [hit.memory.text for hit in memories.recall(OLD, **options)]


def test_it_is_first_in_the_results_and_on_the_trail_though_it_matches_less(dana):
    dana.remember_many([OLD, NEW])
    assert recalled(dana, response_id="r1") == [NEW, OLD]
    assert [hit.memory.text for hit in dana.recalled_for("r1")] == [NEW, OLD]
    assert recalled(dana, k=1) == [NEW]


def test_newer_goes_by_when_it_was_said_and_not_by_when_it_was_stored(dana, clock):
    dana.remember(NEW)
    dana.remember(OLD, source=Source(at=clock.now - timedelta(days=90)))
    assert recalled(dana) == [NEW, OLD]


def test_it_is_not_brought_in_past_a_filter_or_a_scope(store, dana, clock):
    dana.remember(OLD)
    clock.advance(days=1)
    newer = store.as_user("dana", "acme", conversation="c1").remember(NEW, scope="conversation")
    here = store.as_user("dana", "acme", conversation="c1")
    assert recalled(here) == [NEW, OLD]
    assert recalled(dana) == recalled(here, exclude=[newer.id]) == recalled(here, until=clock.now) == [OLD]
