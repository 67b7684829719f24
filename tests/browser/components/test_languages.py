import json

import pytest
from playwright.sync_api import expect
from reflex_base.utils.format import json_dumps

from memory_manager.demo.language import LANGUAGES
from memory_manager_ui import Labels
from memory_manager_ui.labels import catalog
from tests.browser.components.parent import SEATS, fact
from tests.browser.harness import received
from tests.browser.harness.wire import wait_until_hydrated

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
        "es": {1: "1 recuerdo", 1_000_000: "1.000.000 de recuerdos"},
        "fr": {0: "0 souvenir", 2: "2 souvenirs"},
        "pt": {0: "0 memórias", 1: "1 memória"},
        "ru": {21: "21 запись", 3: "3 записи", 11: "11 записей"},
        "zh": {1: "1 条记忆"},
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


def languages_in(text: str) -> set[str]:
    sentences = {code: catalog(code)["load_failed"] for code in LANGUAGES}
    return {code for code, words in sentences.items() if words in text or json.dumps(words)[1:-1] in text}


def test_a_build_holds_only_the_catalogs_that_its_pages_name(built_site):
    files = [path for path in built_site.rglob("*") if path.suffix in (".js", ".json", ".html")]
    found = {path.name: languages_in(path.read_text(encoding="utf-8")) for path in files}
    assert set().union(*found.values()) == {"en", "ar"}
    # Reflex makes one script of the components that a Python module's pages share.
    arabic = [name for name in found if "ar" in found[name]]
    pages = [path for path in files if path.name == "index.html"]
    loading = {path.parent.name for path in pages if any(name in path.read_text("utf-8") for name in arabic)}
    assert loading - {"transfer"} == {"transfer-arabic"}


def test_the_demos_switch_works_by_keyboard_sends_one_catalog_and_is_remembered(visit):
    page = visit("/memory")
    switch, root = page.get_by_role("combobox", name="Language"), page.locator(".mm-root").first
    names = switch.get_by_role("option").evaluate_all("all => all.map((one) => [one.lang, one.text])")
    assert dict(names) == LANGUAGES
    switch.press("ArrowDown")
    expect(root).to_have_attribute("lang", "de")
    assert languages_in(received(page)) == {"de"}
    for _ in range(5):
        page.keyboard.press("ArrowDown")
    expect(root).to_have_attribute("lang", "ar")
    expect(switch).to_be_focused()

    page.get_by_role("link", name="Operator").click()
    expect(page).to_have_title("Operator · Memory manager")
    expect(root).to_have_attribute("dir", "rtl")
    # A new tab has no state on the server, so only the browser can have remembered.
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(tab.locator(".mm-root").first).to_have_attribute("lang", "ar")
    expect(tab.get_by_role("combobox", name="Language")).to_have_value("ar")

    page.evaluate("localStorage.setItem('memory-manager-language', 'klingon')")
    page.reload()
    wait_until_hydrated(page)
    expect(switch).to_have_value("en")
    expect(root).to_contain_text("Living memory")
