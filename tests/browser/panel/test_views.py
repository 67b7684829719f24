"""Conflicts, history, a memory's answers and the recently deleted, each bound outside the panel."""

from playwright.sync_api import expect

from tests.browser.harness import row_of, sign_in
from tests.browser.panel.steps import press, start_editing, texts_of


def test_a_settled_conflict_shows_in_each_view_and_is_restored_and_erased_there(visit, mine, facts):
    mine.recall("Northfield Dental seats", k=1, response_id="r1", label="renewal prep")
    forty = mine.remember("Northfield Dental has 40 seats")
    page = visit("/test/views")
    conflicts, deleted, history, usages = map(page.locator, ("#conflicts", "#deleted", "#history", "#usages"))
    expect(history).to_contain_text("No history to show")
    expect(row_of(conflicts, "40 seats")).to_contain_text("Added today")
    press(conflicts, "Keep this: Northfield Dental has 40")
    expect(conflicts.get_by_role("button", name="Undo: Northfield Dental has 25")).to_be_focused()

    press(deleted, "Show history: Northfield Dental has 25")
    expect(usages).to_contain_text("Used today in renewal prep")
    press(history, "Restore")
    expect(deleted).to_contain_text("No deleted memories")

    editor = start_editing(conflicts, "Northfield Dental has 40", "Northfield Dental has 45 seats")
    press(history, "Erase")
    press(page.get_by_role("alertdialog"), "Erase")
    expect(conflicts.get_by_role("row")).to_have_count(1)
    expect(editor).to_have_value("Northfield Dental has 45 seats")
    editor.press("Enter")
    expect(conflicts).to_contain_text("No memories disagree")
    assert texts_of(mine) == {"Northfield Dental has 45 seats", facts["billing"].text, facts["refunds"].text}

    mine.delete(forty.id)
    press(deleted, "Show history: Northfield Dental has 45")
    expect(history).to_contain_text("45 seats")
    sign_in(page, "someone-else")
    expect(history).to_contain_text("No history to show")
    expect(page.locator("main")).not_to_contain_text("Northfield")
