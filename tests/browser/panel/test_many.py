"""Looking after hundreds of memories: filters, a selection, and Recently deleted."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from memory_manager import NewMemory
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, row_of
from tests.browser.panel.steps import choose, press


@pytest.fixture
def many(mine):
    """In 33 categories. One bad source wrote 60."""
    mine.remember_many(
        NewMemory(
            text=f"Note w{n}", category=f"Topic {n % 33:02}", source="Scraper" if n % 2 else "Scraper notes"
        )
        for n in range(120)
    )


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_one_sources_memories_are_deleted_with_one_question_and_one_undo(visit, mine, many):
    page = visit("/test/panel", width=360)
    expect(page.get_by_role("group", name="Filter by category").get_by_role("button")).to_have_count(6)
    button(page, "Scraper").first.click()
    expect(button(page, "From Scraper: turn off")).to_be_visible()
    choose(page, "Memory options", "Select several")
    everything_shown = page.get_by_role("checkbox", name="Select all that are shown")
    expect(everything_shown).to_be_focused()
    everything_shown.press("Space")
    bar = page.get_by_role("group", name="Selection")
    expect(bar).to_contain_text("50 selected")
    press(bar, "Select all 60 that match")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    press(bar, "Delete")
    question = page.get_by_role("alertdialog", name="Delete 60 memories?")
    expect(button(question, "Cancel")).to_be_focused()
    button(question, "Delete").dblclick()
    undo = button(page, "Undo: Deleted 60 memories.")
    expect(undo).to_be_focused()
    assert (mine.count(), mine.browse().sources) == (60, ["Scraper notes"])
    undo.press("Enter")
    expect(page.locator(".mm-toast")).to_have_text("Undone.")
    assert mine.count() == 120


def test_a_range_is_given_a_category_pinned_and_exported_by_keyboard(visit, mine, many):
    mine.recall("w7", k=1, response_id="r1")
    page = visit("/test/panel")
    press(page, "More filters")
    expect(page.get_by_role("group", name="Filter by category").get_by_role("button")).to_have_count(34)
    page.get_by_label("Sort").select_option("last_used")
    expect(page.get_by_role("row").first).to_contain_text("Note w7")
    page.get_by_label("Never used").click()
    expect(page.get_by_role("row").first).to_contain_text("Note w119")

    def act_on_three(action):
        choose(page, "Memory options", "Select several")
        page.get_by_role("checkbox", name="Select: Note w119").press("Space")
        for _ in range(2):
            page.keyboard.press("Shift+ArrowDown")
        button(page.get_by_role("group", name="Selection"), action).press("Enter")
        return page.get_by_role("alertdialog")

    act_on_three("Change category").get_by_label("Category").fill("Later")
    assert_accessible(page)
    page.keyboard.press("Enter")
    undo = button(page, "Undo: Changed the category of 3 memories.")
    expect(undo).to_be_focused()
    assert mine.browse(category="Later").total == 3
    button(act_on_three("Pin"), "Pin").click()
    expect(button(page, "Undo: Pinned 3 memories.")).to_be_focused()
    undo.click()
    expect(row_of(page, "Note w119")).to_contain_text("Topic 20")
    with page.expect_download() as download:
        button(act_on_three("Export"), "Export").click()
    exported = json.loads(Path(download.value.path()).read_text("utf-8"))["memories"]
    assert [(one["text"], one["pinned"]) for one in exported] == [
        (f"Note w{n}", True) for n in (117, 118, 119)
    ]

    choose(page, "Memory options", "Select several")
    row_of(page, "Note w118").click()
    row_of(page, "Note w114").click(modifiers=["Shift"])
    expect(page.get_by_role("group", name="Selection")).to_contain_text("5 selected")
    page.keyboard.press("Escape")
    expect(button(page, "Memory options")).to_be_focused()


def test_what_was_cleared_is_found_restored_and_erased(visit, site_store, mine, many):
    for user in (mine.user, "sam", "kim"):
        site_store.workspace(mine.workspace).add_member(user)
    mine.remember("Lunch is free", audience="org")
    page = visit("/test/panel", width=360)
    for undone in (True, False):
        choose(page, "Memory options", "Clear all")
        expect(page.get_by_role("alertdialog")).to_contain_text(
            "2 other people will lose a fact that you shared"
        )
        press(page.get_by_role("alertdialog"), "Clear all")
        expect(page.get_by_text("Nothing remembered yet")).to_be_visible()
        if undone:
            press(page, "Undo: Cleared 121 memories.")
            expect(page.get_by_text("Showing 50 of 121")).to_be_visible()

    button(page, "Recently deleted").click()
    tools = page.locator(".mm-deleted-tools")
    expect(tools).to_contain_text("121 memories")
    search = page.get_by_role("searchbox", name="Search deleted memories")
    search.fill("w11")
    expect(tools).to_contain_text("11 memories")
    assert_accessible(page)
    press(tools, "Restore all")
    press(page.get_by_role("alertdialog", name="Restore 11 memories?"), "Restore")
    expect(page.get_by_text("No memories match").first).to_be_visible()
    search.fill("")
    expect(tools).to_contain_text("110 memories")
    press(tools, "Select")
    row_of(page, "Lunch is free").click()
    press(page.get_by_role("group", name="Selection"), "Restore")
    expect(tools).to_contain_text("109 memories")

    press(tools, "Erase all")
    mine.delete(mine.browse("w11").items[0].id)
    expect(tools).to_contain_text("110 memories")
    press(page.get_by_role("alertdialog", name="Erase 109 memories for good?"), "Erase")
    expect(page.locator(".mm-notice")).to_contain_text("The list changed meanwhile")
    press(tools, "Erase all")
    press(page.get_by_role("alertdialog", name="Erase 110 memories for good?"), "Erase")
    expect(page.get_by_text("No deleted memories")).to_be_visible()
    assert mine.count() == 11


def pin_all_that_match(page):
    choose(page, "Memory options", "Select several")
    bar = page.get_by_role("group", name="Selection")
    press(bar, "Select all 120 that match")
    press(bar, "Pin")
    return page.get_by_role("alertdialog", name="Pin 120 memories?")


def test_an_action_on_a_selection_that_fails_says_so(visit, mine, many):
    page = visit("/test/panel")
    question = pin_all_that_match(page)
    mine.remember("Written meanwhile")
    expect(page.locator(".mm-header")).to_contain_text("121 memories")
    press(question, "Pin")
    expect(page.locator(".mm-notice")).to_contain_text("The list changed meanwhile")
    mine.remember("Written after all that the press sent")
    expect(page.locator(".mm-header")).to_contain_text("122 memories")
    expect(page.locator(".mm-notice")).to_be_in_viewport()
    assert mine.browse(pinned=True).total == 0


def test_show_more_and_a_toast_that_leaves_keep_the_persons_place(visit, many):
    page = visit("/test/panel", width=360)
    press(pin_all_that_match(page), "Pin")
    expect(button(page, "Undo: Pinned 120 memories.")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".mm-toast")).to_have_count(0)
    expect(page.locator(".mm-root:focus-within")).to_have_count(1)
    expect(page.get_by_role("searchbox")).to_be_in_viewport()

    choose(page, "Memory options", "Select several")
    button(page, "Show more").press("Enter")
    expect(page.locator(".mm-selectable input").nth(50)).to_be_focused()


def test_undo_leaves_alone_what_was_changed_again_since(visit, mine):
    tea, kayak = mine.remember_many(["Likes tea", "Owns a kayak"])
    page = visit("/test/panel")
    choose(page, "Memory options", "Select several")
    page.keyboard.press("Space")
    press(page.get_by_role("group", name="Selection"), "Change category")
    page.get_by_role("alertdialog").get_by_label("Category").fill("Later")
    page.keyboard.press("Enter")
    undo = button(page, "Undo: Changed the category of 2 memories.")
    expect(undo).to_be_focused()
    mine.update(kayak.id, category="Boats")
    undo.press("Enter")
    expect(page.locator(".mm-toast")).to_have_text("Undone.")
    assert [mine.get(one.id).category for one in (tea, kayak)] == ["General", "Boats"]
