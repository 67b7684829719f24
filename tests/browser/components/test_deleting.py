from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, LENGTH, ON_CALL, REFUNDS, SEATS, fact
from tests.browser.harness import assert_accessible


def delete_by_pointer(panel, text):
    panel.button(f"Delete: {text}").click()
    expect(panel.button(f"Undo: {text}")).to_be_focused()
    panel.page.mouse.move(900, 10)


def test_undo_takes_the_rows_place_and_gives_the_row_back(panel):
    delete_by_pointer(panel, CURRENCY)
    expect(panel.texts()).to_have_text([SEATS, EMAIL, f"Deleted. {CURRENCY}", LENGTH, REFUNDS, ON_CALL])
    expect(panel.page.locator(".mm-header")).to_contain_text("5 memories")
    panel.keys.press("Enter")
    panel.expect_event("undo_delete", "currency")
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()
    expect(panel.spoken).to_have_text([f"Deleted: {CURRENCY}", f"Restored: {CURRENCY}"])


def test_after_ten_seconds_focus_goes_to_the_next_row_else_the_previous_else_the_panel(panel):
    panel.give(memories=[fact("a", SEATS), fact("b", EMAIL), fact("c", CURRENCY)])
    panel.stop_clock()
    heirs = {
        EMAIL: panel.button(f"Edit: {CURRENCY}"),
        CURRENCY: panel.button(f"Edit: {SEATS}"),
        SEATS: panel.page.locator(".mm-root"),
    }
    for text, heir in heirs.items():
        delete_by_pointer(panel, text)
        panel.pass_time(9.5)
        expect(panel.button(f"Undo: {text}")).to_be_focused()
        panel.pass_time(1)
        expect(heir).to_be_focused()
    expect(panel.page.get_by_text("Nothing remembered yet")).to_be_visible()


def test_an_undo_that_runs_out_does_not_take_focus_from_elsewhere(panel):
    panel.stop_clock()
    for text, leave in ((EMAIL, panel.elsewhere.click), (LENGTH, lambda: panel.page.mouse.click(900, 10))):
        delete_by_pointer(panel, text)
        leave()
        panel.pass_time(11)
        expect(panel.button(f"Undo: {text}")).to_have_count(0)
        expect(panel.page.locator(".mm-root:focus-within")).to_have_count(0)


def test_the_timer_waits_for_the_pointer_the_keyboard_and_the_window(panel):
    panel.stop_clock()
    undo = panel.button(f"Undo: {EMAIL}")
    panel.button(f"Delete: {EMAIL}").click()
    undo.hover()
    panel.pass_time(11)
    panel.page.mouse.move(900, 10)
    panel.page.evaluate("window.dispatchEvent(new Event('blur'))")
    panel.pass_time(11)
    panel.page.evaluate("window.dispatchEvent(new Event('focus'))")
    panel.keys.press("Shift+Tab")
    panel.keys.press("Tab")
    panel.pass_time(11)
    panel.page.clock.resume()
    assert panel.events("undo_expired") == []
    expect(undo).to_be_focused()
    panel.keys.press("Escape")
    panel.expect_event("undo_expired", "email")
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()


def test_a_second_delete_leaves_the_first_its_undo_even_if_the_parent_holds_one(open_panel):
    panel = open_panel("/minimal")
    panel.stop_clock()
    delete_by_pointer(panel, EMAIL)
    delete_by_pointer(panel, REFUNDS)
    expect(panel.texts()).to_have_text(
        [SEATS, f"Deleted. {EMAIL}", CURRENCY, LENGTH, f"Deleted. {REFUNDS}", ON_CALL]
    )
    panel.button(f"Undo: {EMAIL}").click()
    expect(panel.button(f"Edit: {EMAIL}")).to_be_focused()
    panel.page.mouse.move(900, 10)
    panel.pass_time(11)
    expect(panel.texts()).to_have_text([SEATS, CURRENCY, LENGTH, ON_CALL, EMAIL])


def test_a_parent_that_never_clears_the_deletion_still_gets_its_row_back(open_panel):
    panel = open_panel("/minimal")
    for _ in range(2):
        delete_by_pointer(panel, EMAIL)
        panel.button(f"Undo: {EMAIL}").click()
        expect(panel.button(f"Edit: {EMAIL}")).to_be_focused()


def test_asking_first_opens_on_cancel_and_then_offers_undo_in_a_toast(panel):
    panel.give(confirm_delete=True)
    dialog = panel.page.get_by_role("alertdialog", name="Forget this fact?")
    panel.button(f"Delete: {CURRENCY}").click()
    expect(dialog).to_contain_text(CURRENCY)
    expect(panel.button("Cancel")).to_be_focused()
    assert_accessible(panel.page, ".mm-root")
    panel.keys.press("Escape")
    expect(panel.button(f"Delete: {CURRENCY}")).to_be_focused()
    assert panel.events("delete") == []
    panel.keys.press("Enter")
    panel.button("Forget").click()
    expect(panel.page.locator(".mm-toast").get_by_role("button", name="Undo")).to_be_focused()
    expect(panel.rows).to_have_count(5)
    panel.keys.press("Enter")
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()


def test_clear_all_is_in_the_menu_asks_first_and_names_the_count(panel):
    panel.give(clear_count=1204)
    expect(panel.page.get_by_text("Clear all")).to_have_count(0)
    panel.choose("Memory options", "Clear all")
    dialog = panel.page.get_by_role("alertdialog", name="Clear all 1,204 memories?")
    panel.give(action_error="failed")
    expect(dialog.locator("[aria-live=polite]")).to_have_text("That did not work. Try again.")
    dialog.get_by_role("button", name="Cancel").click()
    expect(panel.button("Memory options")).to_be_focused()
    assert panel.events("clear_all") == []
    panel.choose("Memory options", "Clear all")
    dialog.get_by_role("button", name="Clear all").click()
    expect(panel.page.get_by_text("Nothing remembered yet")).to_be_visible()
