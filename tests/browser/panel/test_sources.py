"""The demo's source links, and the items on the page that they open."""

from playwright.sync_api import expect

from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, row_of
from tests.browser.panel.steps import start_editing


def test_a_source_link_opens_what_was_said_and_the_fact_can_be_corrected_there(start_app, visit):
    page = visit("/", app=start_app())
    page.get_by_role("link", name="Call notes").click()
    notes = page.locator("#call-notes")
    expect(notes.get_by_role("listitem")).to_contain_text("Learned in Call notes")
    expect(page.get_by_role("listitem")).to_have_count(3)
    page.set_viewport_size({"width": 320, "height": 800})
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    start_editing(notes, "Northfield", "Northfield Dental has 40 seats").press("Enter")
    expect(row_of(notes, "40 seats")).to_contain_text("Earlier answers used the old value")
