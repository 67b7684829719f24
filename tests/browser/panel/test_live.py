"""The panel follows other writers, and survives failures without losing what was typed."""

import contextlib
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import received, row_of, settle, sign_in
from tests.browser.panel.steps import press, start_editing


@contextlib.contextmanager
def broken(site, part: str):
    marker = Path(f"{site.db}.broken-{part}")
    marker.touch()
    try:
        yield
    finally:
        marker.unlink()


def test_a_write_from_another_process_appears_without_disturbing_an_edit(visit, mine, facts):
    page = visit("/test/panel")
    editor = start_editing(page, "Northfield", "Northfield Dental has 4 seats")
    for _ in " seats":
        editor.press("ArrowLeft")
    mine.remember("Dana Ortiz prefers email", category="Customers")
    mine.delete(facts["refunds"].id)
    expect(row_of(page, "Dana Ortiz")).to_be_visible()
    expect(row_of(page, "Sam Okafor")).to_have_count(0)
    # This one turns the row under edit into one side of a conflict.
    mine.remember("Northfield Dental has 30 seats")
    expect(page.get_by_role("grid", name="These two disagree")).to_be_visible()
    expect(editor).to_be_focused()
    page.keyboard.type("0")
    expect(editor).to_have_value("Northfield Dental has 40 seats")


def test_an_edit_in_one_tab_shows_in_another_and_an_idle_tab_is_sent_nothing(visit, site_store, facts):
    writer, reader = visit("/test/panel"), visit("/test/panel")
    start_editing(writer, "Kite", "Kite & Co is billed in EUR").press("Enter")
    expect(row_of(reader, "EUR")).to_be_visible()
    settle(reader)
    received(reader, clear=True)
    site_store.as_user("someone else").remember("Nothing to do with this panel")
    settle(reader, 1000)
    assert "_event" not in received(reader)


def test_a_memory_leaves_the_open_panel_when_it_expires(visit, mine, facts):
    page = visit("/test/panel")
    expect(page.get_by_role("row")).to_have_count(3)
    mine.remember("The office is closed", expires_at=datetime.now(UTC) + timedelta(seconds=4))
    expect(page.get_by_role("row")).to_have_count(4)
    expect(page.get_by_role("row")).to_have_count(3)


def test_a_stale_save_keeps_the_draft_shows_the_newer_text_and_can_be_repeated(visit, mine, facts):
    page = visit("/test/panel")
    editor = start_editing(page, "Northfield", "Northfield Dental has 40 seats")
    mine.edit(facts["seats"].id, "Northfield Dental has 32 seats")
    editor.press("Enter")
    expect(row_of(page, "changed while you were editing")).to_contain_text("32 seats")
    expect(editor).to_have_value("Northfield Dental has 40 seats")
    assert mine.get(facts["seats"].id).text.endswith("32 seats")
    editor.press("Enter")
    expect(editor).to_have_count(0)
    assert mine.get(facts["seats"].id).text.endswith("40 seats")


def test_a_draft_outlives_the_deletion_of_its_memory(visit, mine, facts):
    page = visit("/test/panel")
    editor = start_editing(page, "Northfield", "A long and careful correction")
    mine.delete(facts["seats"].id)
    expect(page.get_by_text("2 memories").first).to_be_visible()
    editor.press("Enter")
    expect(row_of(page, "deleted while you were editing")).to_be_visible()
    expect(editor).to_have_value("A long and careful correction")


def test_a_save_that_fails_keeps_the_draft_and_works_when_tried_again(visit, site, mine, facts):
    page = visit("/test/panel-fragile")
    editor = start_editing(page, "Northfield", "Northfield Dental has 40 seats")
    with contextlib.closing(sqlite3.connect(site.db)) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        editor.press("Enter")
        expect(row_of(page, "Could not save")).to_be_visible()
    for part in ("store", "login"):
        with broken(site, part):
            editor.press("Enter")
            settle(page)
        expect(editor).to_have_value("Northfield Dental has 40 seats")
    editor.press("Enter")
    expect(row_of(page, "40 seats")).to_contain_text("Edited by you")
    assert "StoreUnavailable" in site.log()
    assert "Northfield" not in site.log()


@pytest.mark.parametrize("part", ["store", "login"])
def test_a_failed_load_offers_a_retry_that_works(part, visit, site, facts):
    with broken(site, part):
        page = visit("/test/panel-fragile")
        press(page, "Retry")
        settle(page)
        expect(page.get_by_role("row")).to_have_count(0)
    press(page, "Retry")
    expect(page.get_by_role("row")).to_have_count(3)


def test_a_delete_that_fails_says_so_and_keeps_the_row(visit, site, facts):
    page = visit("/test/panel-fragile")
    with contextlib.closing(sqlite3.connect(site.db)) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        press(page, "Delete: Kite")
        press(page, "Dismiss")
    expect(page.get_by_role("button", name="Dismiss")).to_have_count(0)
    expect(row_of(page, "billed in GBP")).to_be_visible()


def test_inside_a_drawer_escape_cancels_the_edit_first_and_then_closes_the_drawer(visit, mine, facts):
    page = visit("/test/panel-in-drawer")
    press(page, "Open settings")
    drawer = page.get_by_role("dialog", name="Settings")
    editor = start_editing(drawer, "Northfield", "Never saved")
    page.keyboard.press("Escape")
    expect(editor).to_have_count(0)
    expect(drawer.get_by_role("button", name="Edit: Northfield Dental has 25")).to_be_focused()

    press(drawer, "Memory options")
    page.get_by_role("menuitem", name="Clear all").click()
    expect(page.get_by_role("alertdialog").get_by_role("button", name="Cancel")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("alertdialog")).to_have_count(0)
    settle(page)
    expect(drawer).to_have_attribute("data-state", "open")
    page.keyboard.press("Escape")
    expect(drawer).to_have_count(0)

    mine.remember("Learned while the drawer was closed")
    press(page, "Open settings")
    expect(drawer.get_by_role("row")).to_have_count(4)


def test_a_closed_tab_leaves_nothing_running(visit, facts):
    panel, other = visit("/test/panel"), visit("/test/elsewhere")
    expect(panel.get_by_role("row")).to_have_count(3)
    press(other, "Ask the watcher")
    expect(other.locator("#heard")).to_have_text("watching")
    panel.close()
    for _ in range(25):
        press(other, "Ask the watcher")
        settle(other)
        if other.locator("#heard").inner_text() == "idle":
            return
    pytest.fail("The watcher outlived the last tab")


def test_rows_leave_when_the_resolver_starts_to_fail(visit, site, mine, facts):
    page = visit("/test/panel-fragile")
    expect(page.get_by_role("row")).to_have_count(3)
    with broken(site, "login"):
        sign_in(page, mine.user)
        expect(page.get_by_role("row")).to_have_count(0)
    sign_in(page, mine.user)
    press(page, "Retry")
    expect(page.get_by_role("row")).to_have_count(3)
