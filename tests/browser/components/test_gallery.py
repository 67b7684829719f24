"""Sweeps over every state of every gallery section."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from memory_manager.demo.gallery.page import gallery_sections
from memory_manager.demo.language import LANGUAGES
from memory_manager_ui.labels import catalog
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll


@pytest.fixture
def gallery(visit):
    def open_gallery(language: str = "English", **options) -> Page:
        page = visit("/gallery", **options)
        page.evaluate(Path(__file__).with_name("gallery_checks.js").read_text(encoding="utf-8"))
        speak(page, language)
        return page

    return open_gallery


def speak(page: Page, language: str) -> None:
    code = next((code for code, name in LANGUAGES.items() if name == language), "en")
    pseudo = language == "Pseudo"
    page.get_by_label("Language", exact=True).select_option(code)
    page.get_by_label("Words", exact=True).select_option("Pseudo" if pseudo else "Real")
    expect(page.locator(".mm-title").first).to_contain_text("⟦" if pseudo else catalog(code)["title"])


@pytest.fixture
def props_by_state(tmp_path, monkeypatch) -> dict[str, str]:
    monkeypatch.chdir(tmp_path)
    return {
        f"{section.__name__.rpartition('.')[2]}: {caption}": json.dumps(component.render(), default=str)
        for section in gallery_sections()
        for caption, component in section.states().items()
    }


@pytest.mark.parametrize(
    ("language", "options"),
    [
        pytest.param("English", {"color_scheme": "light"}, id="light"),
        pytest.param("English", {"color_scheme": "dark"}, id="dark"),
        pytest.param("English", {"forced_colors": "active"}, id="forced colours"),
        pytest.param("العربية", {"width": 360}, id="right to left"),
    ],
)
def test_axe_finds_nothing_in_any_state(gallery, language, options):
    page = gallery(language, **options)
    expect(page.locator("html")).to_contain_class(options.get("color_scheme", "light"))
    assert_accessible(page)


def test_nothing_sticks_out_on_a_phone_in_any_language(gallery):
    page = gallery()
    for language in (*LANGUAGES.values(), "Pseudo"):
        speak(page, language)
        for width in (360, 320):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("galleryChecks.stickingOut()") == [], (language, width)
            assert_no_sideways_scroll(page)


@pytest.mark.parametrize(("size", "options"), [(24, {}), (44, {"has_touch": True, "is_mobile": True})])
def test_targets_are_big_enough(gallery, size, options):
    page = gallery(width=320, **options)
    assert page.evaluate("(size) => galleryChecks.smallerThan(size)", size) == []
    assert page.evaluate("galleryChecks.stickingOut()") == []


def test_every_word_comes_from_labels_or_from_the_props(gallery, props_by_state):
    page = gallery("Pseudo")
    states = page.locator("[data-gallery-state]")
    assert states.evaluate_all("all => all.map((state) => state.dataset.galleryState)") == list(
        props_by_state
    )

    def strays() -> list[dict]:
        def in_props(words: dict) -> bool:
            escaped = json.dumps(json.dumps(words["text"].removesuffix("…"))[1:-1])[1:-1]
            return words["fromPeople"] and escaped in props_by_state[words["state"]]

        return [words for words in page.evaluate("galleryChecks.unlabelled()") if not in_props(words)]

    assert strays() == []
    for menu in page.locator("[data-gallery-state='manager: Ready'] [aria-haspopup]").all()[:2]:
        menu.click()
        assert strays() == []
        page.get_by_role("menuitem").last.click()
        expect(page.locator("dialog[open]")).to_be_visible()
        assert strays() == []
        page.keyboard.press("Escape")


def test_forced_colours_keep_the_chip_the_badge_the_mark_and_the_focus_ring_distinct(gallery):
    page = gallery(forced_colors="active")

    def style(selector: str, name: str) -> str:
        return page.locator(selector).first.evaluate(
            "(element, name) => getComputedStyle(element)[name]", name
        )

    canvas = style(".mm-card", "backgroundColor")
    assert style(".mm-chip[aria-pressed=true]", "backgroundColor") != style(
        ".mm-chip[aria-pressed=false]", "backgroundColor"
    )
    assert style(".mm-mark", "backgroundColor") != canvas
    assert style(".mm-badge[data-tone=info]", "borderTopColor") not in (canvas, "rgba(0, 0, 0, 0)")
    page.get_by_role("searchbox").first.press("Tab")
    assert style(".mm-chip:focus", "outlineStyle") == "solid"
    assert style(".mm-chip:focus", "outlineColor") != canvas


def test_the_look_follows_the_viewers_preferences_and_the_hosts_variables(gallery):
    page = gallery()
    assert page.evaluate("document.getAnimations().length") > 0
    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate("document.getAnimations().length") == 0
    page.emulate_media(contrast="more")
    expect(page.locator(".mm-count").first).to_have_css("color", "rgb(27, 27, 33)")
    page.add_style_tag(content=":root { --mm-accent: rgb(0, 90, 60) }")
    expect(page.locator(".mm-recalled-toggle").first).to_have_css("color", "rgb(0, 90, 60)")
    page.add_style_tag(content=":root { --mm-accent: var(--accent-11) }")
    page.add_style_tag(content=".radix-themes { --accent-11: rgb(0, 60, 90) !important }")
    expect(page.locator(".mm-recalled-toggle").first).to_have_css("color", "rgb(0, 60, 90)")
