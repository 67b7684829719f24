"""Pinning a memory, from its row and as it is added."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, row_of, tab_to
from tests.browser.panel.steps import choose, press


@pytest.mark.usefixtures("facts")
def test_a_memory_is_pinned_as_it_is_added_and_from_its_row(visit, mine):
    def pinned() -> set[str]:
        return {memory.text for memory in mine.browse(pinned=True).items}

    page = visit("/test/panel", width=320)
    press(page, "Add a memory")
    page.get_by_role("textbox", name="New memory").fill("Always answer in German")
    tab_to(page.get_by_role("checkbox", name="Pin"))
    page.keyboard.press("Space")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    press(page, "Save")
    expect(row_of(page, "German")).to_contain_text("Pinned")
    assert pinned() == {"Always answer in German"}

    choose(page, "Options: Kite", "Pin")
    expect(page.get_by_text("Pinned: Kite & Co")).to_be_attached()
    expect(page.get_by_role("button", name="Options: Kite")).to_be_focused()
    choose(page, "Options: Always", "Unpin")
    expect(row_of(page, "German")).not_to_contain_text("Pinned")
    assert pinned() == {"Kite & Co is billed in GBP"}

    press(page, "Add a memory")
    expect(page.get_by_role("checkbox", name="Pin")).not_to_be_checked()
