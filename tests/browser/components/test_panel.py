import re

from playwright.sync_api import expect

from tests.browser.components.parent import CURRENCY, EMAIL, LENGTH, SEATS, fact
from tests.browser.harness import assert_accessible

FORTY = "Northfield Dental has 40 seats"
DAY = "2020-09-03T12:00:00Z"


def test_nothing_changes_when_the_parent_ignores_its_events(panel):
    panel.give(ignored=["edit_start", "delete", "category_change", "query_change", "pause_change"])
    before = panel.page.locator(".mm-results, .mm-chips, .mm-notice").all_inner_texts()
    for name in (f"Edit: {SEATS}", f"Delete: {EMAIL}", "Team 1"):
        panel.button(name).click()
    panel.choose("Memory options", "Pause memory")
    panel.search.fill("zebra")
    panel.expect_event("query_change", "zebra")
    assert panel.page.locator(".mm-results, .mm-chips, .mm-notice").all_inner_texts() == before
    expect(panel.button("All 6")).to_have_attribute("aria-pressed", "true")


def test_two_panels_on_a_page_keep_apart(open_panel):
    page = open_panel("/two").page
    first, second = page.locator("#first"), page.locator("#second")
    second.get_by_role("searchbox").fill("kite")
    second.get_by_role("button", name=f"Edit: {CURRENCY}").click()
    expect(second.get_by_role("textbox")).to_be_focused()
    expect(second.get_by_role("row")).to_have_count(1)
    first.get_by_role("button", name=f"Delete: {CURRENCY}").click()
    expect(first.get_by_role("button", name="Undo")).to_be_focused()
    expect(second.get_by_role("textbox")).to_have_value(CURRENCY)
    ids = page.eval_on_selector_all("[id]", "elements => elements.map((element) => element.id)")
    assert len(ids) == len(set(ids))


def test_inside_a_drawer_escape_closes_the_innermost_thing_first(open_panel):
    panel = open_panel("/drawer")
    panel.button("Open settings").click()
    panel.button(f"Edit: {SEATS}").click()
    expect(panel.editor).to_be_focused()
    panel.keys.press("Escape")
    expect(panel.button(f"Edit: {SEATS}")).to_be_focused()
    panel.button(f"Delete: {EMAIL}").click()
    expect(panel.button(f"Undo: {EMAIL}")).to_be_focused()
    panel.keys.press("Escape")
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()
    panel.choose("Memory options", "Clear all")
    for name in ("Clear all", "Cancel"):
        panel.keys.press("Tab")
        expect(panel.button(name)).to_be_focused()
    panel.keys.press("Escape")
    expect(panel.button("Memory options")).to_be_focused()
    panel.search.fill("kite")
    panel.keys.press("Escape")
    expect(panel.search).to_have_value("")
    expect(panel.rows).to_have_count(5)
    panel.keys.press("Escape")
    expect(panel.search).to_have_count(0)


def test_loading_error_and_signed_out_show_no_rows(panel):
    panel.give(status="loading")
    expect(panel.page.locator("[aria-busy=true]")).to_contain_text("Loading…")
    expect(panel.rows).to_have_count(0)
    panel.give(status="error")
    expect(panel.spoken).to_have_text(["Memories could not be loaded."])
    panel.button("Retry").click()
    panel.expect_event("retry")
    panel.give(
        status="signed_out",
        view="deleted",
        deleted=[fact("a", SEATS)],
        confirm_delete=True,
        recently_deleted=[fact("b", EMAIL)],
    )
    expect(panel.page.locator(".mm-root")).to_have_text("MemorySign in to see what the assistant remembers.")


def test_a_conflict_stays_side_by_side_whichever_matched_and_keeping_one_can_be_undone(panel):
    rows = [fact("old", SEATS), fact("email", EMAIL), fact("new", FORTY)]
    panel.give(memories=rows, conflicts=[{"first": "old", "second": "new"}], query="40")
    pair = panel.page.get_by_role("grid", name="These two disagree")
    expect(pair.locator(".mm-text")).to_have_text([SEATS, FORTY])
    expect(panel.rows).to_contain_text([SEATS, FORTY, "Keep both"])
    expect(panel.rows).to_have_count(3)
    expect(panel.spoken.first).to_have_text(f"These two disagree: “{SEATS}” and “{FORTY}”")
    panel.button(f"Keep this: {FORTY}").click()
    panel.expect_event("keep", "new", "old")
    expect(panel.button(f"Undo: {SEATS}")).to_be_focused()
    # The search's count is announced too, whenever the list has been still for a moment.
    spoken = panel.spoken.filter(has_not_text=re.compile(r"^\d+ memor"))
    expect(spoken.last).to_have_text(f"Kept: {FORTY} · Deleted: {SEATS}")
    panel.keys.press("Enter")
    pair.get_by_role("button", name="Keep both").click()
    panel.expect_event("keep_both", "old", "new")
    expect(pair).to_have_count(0)
    expect(spoken.last).to_have_text("Both are kept.")
    expect(panel.page.locator(".mm-root:focus-within")).to_have_count(1)


def test_a_row_offers_only_what_this_person_may_do(panel):
    theirs = fact("theirs", SEATS, audience="org", reader_count=214, owner="Lena", actions=[], fading=True)
    mine = fact("mine", FORTY, fading=True, agent="Milky", score=0.91)
    panel.give(
        memories=[theirs, mine], conflicts=[{"first": "theirs", "second": "mine", "can_keep_second": False}]
    )
    expect(panel.row(SEATS).get_by_role("button")).to_have_text(["Keep this"])
    expect(panel.row(SEATS)).to_contain_text("Org · 214 readersOwner: Lena")
    expect(panel.button(f"Keep this: {FORTY}")).to_have_count(0)
    expect(panel.row(FORTY)).to_contain_text("Agent · Milky")
    expect(panel.row(FORTY)).not_to_contain_text("0.91")
    panel.button(f"Keep: {FORTY}").click()
    panel.expect_event("keep_fading", "mine")
    expect(panel.spoken).to_have_text([conflict := f"These two disagree: “{SEATS}” and “{FORTY}”"])
    panel.give(memories=[theirs, {**mine, "fading": False}])
    expect(panel.spoken).to_have_text([conflict, f"Kept: {FORTY}"])


def test_pausing_is_shown_and_announced(panel):
    panel.choose("Memory options", "Pause memory")
    expect(panel.page.locator(".mm-notice")).to_contain_text("Memory is paused")
    expect(panel.page.locator(".mm-notice")).to_have_css("background-color", "rgb(255, 244, 224)")
    panel.button("Resume memory").click()
    expect(panel.spoken).to_contain_text(["Memory is paused", "Memory is on again"])
    expect(panel.page.locator(".mm-root:focus-within")).to_have_count(1)


def test_the_menu_follows_arrows_letters_and_escape(panel):
    panel.give(deleted=[])
    panel.button("Memory options").press("ArrowUp")
    assert_accessible(panel.page, ".mm-root")
    for key, name in (
        ("ArrowDown", "Recently deleted"),
        ("p", "Pause memory"),
        ("End", "Clear all"),
        ("ArrowUp", "Pause memory"),
    ):
        panel.keys.press(key)
        expect(panel.page.get_by_role("menuitem", name=name)).to_be_focused()
    panel.keys.press("Escape")
    expect(panel.button("Memory options")).to_be_focused()
    for leave in (lambda: panel.keys.press("Tab"), panel.elsewhere.click):
        panel.button("Memory options").click()
        leave()
        expect(panel.page.get_by_role("menu")).to_have_count(0)


def test_history_and_answers_open_from_a_row_and_lead_back_to_it(panel):
    history = [
        {"action": "edited", "by_you": True, "at": DAY, "text": CURRENCY},
        {"action": "learned", "at": DAY, "text": "Kite & Co is billed in USD", "superseded_at": DAY},
    ]
    panel.give(history=history, usages=[{"label": "invoice run", "at": DAY, "response_id": "reply-7"}])
    panel.choose(f"Options: {CURRENCY}", "Show history")
    panel.expect_event("view_change", "history", "currency")
    expect(panel.rows).to_contain_text(["Edited by you", "Replaced 3 Sep"])
    panel.button(f"Erase: {CURRENCY}").click()
    panel.page.get_by_role("alertdialog").get_by_role("button", name="Erase").click()
    panel.expect_event("erase", "currency")
    panel.button("Back to memories").click()
    expect(panel.button(f"Edit: {CURRENCY}")).to_be_focused()
    panel.choose(f"Options: {CURRENCY}", "Answers that used it")
    expect(panel.button("Back to memories")).to_be_focused()
    panel.page.get_by_role("button", name="in invoice run").click()
    panel.expect_event("open_usage", "reply-7")


def test_recently_deleted_restores_and_erases(panel):
    gone = [fact("a", "First gone", deleted_at=DAY), fact("b", "Second gone", deleted_at=DAY)]
    panel.give(deleted=gone, has_more=True)
    panel.choose("Memory options", "Recently deleted")
    panel.button("Show more").click()
    panel.expect_event("load_more")
    panel.button("Restore: First gone").click()
    panel.expect_event("restore", "a")
    panel.give(deleted=gone[1:])
    expect(panel.button("Restore: Second gone")).to_be_focused()
    panel.button("Erase: Second gone").click()
    panel.page.get_by_role("alertdialog").get_by_role("button", name="Erase").click()
    panel.expect_event("erase", "b")
    panel.give(deleted=[])
    expect(panel.spoken).to_have_text(["Restored: First gone", "Erased for good."])
    panel.button("Back to memories").click()
    expect(panel.button("Memory options")).to_be_focused()


def test_a_host_adds_row_actions_menu_entries_and_views(open_panel):
    panel = open_panel("/slots")
    expect(panel.page.get_by_text("A word from the host")).to_be_visible()
    expect(panel.row(LENGTH).locator(".mm-meta")).to_contain_text("No. length")
    panel.give(pin="it")
    panel.row(LENGTH).get_by_role("button", name="Pin it").click()
    panel.expect_event("pin", "length")
    panel.choose(f"Options: {EMAIL}", "Share")
    panel.expect_event("share", "email")
    panel.choose("Memory options", "Export")
    panel.expect_event("export")
    panel.choose("Memory options", "Import")
    expect(panel.page.get_by_role("heading", name="Import")).to_be_visible()
    expect(panel.page.get_by_text("Updates: 2")).to_be_visible()


def test_text_stays_text_and_only_web_addresses_become_links(panel):
    urls = [
        "https://example.com/a",
        "/chat/9",
        "javascript:alert(1)",
        " JaVa\tScript:alert(1)",
        "data:text/html,x",
    ]
    markup = "<img src=x onerror=alert(1)> {count} $& <b>bold</b>"
    panel.give(memories=[fact(url, markup, source={"label": "Source", "url": url}) for url in urls])
    expect(panel.texts()).to_have_text([markup] * 5)
    expect(panel.button(f"Delete: {markup}")).to_have_count(5)
    links = panel.page.eval_on_selector_all(
        ".mm-root a", "links => links.map((link) => link.getAttribute('href'))"
    )
    assert links == urls[:2]


def test_an_update_redraws_only_the_rows_that_changed(panel):
    rows = [fact(f"m{n}", f"Fact {n}") for n in range(50)]
    panel.give(memories=rows)
    drawn = """() => [...document.querySelectorAll(".mm-row")].map((row) => {
        const props = row[Object.keys(row).find((key) => key.startsWith("__reactProps"))];
        const same = row.lastProps === props;
        row.lastProps = props;
        return same;
    })"""
    panel.page.evaluate(drawn)
    panel.give(memories=[fact("m0", "Changed"), *rows[1:]], query="")
    assert panel.page.evaluate(drawn) == [False] + [True] * 49
