from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, SEATS, fact
from tests.browser.harness import add_latency, tab_to

FORTY = "Northfield Dental has 40 seats"


def start_editing(panel, text=SEATS):
    panel.button(f"Edit: {text}").click()
    expect(panel.editor).to_be_focused()


def test_a_used_memory_is_corrected_by_keyboard_alone(panel):
    tab_to(panel.button(f"Edit: {SEATS}"))
    panel.keys.press("Enter")
    expect(panel.editor).to_be_focused()
    expect(panel.editor).to_have_value(SEATS)
    panel.editor.fill(FORTY)
    panel.keys.press("Enter")
    panel.expect_event("edit", "seats", FORTY)
    expect(panel.button(f"Edit: {FORTY}")).to_be_focused()
    expect(panel.row(FORTY)).to_contain_text("Earlier answers used the old value")
    expect(panel.spoken).to_have_text(["Saved"])
    tab_to(panel.button("Used yesterday in renewal prep"))
    panel.keys.press("Enter")
    panel.expect_event("open_usage", "reply-1")


def test_escape_and_cancel_drop_the_draft_and_return_to_the_row(panel):
    for leave in (lambda: panel.keys.press("Escape"), panel.button("Cancel").click):
        start_editing(panel)
        expect(panel.editor).to_have_value(SEATS)
        panel.keys.type(" oops")
        leave()
        expect(panel.button(f"Edit: {SEATS}")).to_be_focused()
    assert panel.events("edit") == []
    expect(panel.spoken).to_have_count(0)


def test_blank_or_overlong_text_cannot_be_saved(panel):
    panel.give(max_length=40)
    start_editing(panel)
    for text in ("  \n ", "x" * 41):
        panel.editor.fill(text)
        expect(panel.button("Save")).to_be_disabled()
        panel.keys.press("Enter")
    expect(panel.editor).to_have_accessible_description("Too long. The character limit is 40.")
    assert panel.events("edit") == []


def test_shift_enter_breaks_the_line_and_the_editor_grows(panel):
    start_editing(panel, EMAIL)
    one_line = panel.editor.bounding_box()["height"]
    panel.keys.press("Shift+Enter")
    panel.keys.type("Mornings only")
    assert panel.editor.bounding_box()["height"] > one_line
    panel.button("Save").click()
    panel.expect_event("edit", "email", f"{EMAIL}\nMornings only")
    expect(panel.row(EMAIL)).not_to_contain_text("Earlier answers")


def test_enter_and_escape_belong_to_the_input_method_while_it_composes(panel):
    start_editing(panel)
    browser = panel.page.context.new_cdp_session(panel.page)
    browser.send("Input.imeSetComposition", {"text": "せき", "selectionStart": 2, "selectionEnd": 2})
    for key in ("Enter", "Escape"):
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
    browser.send("Input.insertText", {"text": "席"})
    for key in ("Enter", "Escape"):
        browser.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        )
    assert panel.events("edit") == panel.events("edit_cancel") == []
    expect(panel.editor).to_have_value(f"{SEATS}席")


def test_a_failed_or_stale_save_keeps_the_draft(panel):
    panel.give(ignored=["edit"])
    start_editing(panel)
    panel.editor.fill(FORTY)
    panel.button("Save").click()
    panel.give(saving_id="seats")
    expect(panel.button("Saving…")).to_have_attribute("aria-disabled", "true")
    expect(panel.button("Saving…")).to_be_focused()
    panel.give(saving_id=None, save_error={"id": "seats", "kind": "failed"})
    expect(panel.spoken).to_contain_text(["Could not save"])
    panel.give(
        memories=[fact("seats", "Northfield has 30 seats")],
        save_error={"id": "seats", "kind": "stale"},
        ignored=[],
    )
    expect(panel.page.locator(".mm-problem")).to_contain_text("Northfield has 30 seats")
    expect(panel.editor).to_have_value(FORTY)
    panel.button("Save").click()
    expect(panel.texts()).to_have_text([FORTY])


def test_pressing_enter_twice_saves_once(panel):
    start_editing(panel)
    panel.stop_clock()
    panel.give(ignored=["edit"])
    panel.keys.type("!")
    panel.keys.press("Enter")
    panel.keys.press("Enter")
    panel.button("Cancel").click()
    panel.expect_event("edit_cancel", "seats")
    panel.page.clock.resume()
    assert panel.events("edit") == [["seats", f"{SEATS}!"]]


def test_other_writes_disturb_neither_the_draft_nor_the_caret(panel):
    start_editing(panel)
    panel.keys.press("Home")
    panel.keys.type("A")
    panel.give(memories=[fact("new", FORTY), fact("seats", SEATS)])
    panel.keys.type("BX")
    panel.keys.press("Shift+ArrowLeft")
    panel.give(conflicts=[{"first": "seats", "second": "new"}])
    panel.keys.type("C")
    panel.give(conflicts=[])
    panel.keys.type("D")
    panel.give(memories=[fact("new", FORTY)])
    panel.keys.type("E ")
    expect(panel.editor).to_have_value(f"ABCDE {SEATS}")


def test_opening_another_editor_keeps_the_first_draft(panel):
    start_editing(panel)
    panel.keys.type(" or so")
    panel.button(f"Edit: {EMAIL}").click()
    expect(panel.editor).to_have_value(EMAIL)
    panel.button(f"Edit: {SEATS}").click()
    expect(panel.editor).to_have_value(f"{SEATS} or so")


def test_leaving_a_stale_save_for_another_editor_is_not_a_save(panel):
    panel.give(ignored=["edit"])
    start_editing(panel)
    panel.editor.fill(FORTY)
    panel.keys.press("Enter")
    panel.give(
        memories=[fact("seats", "30 seats"), fact("email", EMAIL)],
        save_error={"id": "seats", "kind": "stale"},
    )
    panel.give(editing_id="email", save_error=None)
    expect(panel.row("30 seats")).not_to_contain_text("Saved")
    panel.give(editing_id="seats")
    expect(panel.editor).to_have_value(FORTY)


def test_nothing_typed_reaches_the_next_person(panel):
    panel.give(ignored=["query_change"])
    for change in ({"reset_key": "sam"}, {"status": "signed_out"}):
        panel.search.fill("private search")
        panel.give(editing_id="seats")
        panel.editor.fill("private draft")
        panel.give(**change)
        panel.give(status="ready")
        expect(panel.editor).to_have_value(SEATS)
        expect(panel.search).to_have_value("")


def test_a_memory_is_added_by_hand_with_a_category_and_an_expiry(open_panel):
    panel = open_panel(timezone_id="Asia/Tokyo")
    panel.button("Add a memory").click()
    expect(panel.page.get_by_role("textbox", name="New memory")).to_be_focused()
    panel.keys.type("Leo is in Osaka")
    panel.page.get_by_role("combobox", name="Category").fill("Travel")
    panel.page.get_by_role("textbox", name="Expires on").fill("2099-04-01")
    panel.button("Save").click()
    panel.expect_event("add", "Leo is in Osaka", "Travel", "2099-04-01T14:59:59.000Z")
    expect(panel.row("Leo is in Osaka")).to_contain_text("expires 1 Apr 2099")
    expect(panel.button("Add a memory")).to_be_focused()
    panel.keys.press("Enter")
    expect(panel.page.get_by_role("textbox", name="New memory")).to_have_value("")


def test_the_category_changes_without_moving_the_expiry_and_the_expiry_can_go(panel):
    panel.give(memories=[fact("a", CURRENCY, category="Customers", expires_at="2099-10-05T12:00:00Z")])
    panel.choose(f"Options: {CURRENCY}", "Category and expiry")
    expect(panel.page.get_by_role("combobox", name="Category")).to_be_focused()
    panel.page.get_by_role("combobox", name="Category").fill("Billing")
    panel.keys.press("Enter")
    panel.expect_event("details_change", "a", "Billing", "2099-10-05T12:00:00.000Z")
    expect(panel.button(f"Options: {CURRENCY}")).to_be_focused()
    panel.choose(f"Options: {CURRENCY}", "Category and expiry")
    panel.button("Never expire").click()
    expect(panel.page.get_by_role("textbox", name="Expires on")).to_be_focused()
    panel.button("Save").click()
    panel.expect_event("details_change", "a", "Customers", "")
    panel.give(memories=[fact("a", CURRENCY, category="Customers")])
    expect(panel.spoken).to_have_text(["Saved"])


def test_the_basic_props_alone_give_a_working_editor(open_panel):
    panel = open_panel("/minimal")
    expect(panel.page.get_by_role("heading", name="Milky memory")).to_be_visible()
    expect(panel.button("All 6")).to_have_attribute("aria-pressed", "true")
    expect(panel.row(EMAIL)).to_contain_text("Call notes2 Mar 2020")
    add_latency(panel.page, 100)
    start_editing(panel)
    panel.editor.fill(FORTY)
    panel.keys.press("Enter")
    expect(panel.row(FORTY)).to_contain_text("Earlier answers used the old value")
    expect(panel.button(f"Edit: {FORTY}")).to_be_focused()
    for key in ("Enter", "Escape"):
        start_editing(panel, FORTY)
        panel.keys.press(key)
        expect(panel.editor).to_have_count(0)
