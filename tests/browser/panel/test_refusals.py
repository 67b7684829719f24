"""What the person sees of a write that the host's policy refused."""

from playwright.sync_api import expect

from memory_manager.service.conversations import refusals
from memory_manager.service.runtime.handles import writing
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll
from tests.browser.panel.steps import choose, press, start_editing, texts_of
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


def test_an_editor_gives_the_reason_and_keeps_the_draft(visit, facts):
    page = visit("/test/panel-fragile")
    editor = start_editing(page, facts["billing"].text, "Kite & Co pays with 4242")
    editor.press("Enter")
    expect(editor).to_have_accessible_description("Card numbers are not kept.")
    expect(editor).to_have_value("Kite & Co pays with 4242")


def test_undo_brings_back_all_but_what_is_refused_and_says_why(visit, mine, facts):
    mine.remember("Her card is 4242, from before the policy")
    page = visit("/test/panel-fragile")
    choose(page, "Memory options", "Clear all")
    press(page.get_by_role("alertdialog"), "Clear all")
    press(page, "Undo: Cleared 4 memories.")
    expect(page.locator(".mm-toast")).to_have_text("Restored 3 memories.")
    expect(page.locator("[data-mm-outcome]")).to_have_text("Card numbers are not kept.")
    assert texts_of(mine) == {fact.text for fact in facts.values()}
