import io

import pytest

from memory_manager import NotAllowed, NotRemembered
from memory_manager.service.facts import imports
from memory_manager.transfer import UnreadableFile, import_memories, preview_import, recent_imports
from tests.transfer.files import SAMPLES, noon

SHEET = SAMPLES / "sheet.csv"


def remembered(memories):
    return {memory.text: memory for memory in memories.browse().items}


def test_a_preview_saves_nothing_and_foretells_the_import(dana):
    dana.remember("prefers TEA to coffee")
    preview = preview_import(dana, SHEET)
    assert (preview.added, preview.skipped, preview.batch_id, dana.count()) == (2, {"duplicate": 1}, None, 1)
    assert import_memories(dana, SHEET).rows == preview.rows
    review = remembered(dana)["Zoë's review is on Fridays"]
    assert (review.category, review.source.label, review.source.at) == (
        "Team",
        "#eng channel",
        noon(2026, 9, 28),
    )
    assert [entry.action for entry in dana.history(review.id)] == ["imported"]
    assert dana.recall("When is the review?")[0].memory.id == review.id


def test_a_second_import_of_any_sample_adds_nothing(leo):
    for sample in sorted(SAMPLES.iterdir()):
        person = leo.store.as_user(sample.name)
        first, second = import_memories(person, sample), import_memories(person, sample)
        assert person.count() == first.added > 0
        assert (second.added, second.skipped["duplicate"], second.batch_id) == (0, first.added, None)


def test_what_the_person_deleted_or_corrected_stays_that_way(dana):
    import_memories(dana, SHEET)
    facts = remembered(dana)
    dana.delete(facts["Prefers tea to coffee"].id)
    dana.edit(facts["Zoë's review is on Fridays"].id, "Zoë's review is on Mondays")
    assert import_memories(dana, SHEET).skipped == {"forgotten": 2, "duplicate": 1}
    assert dana.count() == 2


def test_undo_takes_back_one_import_and_it_can_be_made_again(dana, store):
    dana.remember("Prefers tea to coffee")
    sheet = import_memories(dana, SHEET)
    pasted = import_memories(dana, io.StringIO("Works from Lisbon"))
    assert [(one.batch_id, one.count) for one in recent_imports(dana)] == [
        (pasted.batch_id, 1),
        (sheet.batch_id, 2),
    ]
    assert recent_imports(store.as_user("sam", "acme")) == []
    assert dana.undo_import(sheet.batch_id) == 2
    assert remembered(dana).keys() == {"Prefers tea to coffee", "Works from Lisbon"}
    assert [one.batch_id for one in recent_imports(dana)] == [pasted.batch_id]
    assert import_memories(dana, SHEET).added == 2


def test_a_fault_in_the_last_row_imports_nothing(leo):
    with pytest.raises(UnreadableFile):
        import_memories(leo, b"text,expires\nLikes tea,\nWorks from Lisbon,soon\n")
    assert leo.count() == 0


def test_a_failure_part_way_through_saving_leaves_nothing(dana, monkeypatch):
    admit, calls = imports.admit, []

    def failing(*arguments):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return admit(*arguments)

    monkeypatch.setattr(imports, "_ADMITTED_TOGETHER", 1)
    monkeypatch.setattr(imports, "admit", failing)
    with pytest.raises(KeyboardInterrupt):
        import_memories(dana, SHEET)
    assert dana.count() == 0


def test_progress_climbs_to_the_total(leo):
    steps = []
    content = "\n".join(f"Fact number {number}" for number in range(600)).encode()
    import_memories(leo, content, progress=lambda done, total: steps.append((done, total)))
    assert len(steps) > 1
    assert steps == sorted(steps)
    assert steps[-1] == (600, 600)


@pytest.mark.parametrize("attempt", [import_memories, preview_import])
def test_neither_an_agent_nor_a_paused_memory_imports(leo, attempt):
    with pytest.raises(NotAllowed):
        attempt(leo.store.as_user("leo", agent="Milky"), SHEET)
    leo.pause()
    with pytest.raises(NotRemembered, match="paused"):
        attempt(leo, SHEET)


def test_pasted_text_given_as_a_path_stays_out_of_the_error(leo):
    with pytest.raises(UnreadableFile) as refused:
        import_memories(leo, "Door code is 4411\nLikes tea")
    assert "4411" not in str(refused.value)
