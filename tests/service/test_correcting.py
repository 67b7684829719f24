from datetime import timedelta

import pytest

from memory_manager import NotFound, StaleVersion


def test_an_edit_adds_a_version_and_history_keeps_the_old_one(dana, clock):
    memory = dana.remember("25 seats", source="Call notes")
    dana.recall("seats", response_id="r1")
    clock.advance(days=1)
    edited = dana.edit(memory.id, "40 seats")
    assert (edited.id, edited.version, edited.edited_at, edited.source) == (
        memory.id,
        2,
        clock(),
        memory.source,
    )
    assert [(e.action, e.actor, e.text, e.replaced_at, e.uses) for e in dana.history(memory.id)] == [
        ("learned", "dana", "25 seats", clock(), 1),
        ("edited", "dana", "40 seats", None, 0),
    ]
    assert [entry.text for entry in dana.history(memory.id, limit=1)] == ["40 seats"]
    assert (dana.browse("25", related=False).total, dana.browse("40").total) == (0, 1)


def test_saving_the_same_text_adds_no_version(dana):
    memory = dana.remember("25 seats")
    assert dana.edit(memory.id, " 25 seats ") == memory


def test_an_edit_over_a_stale_version_is_refused(dana):
    memory = dana.remember("25 seats")
    dana.edit(memory.id, "30 seats", version=1)
    with pytest.raises(StaleVersion):
        dana.edit(memory.id, "40 seats", version=1)
    assert dana.get(memory.id).text == "30 seats"


def test_a_deleted_memory_is_out_of_every_read_until_restored_however_late(dana, clock):
    memory = dana.remember("25 seats")
    dana.delete(memory.id)
    dana.delete(memory.id)
    for call in (dana.get, lambda id: dana.edit(id, "40 seats")):
        with pytest.raises(NotFound):
            call(memory.id)
    assert (dana.recall("seats", min_score=0), dana.browse().total) == ([], 0)
    assert [(m.id, m.state, m.actions) for m in dana.recently_deleted()] == [
        (memory.id, "deleted", ("restore", "erase"))
    ]
    clock.advance(days=4000)
    dana.store.maintain()
    assert dana.restore(memory.id) == dana.restore(memory.id) == memory
    assert [entry.action for entry in dana.history(memory.id)] == ["learned", "deleted", "restored"]


@pytest.mark.parametrize("maintained", [False, True])
def test_expiry_holds_to_the_microsecond_with_or_without_maintenance(store, dana, clock, maintained):
    memory = dana.remember("On call", expires_at=clock() + timedelta(days=7))
    clock.advance(days=7, microseconds=-1)
    assert dana.browse().total == 1
    clock.advance(microseconds=1)
    if maintained:
        assert store.maintain().pruned == 1
    assert (dana.recall("call", min_score=0), dana.browse().counts) == ([], {})
    with pytest.raises(NotFound):
        dana.get(memory.id)
    assert [m.removed_reason for m in dana.recently_deleted()] == ["expired"]
    assert dana.restore(memory.id).expires_at is None
    assert dana.browse().total == 1


def test_category_and_expiry_change_without_a_new_version(dana, clock):
    ends = clock() + timedelta(days=2)
    memory = dana.remember("On call", expires_at=ends)
    moved = dana.update(memory.id, category="Team")
    assert (moved.category, moved.expires_at, moved.version) == ("Team", ends, 1)
    assert dana.browse().counts == {"Team": 1}
    assert dana.update(memory.id, expires_at=None).expires_at is None
    clock.advance(days=3)
    assert dana.browse("team").total == 1


def test_clear_all_deletes_only_what_this_person_owns_here(store, dana):
    for user in ("dana", "sam"):
        store.workspace("acme").add_member(user)
    store.as_user("sam", "acme").remember("Sam's shared fact", audience="org")
    elsewhere = store.as_user("dana", "globex")
    elsewhere.remember("Another workspace")
    one, _ = dana.remember_many(["One", "Two"])
    assert dana.count(owned=True) == dana.clear_all() == 2
    assert ([memory.owner for memory in dana.browse().items], elsewhere.count()) == (["sam"], 1)
    assert dana.restore(one.id) == one


def test_short_term_memories_fade_unless_used_or_kept(store, dana, clock):
    idle, used, kept = (dana.remember(text, lifetime="short") for text in ("Tea", "Cake", "Jam"))
    clock.advance(days=8)
    assert dana.get(idle.id).fading
    dana.browse("tea")
    dana.recall("cake", response_id="r1")
    dana.keep(kept.id)
    clock.advance(days=16)
    assert store.maintain().pruned == 1
    assert {memory.id for memory in dana.browse().items} == {used.id, kept.id}
    assert dana.restore(idle.id).strength == 1


def test_maintenance_merges_exact_duplicates_and_keeps_the_long_term_one(store, dana, clock):
    brief = dana.remember("Likes tea", lifetime="short")
    lasting = dana.remember("Likes coffee", expires_at=clock() + timedelta(days=1))
    dana.remember("Likes tea a lot")
    dana.edit(lasting.id, "likes TEA")
    assert (store.maintain().merged, store.maintain().merged) == (1, 0)
    assert (dana.get(lasting.id).expires_at, dana.count()) == (None, 2)
    assert [(m.id, m.removed_reason) for m in dana.recently_deleted()] == [(brief.id, "merged")]
