"""The main flows, in Firefox and in WebKit."""

import json
from datetime import date

import pytest
from selenium.webdriver import Keys

from memory_manager.agent import Archivist
from tests.engines.desktop import until

SEATS = "Northfield Dental has 25 seats"
FORTY = "Northfield Dental has 40 seats"
BILLING = "Kite & Co is billed in GBP"
REFUNDS = "Refunds go to Sam Okafor for approval"
ROWS = ".mm-text"


@pytest.fixture
def panel(tab, facts):
    """As narrow as a phone."""
    tab.open("/test/panel", SEATS).run("document.querySelector('main').style.width = '360px'")
    return tab


def test_an_answer_is_traced_to_its_memory(tab):
    tab.open("/", "Priya Shah").click("How many seats")
    tab.shows(f"From memory: “{SEATS}”")
    tab.click("Relied on")
    tab.shows("Call notes", "article [role=grid]")


def test_search_edit_delete_undo_and_history(panel, mine, facts):
    panel.click("Search memories")
    panel.keys("northf")
    panel.shows("1 memory", ".mm-header")
    panel.keys(Keys.ESCAPE)
    panel.shows("3 memories", ".mm-header")
    panel.click(f"Edit: {SEATS}")
    panel.focus_is_on("Memory text")
    panel.keys(*[Keys.BACKSPACE] * len("25 seats"), "40 seats", Keys.ENTER)
    panel.focus_is_on(f"Edit: {FORTY}")
    assert mine.get(facts["seats"].id).text == FORTY
    panel.keys(Keys.RIGHT, Keys.ENTER)
    panel.focus_is_on(f"Undo: {FORTY}")
    assert mine.count() == 2
    panel.keys(Keys.ENTER)
    panel.focus_is_on(f"Edit: {FORTY}")
    panel.click(f"Options: {FORTY}", "Show history")
    panel.shows(SEATS, "[data-state=replaced]")
    panel.click("Back to memories")
    panel.focus_is_on(f"Edit: {FORTY}")


def test_a_list_is_one_tab_stop_and_arrows_show_their_focus_after_a_click(panel):
    first, second, last = panel.text(ROWS).split("\n")
    panel.click(f"Options: {first}")
    panel.keys(Keys.DOWN)
    panel.focus_is_on("Show history")
    assert panel.style_of(panel.driver.switch_to.active_element, "outlineStyle") == "solid"
    panel.keys(Keys.ESCAPE, Keys.DOWN)
    panel.focus_is_on(second)
    assert panel.style_of(panel.driver.switch_to.active_element, "outlineStyle") == "solid"
    panel.keys(Keys.END, Keys.RIGHT)
    panel.focus_is_on(f"Edit: {last}")
    panel.keys(Keys.TAB, holding=Keys.SHIFT)
    panel.focus_is_on("More filters")
    panel.keys(Keys.TAB)
    panel.focus_is_on(last)


def test_a_memory_is_added_with_a_date_in_a_field_that_fits_and_shows_its_focus(panel, mine):
    panel.click("Add a memory")
    panel.focus_is_on("New memory")
    field = panel.control("Expires on")
    assert panel.style_of(field, "color") == "rgba(0, 0, 0, 0)"
    panel.shows("Never", ".mm-date")
    needed = """const twin = arguments[0].cloneNode();
        twin.style.cssText = "position: absolute; inline-size: auto";
        arguments[0].after(twin);
        const { offsetWidth } = twin;
        twin.remove();
        return offsetWidth;"""
    assert field.rect["width"] >= panel.run(needed, field)
    panel.keys("The office is closed", Keys.TAB, Keys.TAB)
    assert panel.style_of(field, "outlineStyle") == "solid"
    # WebKit does not move on by itself from a part that is full.
    onward = "" if panel.driver.name == "firefox" else Keys.TAB
    panel.keys(onward.join(["11", "11", "2099"]))
    panel.click("Save")
    panel.shows("The office is closed", ROWS)
    assert mine.browse("office").items[0].expires_at.date() == date(2099, 11, 11)


def test_a_conflict_is_settled(panel, mine):
    mine.remember(FORTY)
    panel.click(f"Keep this: {FORTY}")
    panel.focus_is_on(f"Undo: {SEATS}")
    assert {one.text for one in mine.browse().items} == {FORTY, BILLING, REFUNDS}


def test_all_is_cleared_then_one_restored_and_the_rest_erased(panel, mine):
    panel.click("Memory options", "Clear all")
    panel.focus_is_on("Cancel")
    panel.click("Clear all")
    panel.shows("Nothing remembered yet")
    panel.click("Recently deleted", f"Restore: {BILLING}")
    panel.shows("2 memories", ".mm-deleted-tools")
    panel.click("Erase all", "Erase")
    panel.shows("No deleted memories")
    assert [one.text for one in mine.browse().items] == [BILLING]


def test_a_range_is_selected_and_deleted(panel, mine):
    first, _, last = panel.text(ROWS).split("\n")
    panel.click("Memory options", "Select several", f"Select: {first}")
    panel.keys(Keys.DOWN, holding=Keys.SHIFT)
    panel.shows("2 selected")
    panel.keys(Keys.DELETE)
    panel.focus_is_on("Cancel")
    panel.keys(Keys.TAB, Keys.ENTER)
    panel.focus_is_on("Undo: Deleted 2 memories.")
    assert [one.text for one in mine.browse().items] == [last]


def test_a_file_is_imported_and_exported(panel, engine, tmp_path):
    (file := tmp_path / "facts.txt").write_text("Likes green tea\nOwns a kayak\n")
    panel.click("Memory options", "Import")
    panel.control("Choose a file")
    picker = panel.run("return Object.assign(document.querySelector('[type=file]'), { hidden: false })")
    picker.send_keys(str(file))
    panel.click("Import 2 memories")
    panel.shows("Imported 2 memories")
    panel.click("Back to memories", "Memory options", "Export", "Download")

    def downloaded() -> list[str]:
        texts = [
            path.read_text() for pattern in ("*.json", "Downloads/*.json") for path in engine[1].glob(pattern)
        ]
        return [text for text in texts if text.rstrip().endswith("}")]

    (export,) = until(downloaded, lambda: "Nothing was downloaded")
    assert {"Owns a kayak", SEATS} < {one["text"] for one in json.loads(export)["memories"]}


def test_the_overview_is_corrected_and_a_question_is_tried(panel, mine, facts):
    panel.click("Memory options", "Overview", REFUNDS, "Correct")
    panel.focus_is_on("Memory text")
    panel.keys(" first", Keys.ENTER)
    panel.focus_is_on(f"{REFUNDS} first")
    assert mine.get(facts["refunds"].id).text == f"{REFUNDS} first"
    panel.click("Back to memories", "Memory options", "Try a question", "Question")
    panel.keys("How many seats has Northfield?", Keys.ENTER)
    panel.shows(SEATS, "[aria-label$='would be recalled']")


def test_a_past_conversation_is_read_and_a_turn_deleted(tab, mine):
    archivist = Archivist(mine.store, agent="Milky", past_conversations=True)
    context = archivist.prepare(mine, "Which trains go to Ghent?", conversation="travel")
    archivist.observe(context, "The ones from Brussels.", wait=True)
    tab.open("/test/panel", "Nothing remembered yet").click("Memory options", "Past conversations", "Read")
    tab.focus_is_on("All conversations")
    tab.shows("The ones from Brussels.")
    tab.click("Delete turn")
    tab.focus_is_on("Undo: Which trains")
    assert mine.past_turns().items == []


def test_a_fact_is_shared_and_its_news_dismissed(tab, site_store, mine, facts):
    directory = site_store.workspace(mine.workspace)
    for user in (mine.user, "finn"):
        directory.add_member(user, name=user.title(), teams=["design"])
    finn = site_store.as_user("finn", mine.workspace)
    tab.open("/test/team-panel", SEATS).click(f"Options: {SEATS}", "Share")
    tab.focus_is_on("Me")
    tab.keys(Keys.RIGHT)
    tab.focus_is_on("Team design")
    tab.click("Share")
    tab.shows("Team design · 2 readers", "[role=row]")
    assert [one.text for one in finn.browse().items] == [SEATS]
    finn.transfer(finn.remember("Standup is at nine", audience="team").id, mine.user)
    tab.click("Dismiss: Finn handed this fact to you")
    tab.lacks("Finn handed")
    assert mine.sharing_news() == []
