"""Searching, filtering and paging, over the real store."""

import json
import re

from playwright.sync_api import expect

from memory_manager import NewMemory, Source
from tests.browser.harness import add_latency, assert_no_sideways_scroll, losing, received, row_of, settle
from tests.browser.panel.steps import press, start_editing, texts_of


def test_search_and_chips_combine_with_exact_counts(visit, facts):
    page = visit("/test/panel")
    page.get_by_role("searchbox").fill("call no")
    expect(page.get_by_role("button", name="All 1")).to_be_visible()
    expect(row_of(page, "25 seats")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    press(page, "Preferences 1")
    expect(page.get_by_role("row")).to_have_count(1)
    page.get_by_role("searchbox").fill("northfield")
    expect(page.get_by_text("No memories match")).to_be_visible()
    press(page, "Clear filters")
    expect(page.get_by_role("row")).to_have_count(3)
    expect(page.get_by_role("searchbox")).to_have_value("")


def test_a_match_by_meaning_follows_under_related_and_is_not_counted(visit, facts):
    page = visit("/test/panel")
    page.get_by_role("searchbox").fill("who approves a refund")
    expect(page.get_by_role("grid", name="Related")).to_contain_text("Sam Okafor")
    expect(page.get_by_role("group", name="Memory", exact=True).get_by_text("0 memories")).to_be_visible()


def test_typing_on_a_slow_line_loses_no_character(visit, mine, facts):
    page = visit("/test/panel")
    expect(page.get_by_role("row")).to_have_count(3)
    add_latency(page, 300)
    search = page.get_by_role("searchbox")
    search.press_sequentially("northfield dental seats", delay=30)
    expect(page.get_by_role("button", name="All 1")).to_be_visible()
    settle(page, 500)
    expect(search).to_have_value("northfield dental seats")

    editor = start_editing(page, "Northfield", "")
    editor.press_sequentially("Northfield Dental has", delay=30)
    mine.remember("Something learned in the middle of a word")
    editor.press_sequentially(" 40 seats since the August expansion", delay=30)
    editor.press("Enter")
    expect(row_of(page, "August expansion")).to_contain_text("Edited by you")
    assert mine.get(facts["seats"].id).text == "Northfield Dental has 40 seats since the August expansion"


def test_hundreds_are_grouped_and_paged_and_a_keystroke_sends_one_page(visit, mine):
    mine.remember_many(
        [NewMemory(text=f"Note {number}", category=("Alpha", "Beta")[number >= 70]) for number in range(230)]
    )
    page = visit("/test/panel")
    expect(page.get_by_text("Showing 50 of 230")).to_be_visible()
    expect(page.get_by_role("heading", name="Alpha 70")).to_be_visible()
    press(page, "Show more")
    expect(page.get_by_role("heading", name="Beta 160")).to_be_visible()
    expect(page.get_by_text("Showing 100 of 230")).to_be_visible()

    received(page, clear=True)
    page.get_by_role("searchbox").fill("n")
    expect(page.get_by_text("Showing 50 of 230")).to_be_visible()
    frames = [json.loads(frame.partition(",")[2]) for frame in received(page).splitlines() if "rows" in frame]
    sent_rows = [
        len(value)
        for _, update in frames
        for state in update["delta"].values()
        for name, value in state.items()
        if name.startswith("rows")
    ]
    assert sent_rows == [50]


def test_later_pages_travel_once_and_stay_live_even_after_a_lost_update(visit, mine):
    def notes_sent():
        return len(re.findall(r'"text": ?"Note', received(page, clear=True)))

    def expect_the_stores_rows():
        expect(page.locator(".mm-text")).to_have_text(
            [memory.text for memory in mine.browse(limit=150).items]
        )

    mine.remember_many([f"Note {number}" for number in range(160)])
    page = visit("/test/panel")
    for shown in (50, 100):
        expect(page.get_by_text(f"Showing {shown} of 160")).to_be_visible()
        assert notes_sent() == 50
        page.get_by_text("Show more").press("Enter")
        expect(page.get_by_role("row").nth(shown)).to_be_focused()
    assert notes_sent() == 50

    rows = mine.browse(limit=150).items
    mine.delete(rows[70].id)
    expect_the_stores_rows()
    assert notes_sent() == 1

    with losing(page, "later_rows"):
        mine.delete(rows[80].id)
    mine.delete(rows[120].id)
    expect_the_stores_rows()
    assert notes_sent() >= 150


def test_the_filters_by_scope_and_by_agent(visit, site_store, mine, facts):
    milky = site_store.as_user(mine.user, mine.workspace, agent="Milky")
    milky.remember("You write in British English", scope="account")
    page = visit("/test/panel")
    page.get_by_label("Scope").select_option(label="Workspace")
    expect(page.get_by_role("row")).to_have_count(3)
    page.get_by_label("Agent").select_option(label="Milky")
    expect(page.get_by_text("No memories match")).to_be_visible()
    page.get_by_label("Scope").select_option(label="All scopes")
    expect(page.get_by_role("row")).to_have_text([re.compile("British English")])


def test_hostile_text_stays_text_and_only_web_addresses_become_links(visit, mine):
    markup = '<img src=x onerror="window.ran=1"> {{7*7}} ${window.ran=1} <script>window.ran=1</script>'
    addresses = {
        "script": "javascript:window.ran=1",
        "spaced": " \tJaVa\nScript:window.ran=1",
        "data": "data:text/html,<p>",
        "web": "https://example.com/notes",
        "relative": "/tickets/4630",
    }
    mine.remember(markup, category="<b>__proto__</b>", source="<i>label</i>")
    mine.remember("x" * 200, category="__proto__")
    for label, url in addresses.items():
        mine.remember(f"From a {label} address", source=Source(label=label, url=url))
    page = visit("/test/panel", width=320)
    expect(page.get_by_role("row")).to_have_count(7)
    expect(row_of(page, "onerror")).to_contain_text(markup)
    expect(page.get_by_role("button", name="__proto__ 1", exact=True)).to_be_visible()
    links = page.get_by_role("row").get_by_role("link")
    assert sorted(links.all_inner_texts()) == ["relative", "web"]
    assert_no_sideways_scroll(page)
    page.get_by_role("searchbox").fill("<img \0")
    expect(page.get_by_text("No memories match")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    start_editing(page, "<img", markup + " edited").press("Enter")
    expect(row_of(page, "onerror")).to_contain_text("Edited by you")
    assert markup + " edited" in texts_of(mine)
    assert page.evaluate("window.ran") is None


def test_panels_on_one_page_keep_their_own_search_person_and_controls(visit, site_store, mine, facts):
    site_store.as_user(mine.user, mine.workspace + "-a").remember("Only in workspace A")
    only_b = site_store.as_user(mine.user, mine.workspace + "-b").remember("Only in workspace B")
    page = visit("/test/panels")
    first, second, a, b = (page.locator(f"#{name}") for name in ("first", "second", "a", "b"))
    expect(a.get_by_role("row")).to_have_text([re.compile("workspace A")])
    press(first, "Preferences 1")
    expect(first.get_by_role("row")).to_have_count(1)
    expect(second.get_by_role("row")).to_have_count(3)
    press(second, "Memory options")
    expect(second.get_by_role("menuitem", name="Pause memory")).to_be_visible()
    expect(second.get_by_role("menuitem", name="Clear all")).to_have_count(0)
    page.keyboard.press("Escape")

    press(b, "Delete: Only in workspace B")
    expect(page.locator("#heard")).to_have_text(only_b.id)
    # This resolver names an agent, which could not undo. The panel acts as the person.
    press(b, "Undo")
    expect(row_of(b, "workspace B")).to_be_visible()
