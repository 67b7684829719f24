from playwright.sync_api import expect

from memory_manager.transfer import export_memories
from tests.browser.harness import assert_accessible
from tests.browser.transfer.steps import expect_step, press, title, upload


def test_after_clear_all_an_import_offers_to_bring_them_back(visit, mine):
    before = {memory.id for memory in mine.remember_many(["Likes tea", "Has a cat"])}
    file = export_memories(mine).encode()
    mine.clear_all()
    page = visit("/test/transfer", width=360)
    upload(page, file, "mine.json")
    expect(page.get_by_text("2 memories in this file were deleted here.")).to_be_visible(timeout=30_000)
    page.get_by_role("button", name="Bring them back").press("Enter")
    expect_step(page, "2 memories are ready to import")
    expect(title(page)).to_be_focused()
    assert_accessible(page, "[data-mm-part=import]")
    press(page, "Leave them deleted")
    expect_step(page, "Nothing new to import")
    press(page, "Bring them back")
    press(page, "Import 2 memories")
    expect(page.get_by_text("2 deleted memories were brought back.")).to_be_visible()
    assert {memory.id for memory in mine.browse().items} == before

    press(page, "Undo import")
    expect_step(page, "Import undone. 2 memories were removed.")
    assert {memory.id for memory in mine.recently_deleted()} == before
