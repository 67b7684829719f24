import json

import pytest
from playwright.sync_api import expect
from reflex_base.utils.format import json_dumps

from memory_manager_ui import Labels
from tests.browser.components.parent import SEATS, fact

LATE_EVENING = {"label": "Call notes", "at": "2020-03-02T23:30:00Z"}


def sent(labels: Labels) -> dict:
    return json.loads(json_dumps(labels))


@pytest.mark.parametrize(
    ("locale", "zone", "date"),
    [("en-US", "America/New_York", "Mar 2, 2020"), ("de-DE", "Europe/Berlin", "3. März 2020")],
)
def test_dates_follow_the_viewers_locale_and_zone(open_panel, locale, zone, date):
    panel = open_panel(locale=locale, timezone_id=zone)
    panel.give(memories=[fact("a", SEATS, source=LATE_EVENING)])
    expect(panel.page.locator(".mm-fact").last).to_have_text(date)


def test_each_language_counts_in_its_own_plurals_and_arabic_is_mirrored(panel):
    counted = {
        "en": {1: "1 memory", 2: "2 memories"},
        "de": {1: "1 Erinnerung", 1200: "1.200 Erinnerungen"},
        "ja": {1: "1件のメモリ"},
        "ar-MA": {0: "لا ذكريات", 1: "ذكرى واحدة", 2: "ذكريان", 3: "3 ذكريات", 11: "11 ذكرى"},
    }
    for locale, phrases in counted.items():
        for count, phrase in phrases.items():
            panel.give(labels=sent(Labels.for_locale(locale)), counts={"Customers": count})
            expect(panel.page.locator(".mm-header .mm-count")).to_have_text(phrase)
        expect(panel.page.locator(".mm-root")).to_have_attribute("lang", locale)
    text, actions = (panel.page.locator(part).first for part in (".mm-text", ".mm-row-actions"))
    assert actions.bounding_box()["x"] < text.bounding_box()["x"]
    expect(text).to_have_css("direction", "ltr")
