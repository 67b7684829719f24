"""Under each reply: what was recalled for it, and what was saved from it."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from memory_manager import Hit, Knowledge
from tests.browser.harness import assert_accessible, assert_no_sideways_scroll, forge, row_of
from tests.browser.panel.steps import press, start_editing, texts_of


@pytest.fixture
def answered(mine, facts):
    mine.recall("Northfield Dental seats", k=1, response_id="r1")
    chunk = Knowledge(text="Seats are billed at the list price", document="Pricing guide", page=4, score=0.31)
    mine.attach_knowledge("r1", [chunk], query="list price")
    mine.recall("Northfield Dental seats", k=1, response_id="r2")


@pytest.mark.usefixtures("answered")
def test_each_reply_in_a_foreach_has_its_own_drawer_and_editor(visit, mine, facts):
    page = visit("/test/replies", width=320)
    first, second = page.locator("#reply-r1"), page.locator("#reply-r2")
    press(first, "Relied on 2 memories")
    expect(first.get_by_role("row")).to_have_text(
        [
            re.compile(r"25 seats.*Used twice.*[01]\.\d\d"),
            re.compile(r"Knowledge.*Pricing guide · p\. 4.*0\.31"),
        ]
    )
    expect(first.locator("mark").last).to_have_text("list price")
    expect(second.get_by_role("row")).to_have_count(0)
    expect(page.locator("#reply-")).to_be_empty()
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    press(second, "Relied on 1 memory")
    editor = start_editing(second, "Northfield", "Northfield Dental has 40 seats")
    expect(page.get_by_role("textbox", name="Memory text")).to_have_count(1)
    editor.press("Enter")
    for drawer in (first, second):
        expect(row_of(drawer, "25 seats")).to_contain_text("Now: “Northfield Dental has 40 seats”")
    expect(row_of(page.locator("#panel"), "40 seats")).to_be_visible()

    press(first, "Delete: Northfield")
    press(page.get_by_role("alertdialog"), "Forget")
    expect(row_of(second, "25 seats")).to_contain_text("Deleted since this reply")
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    press(first, "Undo")
    expect(row_of(second, "25 seats")).to_contain_text("Changed since this reply")


@pytest.mark.usefixtures("answered")
def test_remove_drops_an_item_from_one_reply_tells_the_host_and_keeps_the_memory(visit, mine, facts):
    mine.record_preloaded("r2", [Hit(memory=facts["refunds"], score=0, via="preloaded")])
    page = visit("/test/replies")
    second = page.locator("#reply-r2")
    press(second, "Relied on 1 memory")
    press(second, "Remove from this reply: Northfield")
    expect(page.locator("#heard")).to_have_text(f"r2 {facts['seats'].id}")
    expect(row_of(second, "25 seats")).to_contain_text("Removed from this reply")
    press(second, "Regenerate")
    expect(page.locator("#heard")).to_have_text("r2")
    assert mine.removed_from_reply("r2") == [facts["seats"].id]
    assert len(mine.recalled_for("r1")) == 2
    assert len(texts_of(mine)) == 3
    expect(second.get_by_role("button", name="Loaded 1 memory as background")).to_be_visible()
    expect(page.locator("#reply-r1").get_by_role("button")).to_have_text("Relied on 2 memories")
    mine.edit(facts["seats"].id, "Northfield Dental has 40 seats")
    expect(row_of(second, "25 seats")).to_contain_text("Now: “Northfield Dental has 40 seats”")
    mine.erase(facts["seats"].id)
    expect(second).not_to_contain_text("Removed from this reply")


def test_a_drawer_follows_its_trail_as_it_is_recorded_erased_and_discarded(visit, mine, facts):
    page = visit("/test/replies")
    first = page.locator("#reply-r1")
    expect(page.locator("#panel").get_by_role("row")).to_have_count(3)
    mine.recall("Northfield Dental seats", k=1, response_id="r1")
    mine.recall("Kite billed", k=1, response_id="r2")
    expect(first).to_contain_text("From memory: “Northfield Dental has 25 seats”")
    expect(page.locator("#reply-r2")).to_contain_text("GBP")
    mine.erase(facts["seats"].id)
    expect(page.get_by_text("Northfield")).to_have_count(0)
    mine.discard_trail("r2")
    expect(page.locator("#reply-r2").get_by_role("button")).to_have_count(0)


def test_saved_chips_undo_one_each_while_a_reply_streams(visit, mine):
    page = visit("/test/replies")
    chips = page.locator("#chips")
    press(page, "Learn and stream")
    expect(chips).to_contain_text("Learned fact A")
    press(page, "Learn and stream")
    expect(chips).to_contain_text("Learned fact B")
    press(chips, "Undo: Learned fact A")
    expect(chips.get_by_text("Memory removed").first).to_be_visible()
    expect(chips.get_by_role("button", name="Undo")).to_have_count(1)
    assert texts_of(mine) == {"Learned fact B"}


def test_a_lone_item_is_edited_deleted_and_undone(visit, mine):
    page = visit("/test/replies")
    items = page.locator("#items")
    press(page, "Learn and stream")
    start_editing(items, "Learned fact A", "Corrected fact").press("Enter")
    expect(items).to_contain_text("Edited by you")
    press(items, "Delete: Corrected fact")
    press(page.get_by_role("alertdialog"), "Forget")
    expect(items.get_by_role("button", name="Undo")).to_be_visible()
    expect(items.get_by_role("button", name="Edit")).to_have_count(0)
    assert texts_of(mine) == set()
    press(items, "Undo")
    expect(items.get_by_role("button", name="Edit: Corrected fact")).to_be_visible()


@pytest.mark.usefixtures("answered")
def test_an_action_that_fails_says_so_in_its_own_drawer_only(visit, mine):
    page = visit("/test/replies")
    first, second = page.locator("#reply-r1"), page.locator("#reply-r2")
    press(first, "Relied on")
    press(second, "Relied on")
    forge(page, "drawer_state", "remove", response_id="r2", item_id="no-longer-there")
    expect(second.get_by_role("button", name="Dismiss")).to_be_visible()
    expect(first.get_by_role("button", name="Dismiss")).to_have_count(0)


def test_an_item_whose_delete_or_undo_fails_says_so_and_the_next_item_does_not(visit, site, mine):
    page = visit("/test/items-fragile")
    for fact in ("Learned fact A", "Learned fact B"):
        press(page, "Learn and stream")
        expect(row_of(page, fact)).to_be_visible()
    failure = page.locator(".mm-notice")

    def fails_then_works(attempt) -> None:
        with closing(sqlite3.connect(site.db)) as other_writer:
            other_writer.execute("BEGIN IMMEDIATE")
            attempt()
            expect(row_of(page, "Learned fact A").locator(failure)).to_contain_text("That did not work")
            expect(failure).to_have_count(1)
        attempt()
        expect(failure).to_have_count(0)

    def forget() -> None:
        press(page, "Delete: Learned fact A")
        press(page.get_by_role("alertdialog"), "Forget")

    fails_then_works(forget)
    fails_then_works(lambda: press(page, "Undo"))
    expect(page.get_by_role("button", name="Edit")).to_have_count(2)


@pytest.mark.usefixtures("answered")
def test_on_a_phone_three_actions_leave_a_recalled_fact_the_whole_line(visit):
    page = visit("/test/replies", width=320, has_touch=True, is_mobile=True)
    press(page.locator("#reply-r2"), "Relied on")
    text = page.locator("#reply-r2 .mm-text").bounding_box()
    assert text["height"] < 30
    assert page.locator("#reply-r2").get_by_role("button", name="Edit").bounding_box()["y"] > text["y"] + 20
