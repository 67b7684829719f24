"""The host's own data on a memory, and searching by it."""

import pytest

from memory_manager import InvalidInput, NewMemory
from tests.durability.contents import all_rows

DATA = {"ticket": 7, "tags": ["a", "é"], "by": {"app": "crm\0"}, "open": True, "due": None, "100%_": '"\\'}


def test_it_is_kept_replaced_joined_and_erased(store, dana):
    tea = dana.remember("Likes tea", metadata=DATA)
    assert (tea.metadata, dana.remember("Rows").metadata) == (DATA, {})
    assert len({tea, dana.get(tea.id), NewMemory(text="Rows", metadata=DATA)}) == 2
    tea.metadata.clear()
    dana.edit(tea.id, "Likes green tea")
    dana.delete(tea.id)
    assert dana.restore(tea.id).metadata == dana.update(tea.id, pinned=True).metadata == DATA
    assert dana.update(tea.id, metadata={}).metadata == {}
    assert dana.update(tea.id, metadata={"a": 1, "b": 1}).metadata == {"a": 1, "b": 1}
    again = dana.remember_many(["Likes green tea", NewMemory(text="likes green tea", metadata={"b": 2})])
    assert [memory.metadata for memory in again] == [{"a": 1, "b": 2}] * 2
    dana.edit(dana.remember("Likes it green", metadata={"b": 3, "c": "zebra"}).id, "Likes green tea")
    assert store.maintain().merged == 1
    assert dana.get(tea.id).metadata == {"a": 1, "b": 2, "c": "zebra"}
    dana.erase_many([tea.id, dana.recently_deleted()[0].id])
    assert "zebra" not in str(all_rows(store))


def test_where_and_category_apply_inside_the_search(dana):
    dana.remember_many(NewMemory(text=f"Drinks tea {n}", metadata={"in": {"ticket": 7}}) for n in range(600))
    far = dana.remember("Once spilled some tea on a long train journey", category="Travel", metadata=DATA)
    score = next(h.score for h in dana.recall("Drinks tea", k=601, min_score=0) if h.memory.id == far.id)
    wheres = [{key: value} for key, value in DATA.items()] + [DATA, {"ticket": 7.0}]
    for narrowed in [{"category": "travel"}, *({"where": where} for where in wheres)]:
        [hit] = dana.recall("Drinks tea", k=2, min_score=0, **narrowed)
        assert (hit.memory.id, hit.score) == (far.id, pytest.approx(score, abs=1e-5))
        page = dana.browse("tea", **narrowed)
        assert (page.items, page.total, page.related) == ([far], 1, [])
    for where in (
        {"ticket": "7"},
        {"open": 1},
        {"none": None},
        {"tags": ["a"]},
        {"ticket": 7, "open": False},
    ):
        assert dana.recall("tea", min_score=0, where=where) == dana.browse(where=where).items == []
    assert dana.browse(where={}).total == 601


def test_a_newer_rival_does_not_get_past_the_filter(dana, clock):
    old = dana.remember("Northfield has 25 seats", category="Old", metadata={"year": 1})
    clock.advance(days=1)
    dana.remember("Northfield has 40 seats")
    for narrowed in ({"where": {"year": 1}}, {"category": "Old"}):
        assert [(h.memory.id, h.disputed) for h in dana.recall("seats", **narrowed)] == [(old.id, True)]


def test_it_stays_with_its_owner(store, dana):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    sam = store.as_user("sam", "acme")
    fact = dana.remember("Renewals close on Fridays", audience="org", metadata={"deal": "zebra"})
    assert "zebra" not in str([sam.get(fact.id), sam.recall("renewals"), sam.history(fact.id)])
    assert sam.recall("renewals", where=fact.metadata) == sam.browse(where=fact.metadata).items == []
    assert dana.browse(where=fact.metadata).total == 1
    dana.transfer(fact.id, "sam")
    assert "zebra" not in str(all_rows(store))


def test_what_is_no_small_json_object_is_refused(dana):
    tea, loop = dana.remember("Likes tea", metadata={"k": "x" * 8_184}), {}
    loop["a"] = loop["b"] = loop
    values = ("x" * 8_185, float("nan"), {1}, b"", "\ud800", {1: 2}, 10**5_000, loop, [0] * 10_000)
    for bad in ["{}", [], *({"k": value} for value in values)]:
        with pytest.raises(InvalidInput, match="metadata"):
            dana.remember("Rows", metadata=bad)
        with pytest.raises(InvalidInput, match="metadata"):
            dana.update(tea.id, metadata=bad)
        with pytest.raises(InvalidInput, match="where"):
            dana.recall("tea", where=bad)
    with pytest.raises(InvalidInput, match="which it repeats"):
        dana.remember("Likes tea", metadata={"more": 1})
    assert dana.browse().items == [tea]
