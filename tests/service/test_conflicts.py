import pytest

from memory_manager import NewMemory, NotAllowed, NotFound
from memory_manager.service.conflicts import comparison
from memory_manager.storage import conflicts, records

OLD, NEW = "Northfield Dental has 25 seats", "Northfield Dental has 40 seats"


@pytest.fixture
def pair(dana):
    dana.remember("Kite & Co has 12 seats")
    return dana.remember(OLD), dana.remember(NEW)


def texts(pairs):
    return [(pair.first.text, pair.second.text) for pair in pairs]


def test_both_stay_live_side_by_side_whichever_a_search_matched(dana, pair):
    assert [conflict.reason for conflict in dana.conflicts()] == ["number"]
    for query in ("25", "40"):
        page = dana.browse(query)
        assert (page.total, texts(page.conflicts)) == (1, [(OLD, NEW)])
    assert dana.browse("kite").conflicts == []
    disputed = {hit.memory.text for hit in dana.recall("seats", min_score=0) if hit.disputed}
    assert disputed == {OLD, NEW}


def test_keep_this_deletes_the_other_and_can_be_undone(dana, pair):
    old, new = pair
    assert dana.keep_this(new.id, old.id) is None
    assert dana.conflicts() == []
    assert not any(hit.disputed for hit in dana.recall("seats", min_score=0))
    dana.restore(old.id)
    assert texts(dana.conflicts()) == [(OLD, NEW)]


def test_keep_both_is_remembered(store, dana, pair):
    old, new = pair
    with pytest.raises(NotAllowed):
        store.as_user("dana", "acme", agent="milky").keep_both(old.id, new.id)
    dana.keep_both(old.id, new.id)
    for text in ("Northfield Dental has 41 seats", "Northfield Dental has 42 seats"):
        dana.edit(new.id, text)
    store.maintain()
    assert dana.conflicts() == []
    with pytest.raises(NotFound):
        dana.keep_this(old.id, new.id)


def test_a_persons_edit_settles_a_pair_and_a_later_one_can_open_it(dana, pair):
    dana.edit(pair[0].id, NEW)
    assert dana.conflicts() == []
    dana.edit(pair[0].id, OLD)
    assert texts(dana.conflicts()) == [(OLD, NEW)]


def test_an_agents_edit_settles_nothing_that_still_disagrees(store, dana, pair):
    store.as_user("dana", "acme", agent="milky").edit(pair[0].id, "Northfield Dental has 30 seats")
    assert len(dana.conflicts()) == 1


def test_facts_with_one_key_conflict_whatever_they_say(dana):
    dana.remember("Call me Dee", key="nickname")
    dana.remember("Everyone says Ortiz", key="nickname")
    assert [conflict.reason for conflict in dana.conflicts()] == ["key"]


def test_a_judge_replaces_the_rules_and_its_failure_loses_nothing(open_store, caplog):
    working = False

    def judge(first, second):
        if not working:
            raise RuntimeError(first)
        return "taste" if "tea" in first and "coffee" in second else None

    store = open_store(judge=judge)
    dana = store.as_user("dana")
    dana.remember_many([OLD, NEW, "Mia likes tea", "Mia likes coffee"])
    assert (dana.count(), dana.conflicts()) == (4, [])
    assert "RuntimeError" in caplog.text
    assert "Mia" not in caplog.text
    working = True
    assert store.maintain().conflicts_found == 1
    assert [conflict.reason for conflict in dana.conflicts()] == ["taste"]


def test_a_bulk_load_finds_its_conflicts_in_maintenance(store, dana):
    dana.remember_many([OLD, *(f"Item{n}" for n in range(500)), NEW])
    assert (store.maintain().conflicts_found, store.maintain().conflicts_found) == (1, 0)
    assert texts(dana.conflicts()) == [(OLD, NEW)]


def test_a_shared_fact_is_paired_with_a_private_one_for_that_reader_alone(store, dana):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user, teams=["sales"])
    sam = store.as_user("sam", "acme")
    dana.remember(OLD)
    shared = sam.remember(NEW)
    assert dana.conflicts() == sam.conflicts() == []
    sam.set_audience(shared.id, "team")
    assert (texts(dana.conflicts()), sam.conflicts()) == ([(OLD, NEW)], [])
    assert not sam.recall("seats")[0].disputed


def test_facts_that_never_meet_in_an_answer_are_not_paired(store, dana):
    for conversation, text in (("c1", OLD), ("c2", NEW)):
        store.as_user("dana", "acme", conversation=conversation).remember(text, scope="conversation")
    assert dana.conflicts() == []


def test_an_edit_settles_a_pair_only_if_the_two_then_agree(dana):
    old, _ = dana.remember_many([OLD, NEW])
    dana.edit(old.id, "Northfield Dental has 26 seats")
    assert texts(dana.conflicts()) == [("Northfield Dental has 26 seats", NEW)]
    dana.edit(old.id, "Southfield Dental has 26 seats")
    assert dana.conflicts() == []


def test_markers_that_a_closed_store_left_behind_reopen_nothing(store, open_store, dana):
    with open_store() as earlier:
        old = earlier.as_user("dana", "acme").remember(OLD)
    new = dana.remember(NEW)
    dana.keep_both(old.id, new.id)
    with store._core.database.reading() as tx:
        assert conflicts.unchecked(tx) == [records.by_id(tx, old.id).no]
    assert (store.maintain().conflicts_found, dana.conflicts()) == (0, [])
    with store._core.database.reading() as tx:
        assert conflicts.unchecked(tx) == []


def test_clearing_old_markers_spares_that_of_an_edit_whose_writer_died(store, open_store, dana, monkeypatch):
    dana.remember(OLD)
    other = dana.remember("Mia likes tea")
    with monkeypatch.context() as dying:
        dying.setattr(comparison, "after_write", lambda *_: None)
        open_store().as_user("dana", "acme").edit(other.id, NEW)
    dana.remember_many([f"Item{n}" for n in range(64)])
    with store._core.database.reading() as tx:
        assert conflicts.unchecked(tx) == [records.by_id(tx, other.id).no]
    store.maintain()
    assert texts(dana.conflicts()) == [(OLD, NEW)]


def test_a_fact_that_is_shared_while_it_is_being_judged_is_still_paired(open_store):
    def judge(older, newer):
        elsewhere.set_audience(old.id, "org")
        return "number"

    store = open_store(judge=judge)
    store.workspace("acme").add_member("dana")
    dana, elsewhere = store.as_user("dana", "acme"), open_store().as_user("dana", "acme")
    old = dana.remember(OLD)
    dana.remember(NEW)
    assert texts(dana.conflicts()) == [(OLD, NEW)]
    assert store.check() == []


def test_among_many_conflicts_a_page_shows_those_of_its_matches(dana, pair):
    dana.remember_many([NewMemory(text=f"Desk d{number}", key="desk") for number in range(121)])
    dana.remember_many([f"Desk note n{number}" for number in range(30)])
    assert len(dana.conflicts()) == 121
    assert [(c.first.text, c.second.text) for c in dana.browse("northfield 25").conflicts] == [(OLD, NEW)]
    assert dana.browse("note").conflicts == []
    shown = [(c.first.text, c.second.text) for c in dana.browse("desk").conflicts]
    assert len(set(shown)) == len(shown) == 20
    assert shown[0] == ("Desk d119", "Desk d120")
