from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, SEATS, fact

FORTY = "Northfield Dental has 40 seats"


def test_a_reply_says_what_it_relied_on_and_lists_it_by_score(open_panel):
    panel = open_panel("/replies")
    panel.give(memories=[fact("email", EMAIL, score=0.4), fact("seats", SEATS, score=0.91)])
    first, second = panel.page.get_by_role("article").all()
    expect(second).to_contain_text(f"From memory: “{SEATS}”")
    second.get_by_role("button", name="Relied on 2 memories").click()
    expect(second.get_by_role("grid", name="Recalled for this reply").locator(".mm-text")).to_have_text(
        [SEATS, EMAIL]
    )
    expect(first.get_by_role("button")).to_have_attribute("aria-expanded", "false")
    panel.button(f"Remove from this reply: {EMAIL}").click()
    panel.expect_event("remove", "email")
    expect(panel.row(EMAIL).locator(":focus, :focus-within").first).to_be_visible()
    expect(panel.spoken).to_have_text(["Removed from this reply"])
    panel.button("Regenerate the reply").click()
    panel.expect_event("regenerate", "reply-2")
    background = [fact("a", CURRENCY, preloaded=True), fact("b", EMAIL, kind="living")]
    panel.give(memories=[fact("seats", SEATS, score=0.91), fact("c", FORTY, removed=True), *background])
    expect(first.get_by_role("button")).to_have_text("Relied on 1 memory")
    panel.give(memories=background)
    expect(first.get_by_role("button")).to_have_text("Loaded 2 memories as background")
    expect(first).not_to_contain_text("From memory")
    panel.give(memories=[fact("c", FORTY, removed=True)])
    expect(first.get_by_role("button")).to_have_text("Removed 1 memory from this reply")
    panel.give(memories=[])
    expect(panel.page.get_by_text("Relied on")).to_have_count(0)


def test_a_changed_fact_shows_its_old_text_and_is_corrected_from_its_present_one(open_panel):
    panel = open_panel("/replies")
    panel.give(
        memories=[
            fact("seats", SEATS, changed="edited", current_text=FORTY),
            fact("gone", CURRENCY, changed="deleted"),
        ]
    )
    panel.button("Relied on 2 memories").first.click()
    expect(panel.row(SEATS)).to_contain_text(f"Changed since this reply. Now: “{FORTY}”")
    expect(panel.row(CURRENCY)).to_contain_text("Deleted since this reply")
    expect(panel.button(f"Edit: {CURRENCY}")).to_have_count(0)
    panel.button(f"Edit: {SEATS}").click()
    panel.keys.type(" now")
    panel.keys.press("Enter")
    panel.expect_event("edit", "seats", f"{FORTY} now")


def test_a_recalled_fact_can_be_deleted_after_asking(open_panel):
    panel = open_panel("/replies")
    panel.button("Relied on 6 memories").first.click()
    panel.button(f"Delete: {EMAIL}").click()
    panel.page.get_by_role("alertdialog", name="Forget this fact?").get_by_role(
        "button", name="Forget"
    ).click()
    panel.expect_event("delete", "email")


def test_the_saved_chip_is_announced_and_can_be_undone(open_panel):
    panel = open_panel("/replies")
    panel.button("Undo: You like short replies").click()
    panel.expect_event("undo", "length")
    panel.give(action_error="failed")
    expect(panel.page.locator(".mm-notice")).to_have_text("That did not work. Try again.")
    panel.give(state="undone", action_error="")
    expect(panel.page.locator(".mm-saved-chip")).to_be_focused()
    expect(panel.spoken.last).to_have_text("Memory removed")
