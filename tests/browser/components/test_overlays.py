"""What opens over the panel, which the gallery cannot hold open."""

import pytest
from playwright.sync_api import expect

from tests.browser.components.parent import SEATS, fact
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark"}, {"forced_colors": "active"}],
    ids=["light", "dark", "forced colours"],
)
def test_axe_finds_nothing_in_an_open_menu_dialog_or_toast(open_panel, options):
    panel = open_panel(width=320, **options)
    page = panel.page
    panel.give(
        memories=[fact("seats", SEATS, expires_at="2099-01-01T00:00:00Z")],
        confirm_delete=True,
        history=[],
        deleted=[],
    )

    def check(overlay: str) -> None:
        expect(page.locator(overlay)).to_be_visible()
        assert_accessible(page, ".mm-root")
        assert_no_sideways_scroll(page)

    for menu, entry in ((f"Options: {SEATS}", "Category and expiry"), ("Memory options", "Clear all")):
        panel.button(menu).click()
        check("[role=menu]")
        page.get_by_role("menuitem", name=entry).click()
        check("dialog[open]")
        panel.keys.press("Escape")
    panel.button(f"Delete: {SEATS}").click()
    check("dialog[open]")
    panel.button("Forget").click()
    check(".mm-toast")
