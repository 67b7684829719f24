"""History, conflicts, forgetting and the other controls, from the button to the store."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from memory_manager import MemoryStore, NotRemembered
from tests.browser.harness import assert_accessible, row_of, tab_to
from tests.browser.panel.steps import choose, press, start_editing, texts_of


def test_two_deletions_each_keep_their_undo_until_its_time_is_up(visit, mine, facts):
    page = visit("/test/panel")
    page.clock.install()
    press(page, "Delete: Northfield")
    press(page, "Delete: Kite")
    expect(page.get_by_role("button", name="Undo")).to_have_count(2)
    assert texts_of(mine) == {facts["refunds"].text}
    press(page, "Undo: Northfield")
    expect(row_of(page, "25 seats")).to_be_visible()
    page.mouse.move(0, 0)
    page.clock.run_for(11_000)
    expect(page.get_by_role("row")).to_have_count(2)
    assert texts_of(mine) == {facts["refunds"].text, facts["seats"].text}


def test_a_confirming_panel_asks_first_and_offers_undo_in_a_toast(visit, mine, facts):
    page = visit("/test/panel-confirming")
    press(page, "Delete: Kite")
    assert len(texts_of(mine)) == 3
    press(page.get_by_role("alertdialog", name="Forget this fact?"), "Forget")
    expect(page.get_by_role("row")).to_have_count(2)
    press(page, "Undo: Kite")
    expect(page.get_by_role("row")).to_have_count(3)


def test_history_shows_the_replaced_text_and_the_answers_that_used_it(visit, mine, facts):
    mine.recall("Northfield Dental seats", k=1, response_id="old", label="renewal prep")
    mine.update(facts["seats"].id, category="Accounts")
    mine.edit(facts["seats"].id, "Northfield Dental has 40 seats")
    mine.recall("Northfield Dental seats", k=1, response_id="new", label="invoice run")
    page = visit("/test/panel", width=360)
    choose(page, "Options: Northfield", "Show history")
    entries = page.get_by_role("list", name="History").get_by_role("listitem")
    expect(entries).to_have_count(3)
    expect(entries.first).to_contain_text("40 seatsEdited by you")
    for part in ("25 seats", "Replaced today", "Call notes", "Used once"):
        expect(entries.last).to_contain_text(part)
    assert_accessible(page)

    press(page, "Back to memories")
    choose(page, "Options: Northfield", "Answers that used it")
    expect(page.get_by_role("blockquote")).to_have_text("Northfield Dental has 40 seats")
    expect(row_of(page, "renewal prep")).to_contain_text("used an old value")
    expect(row_of(page, "invoice run")).not_to_contain_text("old value")
    press(page, "renewal prep")
    expect(page.locator("#heard")).to_have_text("old")


def test_recently_deleted_restores_and_erases(visit, mine, facts):
    mine.delete(facts["seats"].id)
    mine.delete(facts["billing"].id)
    page = visit("/test/panel")
    choose(page, "Memory options", "Recently deleted")
    press(page, "Show history: Northfield")
    press(page.get_by_role("group", name="History"), "Restore: Northfield")
    expect(page.get_by_text("Restored by you")).to_be_visible()
    press(page, "Back to Recently deleted")
    press(page, "Show history: Kite")
    press(page, "Back to Recently deleted")
    expect(page.get_by_role("button", name="Restore: Kite")).to_be_focused()
    press(page, "Erase: Kite")
    press(page.get_by_role("alertdialog"), "Erase")
    expect(page.get_by_text("No deleted memories")).to_be_visible()
    assert texts_of(mine) == {facts["refunds"].text, facts["seats"].text}
    assert {entry.text for entry in mine.history(facts["billing"].id)} == {None}


def test_a_conflict_stays_paired_in_a_search_and_is_settled_three_ways(visit, mine, facts):
    mine.remember("Northfield Dental has 40 seats")
    page = visit("/test/panel")
    pair = page.get_by_role("grid", name="These two disagree")
    page.get_by_role("searchbox").fill("40")
    expect(page.get_by_role("button", name="All 1")).to_be_visible()
    expect(pair.locator(".mm-row")).to_have_count(2)

    press(pair, "Keep this: Northfield Dental has 40")
    expect(pair).to_have_count(0)
    assert facts["seats"].text not in texts_of(mine)
    press(page, "Undo: Northfield Dental has 25")
    press(pair, "Keep both")
    expect(pair).to_have_count(0)
    assert (mine.conflicts(), len(texts_of(mine))) == ([], 4)

    page.get_by_role("searchbox").fill("")
    mine.remember("Kite & Co is billed in EUR")
    start_editing(pair, "Kite & Co is billed in GBP", "Kite & Co pays by bank transfer").press("Enter")
    expect(pair).to_have_count(0)


def test_a_memory_is_added_by_hand_and_its_category_and_expiry_are_changed(visit, mine, facts):
    page = visit("/test/panel", timezone_id="Asia/Tokyo")
    page.get_by_role("searchbox").fill("kite")
    expect(page.get_by_role("button", name="All 1")).to_be_visible()
    press(page, "Add a memory")
    page.get_by_role("textbox", name="New memory").fill("Priya Shah is on call")
    page.get_by_label("Category", exact=True).fill("Team")
    page.get_by_role("textbox", name="Expires on").fill("2099-10-05")
    press(page, "Save")
    expect(row_of(page, "Priya Shah")).to_contain_text("expires 5 Oct")
    expect(page.get_by_role("searchbox")).to_have_value("")
    [added] = mine.browse(category="Team").items
    assert timedelta(0) <= datetime(2099, 10, 5, 15, tzinfo=UTC) - added.expires_at <= timedelta(seconds=1)

    choose(page, "Options: Priya", "Category and expiry")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Category", exact=True).fill("Rota")
    press(dialog, "Never expire")
    press(dialog, "Save")
    expect(page.get_by_role("button", name="Rota 1")).to_be_visible()
    assert mine.get(added.id).expires_at is None


def test_while_paused_nothing_is_learned_or_recalled_and_the_panel_says_so(visit, mine, facts):
    page = visit("/test/panel")
    choose(page, "Memory options", "Pause memory")
    expect(page.get_by_role("button", name="Resume memory")).to_be_visible()
    assert mine.recall("Northfield Dental seats") == []
    with pytest.raises(NotRemembered):
        mine.remember("Learned while paused")
    press(page, "Add a memory")
    draft = page.get_by_role("textbox", name="New memory")
    draft.fill("Typed while paused")
    draft.press("Enter")
    expect(page.get_by_role("group").get_by_text("Resume it to save this")).to_be_visible()
    press(page, "Resume memory")
    expect(page.get_by_role("group").get_by_text("Resume it to save this")).to_have_count(0)
    draft.press("Enter")
    expect(draft).to_have_count(0)
    assert "Typed while paused" in texts_of(mine)
    expect(row_of(page, "Typed while paused")).to_contain_text("Saved")


def test_adding_what_is_already_remembered_marks_the_row_that_says_it(visit, mine, facts):
    page = visit("/test/panel")
    press(page, "Add a memory")
    page.get_by_role("textbox", name="New memory").fill("kite & co is billed  in gbp")
    page.keyboard.press("Enter")
    expect(row_of(page, "Kite & Co")).to_contain_text("Saved")
    expect(page.get_by_role("row")).to_have_count(3)


def test_a_shared_facts_history_names_its_new_owner_and_audience_and_a_retraction_says_so(
    visit, site_store, mine
):
    workspace = site_store.workspace(mine.workspace)
    workspace.add_member(mine.user, teams=["Sales"])
    workspace.add_member("lena", name="Lena", teams=["Sales"])
    handed_on = mine.remember("North America is NAM")
    mine.set_audience(handed_on.id, "team", team="Sales")
    mine.transfer(handed_on.id, "lena")
    mine.remember("The kickoff is in July", audience="org")
    page = visit("/test/panel")
    choose(page, "Options: North America", "Show history")
    expect(row_of(page, "Transferred by you")).to_contain_text("New owner: Lena")
    expect(row_of(page, "Audience changed")).to_contain_text("Now for team Sales")
    press(page, "Back to memories")
    press(page, "Retract: The kickoff")
    page.get_by_role("alertdialog").get_by_role("button", name="Retract").click()
    expect(page.locator(".mm-undo-text")).to_have_text("Retracted. The kickoff is in July")
    expect(page.locator("[data-mm-live]").get_by_text("Retracted: The kickoff")).to_have_count(1)


def test_a_teammates_fact_offers_no_edit_and_survives_clear_all(visit, site_store, mine, facts):
    workspace = site_store.workspace(mine.workspace)
    workspace.add_member(mine.user)
    workspace.add_member("lena", name="Lena")
    site_store.as_user("lena", mine.workspace).remember("North America is NAM", audience="org")
    page = visit("/test/panel")
    expect(row_of(page, "NAM")).to_contain_text("Owner: Lena")
    for action in ("Edit", "Delete"):
        expect(page.get_by_role("button", name=f"{action}: North America")).to_have_count(0)
    page.get_by_role("searchbox").fill("kite")
    choose(page, "Memory options", "Clear all")
    expect(page.get_by_role("alertdialog")).to_contain_text("You can restore them from Recently deleted.")
    press(page.get_by_role("alertdialog", name="Clear all 3 memories?"), "Clear all")
    expect(page.locator("[data-mm-live]").get_by_text("Cleared 3 memories.")).to_have_count(1)
    expect(page.get_by_text("No memories match")).to_be_visible()
    assert texts_of(mine) == {"North America is NAM"}
    assert len(mine.recently_deleted()) == 3


def test_a_fading_memory_can_be_kept_by_keyboard(visit, site, mine):
    with MemoryStore(site.db, clock=lambda: datetime.now(UTC) - timedelta(days=10)) as earlier:
        fading = earlier.as_user(mine.user, mine.workspace).remember("The launch slipped", lifetime="short")
    page = visit("/test/panel")
    expect(row_of(page, "launch")).to_contain_text("Fading")
    tab_to(page.get_by_role("button", name="Keep: The launch"))
    page.keyboard.press("Enter")
    expect(row_of(page, "launch")).not_to_contain_text("Fading")
    assert mine.get(fading.id).lifetime == "long"


def test_hundreds_of_deleted_memories_are_paged(visit, mine):
    mine.remember_many([f"Note {number}" for number in range(120)])
    mine.clear_all()
    page = visit("/test/panel")
    choose(page, "Memory options", "Recently deleted")
    for shown in (50, 100):
        expect(page.get_by_role("row")).to_have_count(shown)
        page.get_by_text("Show more").click()
    expect(page.get_by_role("row")).to_have_count(120)
    expect(page.get_by_text("Show more")).to_have_count(0)


def test_keeping_my_side_against_a_teammates_asks_its_owner(visit, site_store, mine, facts):
    for member in (mine.user, "lena"):
        site_store.workspace(mine.workspace).add_member(member)
    lena = site_store.as_user("lena", mine.workspace)
    theirs = lena.remember("Northfield Dental has 40 seats", audience="org")
    page = visit("/test/panel")
    press(page, "Keep this: Northfield Dental has 25")
    expect(page.get_by_role("group", name="Memory", exact=True)).to_contain_text("has been asked to retract")
    assert [(request.kind, request.memory.id) for request in lena.requests()] == [("retract", theirs.id)]
