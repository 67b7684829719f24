"""The steps that open from the gallery's controlled components, which the gallery's own sweep leaves shut."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.harness import assert_no_sideways_scroll

GALLERY_CHECKS = Path(__file__).parents[1] / "components" / "gallery_checks.js"


def test_every_step_fits_a_phone_with_doubled_labels_and_an_ignored_wish_changes_nothing(visit):
    page = visit("/gallery", width=320, has_touch=True, is_mobile=True)
    page.evaluate(GALLERY_CHECKS.read_text(encoding="utf-8"))
    page.get_by_label("Words", exact=True).select_option("Pseudo")
    ledger, requests = (
        page.locator(f"[data-gallery-state='sharing: {name}']") for name in ("Ledger", "Requests")
    )
    expect(ledger).to_contain_text("⟦")
    dialog, before = page.locator("dialog[open]"), ledger.inner_text()
    transfer, change_scope, retract = ledger.locator(".mm-row-buttons > button").all()[:3]

    def check_the_step():
        expect(dialog).to_be_visible()
        assert [
            words for words in page.evaluate("galleryChecks.unlabelled()") if not words["fromPeople"]
        ] == []
        assert page.evaluate("galleryChecks.smallerThan(44)") == []
        assert_no_sideways_scroll(page)

    for opener in (transfer, requests.locator("[data-state=widen] .mm-row-buttons > button").first):
        opener.click()
        check_the_step()
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()
    change_scope.click()
    dialog.locator("[type=radio]").last.check()
    for _ in ("the picker", "the second step"):
        check_the_step()
        dialog.locator("[type=submit]").click()
    retract.click()
    check_the_step()
    dialog.get_by_role("button").last.click()

    assert ledger.inner_text() == before

    ledger.get_by_role("searchbox").fill("stand")
    expect(ledger.locator(".mm-text")).to_have_text(["I prefer responses under 80 words in standups."])
    expect(ledger.locator(".mm-share-header > span")).to_have_count(0)
