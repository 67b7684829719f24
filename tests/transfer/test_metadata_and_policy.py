"""What the host adds to a store, on the way out and in."""

import pytest

from memory_manager.state.transfer import props
from memory_manager.transfer import UnreadableFile, export_memories, import_memories, preview_import


def test_metadata_goes_out_and_comes_back(store, dana):
    data = {"deal": 10**30, "text": "é\0\u202e", "memories": [{"role": None, "share": 0.1}]}
    dana.remember("Likes tea", metadata=data)
    dana.remember("Rows")
    file, sam = export_memories(dana).encode(), store.as_user("sam")
    with pytest.raises(UnreadableFile, match="Record 1: metadata"):
        import_memories(sam, file.replace(b'"share": 0.1', b'"share": NaN'))
    import_memories(sam, file)
    assert {m.text: m.metadata for m in sam.browse().items} == {"Likes tea": data, "Rows": {}}


def test_a_refused_row_has_its_reason_and_the_rest_come_in(dana, open_store):
    dana.delete(dana.remember("Rows", metadata={"pet": "zebra"}).id)
    store = open_store(policy=lambda write: "zebra" in f"{write.text}{write.metadata}" and "No animals.")
    dana, file = store.as_user("dana", "acme"), b"- Likes tea\n- Has a zebra\n- Rows\n"
    for run in (preview_import, import_memories):
        report = run(dana, file, restore_deleted=True)
        assert [(row.outcome, row.reason) for row in report.rows] == [
            ("added", None),
            ("refused", "No animals."),
            ("forgotten", None),
        ]
    assert [group.get("detail") for group in props.report(report)["skipped"]] == ["No animals.", None]
    assert dana.import_memories(["Swims", "A zebra"]).reasons == (None, "No animals.")
    assert dana.count() == 2
