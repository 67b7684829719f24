"""A browser that lacks something, and an error while drawing."""

import pytest
from playwright.sync_api import expect

from tests.browser.components.parent import SEATS, fact


def test_a_posix_language_and_a_browser_without_popovers_are_served(open_panel):
    panel = open_panel("/drawer")
    panel.page.evaluate("""() => {
        Object.defineProperty(navigator, "languages", { value: ["C", "de_DE.UTF-8"] });
        delete HTMLElement.prototype.showPopover;
    }""")
    panel.give(memories=[fact("a", SEATS, source={"at": "2020-03-02T12:00:00Z"})])
    panel.button("Open settings").click()
    expect(panel.row(SEATS)).to_contain_text("2. März 2020")
    panel.page.get_by_role("dialog").evaluate("(drawer) => drawer.style.translate = '40px 20px'")
    panel.button(f"Options: {SEATS}").click()
    trigger, menu = (
        panel.button(f"Options: {SEATS}").bounding_box(),
        panel.page.get_by_role("menu").bounding_box(),
    )
    assert menu["y"] == pytest.approx(trigger["y"] + trigger["height"] + 4, abs=1)
    panel.page.get_by_role("menuitem", name="Category and expiry").click()
    expect(panel.page.get_by_role("textbox", name="Expires on")).to_be_visible()


def test_an_error_stays_in_its_component_until_the_data_is_sound(panel):
    panel.elsewhere.fill("Still here")
    panel.give(related=[None])
    expect(panel.page.get_by_role("alert")).to_have_text("Memories could not be loaded.")
    panel.button("Retry").click()
    expect(panel.elsewhere).to_have_value("Still here")
    panel.give(related=[])
    expect(panel.row(SEATS)).to_be_visible()
