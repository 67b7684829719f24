"""An import can bring back what was deleted here, and its undo deletes that again."""

import io

import pytest

from memory_manager import InvalidInput
from memory_manager.transfer import export_memories, import_memories, preview_import, recent_imports


def listed(*lines):
    return io.StringIO("\n".join(f"- {line}" for line in lines))


def live(memories):
    return {memory.id: memory.text for memory in memories.browse().items}


def test_after_clear_all_ones_own_export_comes_back_and_undo_deletes_it_again(store, dana):
    seats = dana.remember("Northfield has 25 seats", pinned=True)
    dana.edit(seats.id, "Northfield has 40 seats")
    for agent in ("Milky", "Editor"):
        store.as_user("dana", "acme", agent=agent).remember("Likes tea", agent_only=True)
    before, file = live(dana), export_memories(dana).encode()
    dana.clear_all()

    refused = import_memories(dana, file)
    assert (refused.skipped, refused.restorable, refused.batch_id) == ({"forgotten": 3}, 3, None)
    foreseen = preview_import(dana, file, restore_deleted=True)
    assert live(dana) == {}
    report = import_memories(dana, file, restore_deleted=True)
    assert (report.rows, report.added, report.restored, report.skipped) == (foreseen.rows, 0, 3, {})
    assert (live(dana), dana.get(seats.id).pinned) == (before, True)
    assert [(one.batch_id, one.count) for one in recent_imports(dana)] == [(report.batch_id, 3)]

    assert dana.undo_import(report.batch_id) == 3
    assert {(m.id, m.state) for m in dana.recently_deleted()} == {(id_, "deleted") for id_ in before}
    assert (recent_imports(dana), preview_import(dana, file).restorable) == ([], 3)


def test_each_of_two_imports_can_be_undone_when_one_brought_back_the_others(dana, clock):
    first = import_memories(dana, listed("Likes tea", "Has a cat")).batch_id
    dana.delete(dana.browse("tea").items[0].id)
    clock.advance(hours=1)
    again = listed("Likes tea", "likes tea", "Works from Lisbon")
    second = import_memories(dana, again, restore_deleted=True)
    assert [row.outcome for row in second.rows] == ["restored", "duplicate", "added"]
    assert [(one.batch_id, one.count) for one in recent_imports(dana)] == [(second.batch_id, 2), (first, 2)]

    assert dana.undo_import(second.batch_id) == 2
    assert list(live(dana).values()) == ["Has a cat"]
    import_memories(dana, listed("Likes tea"), restore_deleted=True)
    assert (dana.undo_import(first), live(dana), recent_imports(dana)) == (2, {}, [])


def test_nothing_shared_corrected_expired_or_someone_elses_comes_back(store, dana, clock):
    store.workspace("acme").add_member("dana")
    sam = store.as_user("sam", "acme")
    sam.delete(sam.remember("Plays chess").id)
    dana.remember("Refunds go to Sam", audience="org")
    dana.remember("Is on call", expires_at=clock.now.replace(day=2))
    dana.edit(dana.remember("Has 25 seats").id, "Has 40 seats")
    dana.clear_all()
    clock.advance(days=3)
    file = listed("Refunds go to Sam", "Is on call", "Has 25 seats", "Plays chess")
    report = import_memories(dana, file, restore_deleted=True)
    assert ([row.outcome for row in report.rows], report.restorable) == (["forgotten"] * 3 + ["added"], 0)
    assert live(sam) == {}
    with pytest.raises(InvalidInput, match="restore_deleted"):
        import_memories(dana, listed("Has 40 seats"), restore_deleted="no")
