"""The chip for something that the host's policy refused."""

from playwright.sync_api import expect

from memory_manager.service.conversations import refusals
from memory_manager.service.runtime.handles import writing
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll
from tests.browser.panel.test_chips import CHIP, note

REASON = "<b>Card numbers</b> are never kept, since anyone who opens this panel could read them. Use Billing."


def test_the_whole_reason_is_shown_and_announced_with_nothing_to_press(visit, mine):
    note(mine, "saved", mine.remember("Lives in Leeds"))
    page = visit("/test/chips")
    page.set_viewport_size({"width": 360, "height": 400})
    expect(page.locator(CHIP)).to_have_count(1)
    page.keyboard.press("Tab")
    with writing(mine) as step:
        refusals.tell(step, "r1", REASON)
    chip = page.get_by_role("group", name="Not saved")
    expect(chip).to_have_text(f"Not saved{REASON}")
    expect(page.locator("[data-mm-live] > *")).to_have_text([f"Not saved: {REASON}"])
    expect(chip.get_by_role("button")).to_have_count(0)
    assert_no_sideways_scroll(page)
    assert_accessible(page)
